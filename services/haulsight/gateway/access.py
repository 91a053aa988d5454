"""Who may call what. Both checks here come before any of a request's body is read."""

from http import HTTPStatus

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from haulsight.errors import UnavailableError
from haulsight.gateway.problems import explain
from haulsight.store.keys import find_key
from haulsight.store.site import Site
from haulsight.store.tables import KeyRow

ANYONE = "anyone"
JSON_BYTES = 1_000_000

# A route that is not listed here is for admins alone.
OPENED = {
    "GET /": [ANYONE],
    "GET /healthz": [ANYONE],
    "GET /readyz": [ANYONE],
    "GET /metrics": [ANYONE],
    "GET /openapi.json": [ANYONE],
    "POST /v1/frames": ["ingest"],
    "POST /v1/clips": ["ingest"],
    "GET /v1/uploads/{idempotency_key}": ["ingest"],
    "GET /v1/jobs/{job_id}": ["ingest", "read"],
    "GET /v1/jobs": ["read"],
    "GET /v1/cameras": ["read"],
    "GET /v1/cameras/{camera_id}": ["read"],
    "GET /v1/naics": ["read"],
    "GET /v1/naics/{code}": ["read"],
    "GET /v1/sightings": ["read"],
    "GET /v1/sightings/{sighting_id}": ["read"],
    "GET /v1/sightings/{sighting_id}/pictures/{name}": ["read"],
    "GET /v1/reports/counts": ["read"],
}
_PATTERNS = [(compile_path(f"/{route}")[0], roles) for route, roles in OPENED.items()]


def roles_for(method: str, path: str) -> list[str]:
    opened = (roles for pattern, roles in _PATTERNS if pattern.fullmatch(f"/{method} {path}"))
    return [*next(opened, []), "admin"]


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        try:
            request.state.key = await self._admit(request)
            receive = self._limited(request, receive)
        except (HTTPException, UnavailableError) as error:
            await explain(error)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _admit(self, request: Request) -> KeyRow | None:
        roles = roles_for(request.method, request.scope["path"])
        if ANYONE in roles:
            return None
        key = await run_in_threadpool(presented_key, request, self._site)
        if key is None:
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send a valid API key as 'Authorization: Bearer KEY'",
                {"WWW-Authenticate": "Bearer"},
            )
        if key.role not in roles:
            needed = " or ".join(roles)
            raise HTTPException(
                HTTPStatus.FORBIDDEN, f"This needs the role {needed}, not {key.role}"
            )
        return key

    def _limited(self, request: Request, receive: Receive) -> Receive:
        path, settings = request.scope["path"], self._site.settings
        pictures = path == "/v1/frames" or path.endswith("/gallery")
        limit = settings.max_frame_bytes if pictures else JSON_BYTES
        limit = settings.max_clip_bytes if path == "/v1/clips" else limit
        refusal = HTTPException(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"The body is over the limit of {limit:,} bytes"
        )
        if int(request.headers.get("content-length", 0)) > limit:
            raise refusal
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise refusal
            return message

        return counted


def presented_key(request: Request, site: Site) -> KeyRow | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    with site.database.read() as session:
        return find_key(session, secret.strip())
