"""The dashboard's files. They hold no data: the pages fetch that from the API."""

from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from haulsight.errors import NotFoundError

router = APIRouter(default_response_class=FileResponse)

_FOLDER = Path(__file__).parent
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_ASSETS = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _TYPES}
# The chart library comes in its makers' Python package, so no other host is ever asked for it.
_ASSETS["plotly.js"] = Path(
    str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))
)
_HEADERS = {
    # Plotly writes styles of its own. Scripts run only from this origin's files.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@router.get("/")
async def page() -> FileResponse:
    return FileResponse(_FOLDER / "index.html", headers=_HEADERS)


@router.get("/assets/{name}")
async def asset(name: str) -> FileResponse:
    if name not in _ASSETS:
        raise NotFoundError("There is no such file")
    path = _ASSETS[name]
    headers = _HEADERS if path.parent == _FOLDER else {"Cache-Control": "max-age=86400"}
    return FileResponse(path, headers=headers, media_type=_TYPES[path.suffix])
