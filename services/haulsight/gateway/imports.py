"""Importing class lists, NAICS workbooks and the FMCSA census. Each is all or nothing."""

from typing import Annotated

from fastapi import APIRouter, Query, UploadFile
from pydantic import BaseModel

from haulsight.catalog.class_lists import parse_classes
from haulsight.catalog.folder import Catalog
from haulsight.catalog.naics_books import parse_naics
from haulsight.gateway.context import Actor, CurrentSite
from haulsight.gateway.uploads import file_name
from haulsight.store import carriers, transfer
from haulsight.store.classes import ClassChanges

router = APIRouter(prefix="/imports")

DryRun = Annotated[bool, Query(description="Check the file and report, but change nothing")]


class CensusChanges(BaseModel):
    carriers: int


@router.post("/classes")
def import_classes(
    site: CurrentSite,
    actor: Actor,
    file: UploadFile,
    dry_run: DryRun = False,
    replace: Annotated[bool, Query(description="Also delete the classes not listed")] = False,
) -> ClassChanges:
    """A class list, as CSV or XLSX."""
    name = file_name(file)
    catalog = Catalog(parse_classes(file.file, name), [])
    return transfer.import_catalog(site.database, actor, name, catalog, [], replace, dry_run)


@router.post("/naics")
def import_naics(
    site: CurrentSite, actor: Actor, file: UploadFile, dry_run: DryRun = False
) -> transfer.NaicsChanges:
    """A Census Bureau workbook of 2017 or 2022, as downloaded."""
    return transfer.import_naics(
        site.database, actor, parse_naics(file.file, file_name(file)), dry_run
    )


@router.post("/fmcsa")
def import_fmcsa(
    site: CurrentSite, actor: Actor, file: UploadFile, dry_run: DryRun = False
) -> CensusChanges:
    """The company census or the SMS census."""
    count = carriers.import_census(site.database, actor, file.file, file_name(file), dry_run)
    return CensusChanges(carriers=count)
