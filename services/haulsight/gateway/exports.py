"""Downloads."""

from collections.abc import Iterable

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from haulsight.catalog import class_lists
from haulsight.gateway.context import CurrentSite
from haulsight.gateway.selection import Selected
from haulsight.store import exports
from haulsight.store.classes import all_classes

router = APIRouter(prefix="/exports", default_response_class=StreamingResponse)

_MEDIA_TYPES = {
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _download(name: str, content: Iterable[bytes]) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(content, headers=headers, media_type=_MEDIA_TYPES[name.split(".")[1]])


@router.get("/sightings.csv")
def sightings_csv(site: CurrentSite, selected: Selected) -> StreamingResponse:
    return _download("sightings.csv", exports.as_csv(site, selected.filters, selected.zone))


@router.get("/sightings.parquet")
def sightings_parquet(site: CurrentSite, selected: Selected) -> StreamingResponse:
    return _download("sightings.parquet", exports.as_parquet(site, selected.filters, selected.zone))


@router.get("/reviewed.zip")
def reviewed(site: CurrentSite, selected: Selected) -> StreamingResponse:
    """Reviewed sightings in COCO format, for `haulsight evaluate` and `haulsight train`."""
    return _download("reviewed.zip", exports.as_coco(site, selected.filters))


@router.get("/classes.csv")
def classes_csv(site: CurrentSite) -> StreamingResponse:
    with site.database.read() as session:
        return _download("classes.csv", [class_lists.as_csv(all_classes(session))])


@router.get("/classes.xlsx")
def classes_xlsx(site: CurrentSite) -> StreamingResponse:
    with site.database.read() as session:
        return _download("classes.xlsx", [class_lists.as_xlsx(all_classes(session))])
