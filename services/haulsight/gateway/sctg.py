"""The SCTG commodity codes."""

from fastapi import APIRouter
from pydantic import BaseModel

from haulsight.freight.commodity import SCTG_TITLES
from haulsight.gateway.context import Page

router = APIRouter(prefix="/sctg")


class Sctg(BaseModel):
    code: str
    title: str


@router.get("")
async def list_commodities() -> Page[Sctg]:
    return Page(items=[Sctg(code=code, title=title) for code, title in SCTG_TITLES.items()])
