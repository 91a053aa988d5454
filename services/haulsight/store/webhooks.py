"""Queueing webhook messages, in the transaction that ends their job."""

from uuid import uuid4

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from haulsight.catalog.classes import name_key
from haulsight.store.tables import DeliveryRow, JobRow, WebhookRow, now
from haulsight.store.views import job_view


def announce(session: Session, job: JobRow) -> None:
    """Does nothing for a job that has not ended."""
    hooks = (
        session.scalars(select(WebhookRow).with_for_update(read=True)).all()
        if job.finished_at
        else []
    )
    if not hooks:
        return
    view = job_view(session, job)
    for hook in hooks:
        watched = set(map(name_key, hook.companies))
        messages: list[tuple[str, BaseModel]] = [(f"job.{job.status}", view)] if hook.jobs else []
        messages += [
            ("company.seen", sighting)
            for sighting in view.sightings
            if sighting.counted and watched & {name_key(each.name) for each in sighting.companies}
        ]
        for event, data in messages:
            body = to_json({"type": event, "timestamp": now(), "data": data}).decode()
            session.add(
                DeliveryRow(
                    webhook_id=hook.id,
                    job_id=job.id,
                    message_id=f"msg_{uuid4().hex}",
                    event=event,
                    body=body,
                )
            )
