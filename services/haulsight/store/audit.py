"""The log of admin changes. An entry is written in the transaction that makes the change."""

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from haulsight.store.tables import AuditRow

COMMAND_LINE = "command line"


def record(session: Session, actor: str, action: str, /, **details: object) -> None:
    session.add(AuditRow(actor=actor, action=action, details=to_jsonable_python(details)))
