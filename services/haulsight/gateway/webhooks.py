"""Webhooks, and the log of their deliveries."""

import base64
import secrets
from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter
from pydantic import Field, HttpUrl
from sqlalchemy import select

from haulsight.errors import BadInputError
from haulsight.gateway.context import Actor, Body, CurrentSite, Cursor, Limit, Name, Page, RowId
from haulsight.store import audit
from haulsight.store.rows import fetch, fetch_page
from haulsight.store.tables import DeliveryRow, DeliveryStatus, WebhookRow
from haulsight.store.views import View
from haulsight.worker.deliveries import SECRET_PREFIX, resolve

router = APIRouter(prefix="/webhooks")


class NewWebhook(Body):
    url: HttpUrl
    jobs: bool = Field(True, description="Send `job.done` and `job.failed`")
    companies: list[Name] = Field([], max_length=1000, description="Send `company.seen` for these")


class Webhook(View):
    id: int
    url: str
    jobs: bool
    companies: list[str]
    created_at: datetime


class CreatedWebhook(Webhook):
    secret: str = Field(description="Signs each message. Shown only this once")


class Delivery(View):
    id: int
    message_id: str
    event: str
    job_id: str
    status: DeliveryStatus
    attempts: int
    outcome: str | None
    created_at: datetime


@router.post("", status_code=HTTPStatus.CREATED)
def create_webhook(site: CurrentSite, actor: Actor, body: NewWebhook) -> CreatedWebhook:
    if body.url.username or body.url.password:
        raise BadInputError("url: it cannot hold a password. The signature identifies the sender.")
    resolve(str(body.url), site.settings.webhook_networks)
    secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    with site.database.write() as session:
        session.add(row := WebhookRow(**body.model_dump(mode="json"), secret=secret))
        session.flush()
        audit.record(session, actor, "webhook.create", id=row.id, host=body.url.host)
    return CreatedWebhook.model_validate(row)


@router.get("")
def list_webhooks(site: CurrentSite, cursor: Cursor = None, limit: Limit = 100) -> Page[Webhook]:
    with site.database.read() as session:
        rows, cursor = fetch_page(session, select(WebhookRow), [WebhookRow.id], cursor, limit)
    return Page(items=list(map(Webhook.model_validate, rows)), next_cursor=cursor)


@router.delete("/{webhook_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_webhook(site: CurrentSite, actor: Actor, webhook_id: RowId) -> None:
    with site.database.write() as session:
        session.delete(fetch(session, WebhookRow, webhook_id, "webhook"))
        audit.record(session, actor, "webhook.delete", id=webhook_id)


@router.get("/{webhook_id}/deliveries")
def list_deliveries(
    site: CurrentSite, webhook_id: RowId, cursor: Cursor = None, limit: Limit = 100
) -> Page[Delivery]:
    """The newest first."""
    with site.database.read() as session:
        query = select(DeliveryRow).filter_by(
            webhook_id=fetch(session, WebhookRow, webhook_id, "webhook").id
        )
        rows, cursor = fetch_page(session, query, [DeliveryRow.id], cursor, limit, descending=True)
    return Page(items=list(map(Delivery.model_validate, rows)), next_cursor=cursor)
