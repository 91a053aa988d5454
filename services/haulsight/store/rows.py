"""Fetching one row, or one page of rows."""

import base64
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import AwareDatetime, Field, TypeAdapter
from pydantic_core import to_json
from sqlalchemy import Select, literal, tuple_
from sqlalchemy.orm import InstrumentedAttribute, Session

from haulsight.errors import BadInputError, NotFoundError
from haulsight.store.tables import Table, UtcTime

Row = TypeVar("Row", bound=Table)

LARGEST_ID = 2**63 - 1

_CURSOR_PARTS: dict[type, Any] = {
    datetime: Annotated[AwareDatetime, Field(ge="0002-01-01T00:00Z", le="9998-01-01T00:00Z")],
    int: Annotated[int, Field(ge=0, le=LARGEST_ID)],
    str: Annotated[str, Field(pattern=r"^[^\x00]*$")],
}


def fetch(
    session: Session, table: type[Row], row_id: int | str, noun: str, lock: bool = False
) -> Row:
    row = session.get(table, row_id, with_for_update={"of": table} if lock else None)
    if row is None:
        raise NotFoundError(f"There is no {noun} {row_id}")
    return row


def fetch_page(
    session: Session,
    query: Select[Row],
    order: Sequence[InstrumentedAttribute[Any]],
    cursor: str | None,
    limit: int,
    descending: bool = False,
) -> tuple[Sequence[Row], str | None]:
    """The rows after the cursor, and the next cursor. `order` must be unique, so that rows added
    or deleted meanwhile neither repeat nor hide others."""
    if cursor:
        key, last = tuple_(*order), tuple_(*_decode(cursor, order))
        query = query.where(key < last if descending else key > last)
    query = query.order_by(*(column.desc() if descending else column for column in order))
    found = session.execute(query.add_columns(*order).limit(limit + 1)).all()
    rows = [each[0] for each in found[:limit]]
    if len(found) <= limit:
        return rows, None
    return rows, base64.urlsafe_b64encode(to_json(list(found[limit - 1][1:]))).decode()


def _decode(cursor: str, order: Sequence[InstrumentedAttribute[Any]]) -> list[Any]:
    kinds = (
        datetime if isinstance(each.type, UtcTime) else each.type.python_type for each in order
    )
    shape: Any = tuple.__class_getitem__(tuple(_CURSOR_PARTS[kind] for kind in kinds))
    try:
        values = TypeAdapter(shape).validate_json(base64.urlsafe_b64decode(cursor))
    except ValueError as error:
        raise BadInputError("cursor: not one that this list gave out") from error
    return [literal(value, column.type) for value, column in zip(values, order, strict=True)]
