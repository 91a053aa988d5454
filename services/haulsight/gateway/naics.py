"""NAICS codes, and the commodity that each maps to."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from haulsight.errors import BadInputError, NotFoundError
from haulsight.freight import naics
from haulsight.freight.commodity import SCTG_TITLES, SctgMapping, sctg_of
from haulsight.gateway.context import Actor, Body, CurrentSite, Cursor, Limit, Name, Page
from haulsight.store import mappings
from haulsight.store.tables import NaicsTextRow

router = APIRouter(prefix="/naics")

Code = Annotated[Name, Path(examples=["311919"])]


class Industry(BaseModel):
    code: str
    title: str
    sctg: str | None
    sctg_title: str | None


class IndustryTree(Industry):
    description: str | None = Field(description="From the Descriptions workbook, once imported")
    ancestors: list[Industry] = Field(description="The parent first, the sector last")
    children: list[Industry]


class Mapping(Body):
    sctg: str | None = Field(
        description="Null if the industry does not tell the load", examples=["07"]
    )


@router.get("")
def search_industries(
    site: CurrentSite,
    q: Annotated[Name, Query(description="The start of a code, or words of a title")] = "",
    cursor: Cursor = None,
    limit: Limit = 100,
) -> Page[Industry]:
    with site.database.read() as session:
        found = {*naics.search(q), *mappings.imported_matches(session, q)}
        codes = sorted(code for code in found if code > (cursor or ""))
        mapping = mappings.site_mapping(session)
    items = [_industry(code, mapping) for code in codes[:limit]]
    return Page(items=items, next_cursor=codes[limit - 1] if len(codes) > limit else None)


@router.get("/{code}")
def get_industry(site: CurrentSite, code: Code) -> IndustryTree:
    code = _known(code)
    with site.database.read() as session:
        mapping, imported = mappings.site_mapping(session), session.get(NaicsTextRow, code)
    return IndustryTree(
        description=imported and imported.description,
        **dict(_industry(code, mapping)),
        ancestors=[_industry(each, mapping) for each in naics.lineage(code)[1:]],
        children=[_industry(each, mapping) for each in naics.children(code)],
    )


@router.put("/{code}/sctg")
def set_commodity(site: CurrentSite, actor: Actor, code: Code, body: Mapping) -> IndustryTree:
    """Applies to the code, to descendants with no entry of their own, and to past sightings."""
    sctg = body.sctg.zfill(2) if body.sctg else None
    if sctg and sctg not in SCTG_TITLES:
        raise BadInputError(f"{body.sctg!r} is not a two-digit SCTG code")
    with site.database.write() as session:
        mappings.set_mapping(session, actor, _known(code), sctg)
    return get_industry(site, code)


@router.delete("/{code}/sctg")
def reset_commodity(site: CurrentSite, actor: Actor, code: Code) -> IndustryTree:
    """Go back to the built-in table for this code."""
    with site.database.write() as session:
        mappings.reset_mapping(session, actor, _known(code))
    return get_industry(site, code)


def _known(code: str) -> str:
    try:
        return naics.parse_code(code)
    except BadInputError as error:
        raise NotFoundError(str(error)) from error


def _industry(code: str, mapping: SctgMapping) -> Industry:
    sctg = sctg_of(code, mapping)
    return Industry(
        code=code, title=naics.TITLES[code], sctg=sctg, sctg_title=SCTG_TITLES.get(sctg or "")
    )
