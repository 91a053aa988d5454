"""What a route can ask for: the service's parts, the caller, and common parameters."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Path, Query, Request
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from haulsight.gateway.refusals import Refusals
from haulsight.inference.runner import Runner
from haulsight.store.rows import LARGEST_ID
from haulsight.store.site import Site
from haulsight.worker.scheduler import Scheduler

T = TypeVar("T")


@dataclass(frozen=True)
class Parts:
    site: Site
    scheduler: Scheduler
    runner: Runner
    demo: bool = False  # its traffic is generated
    refusals: Refusals = field(default_factory=Refusals)


# These are coroutines so that FastAPI does not hand each one to a thread.
async def _parts(request: Request) -> Parts:
    parts: Parts = request.app.state.parts
    return parts


async def _site(request: Request) -> Site:
    return (await _parts(request)).site


async def _actor(request: Request) -> str:
    key = request.state.key
    return f"key {key.id} ({key.name or key.prefix})"


CurrentParts = Annotated[Parts, Depends(_parts)]
CurrentSite = Annotated[Site, Depends(_site)]
Actor = Annotated[str, Depends(_actor)]


def _restore_plus(value: object) -> object:
    """An offset typed into a URL arrives with a space for its plus sign."""
    if isinstance(value, str) and "T" in value:
        return value.strip().replace(" ", "+")
    return value


def _plausible(time: datetime) -> datetime:
    if not 1900 <= time.year <= 2999:
        raise ValueError("the year must be from 1900 to 2999")
    return time


Time = Annotated[datetime, BeforeValidator(_restore_plus), AfterValidator(_plausible)]
Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
RowId = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Cursor = Annotated[str | None, Query(max_length=2000, description="The last page's `next_cursor`")]


class Body(BaseModel):
    """A request body. A misspelt field is an error, not a change that silently does not happen."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = None
