"""Sending webhook messages, signed as Standard Webhooks specifies."""

import base64
import hmac
import ipaddress
import socket
import ssl
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import cache

import httpx2
from sqlalchemy import delete, select, update
from sqlalchemy.orm import undefer

from haulsight.errors import BadInputError
from haulsight.settings import Network
from haulsight.store.site import Site
from haulsight.store.tables import DeliveryRow, WebhookRow, now

SECRET_PREFIX = "whsec_"
TIMEOUT_S = 15
PAUSES_S = (5, 60, 300, 1800, 7200, 18_000, 36_000, 36_000)
BATCH, SENDERS = 32, 8
LOG_KEPT = timedelta(days=30)

# IPv6 ranges that carry an IPv4 address, which a gateway on the way would then connect to.
_TRANSLATED = [ipaddress.ip_network(each) for each in ("64:ff9b::/96", "2002::/16", "::/96")]


def sign(secret: str, message_id: str, timestamp: int, body: str) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.{body}".encode(), "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def is_allowed(address: str, allowed: Sequence[Network]) -> bool:
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    public = ip.is_global and not ip.is_multicast and not any(ip in each for each in _TRANSLATED)
    return public or any(ip in network for network in allowed)


def resolve(url: str, allowed: Sequence[Network]) -> list[str]:
    """The addresses of the URL's host, all of which may be connected to."""
    try:
        host = httpx2.URL(url).raw_host.decode()
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError, httpx2.InvalidURL) as error:
        raise BadInputError(f"url: its host cannot be found ({error})") from error
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not all(is_allowed(address, allowed) for address in addresses):
        raise BadInputError(
            f"url: {host} is a private or link-local address. The operator can allow its network "
            "in HAULSIGHT_WEBHOOK_NETWORKS."
        )
    return addresses


def deliver_due(site: Site) -> bool:
    due = DeliveryRow.status == "pending", DeliveryRow.due_at <= now()
    query = (
        select(DeliveryRow, WebhookRow).join(WebhookRow).where(*due).order_by(DeliveryRow.due_at)
    )
    with site.database.read() as session:
        batch = session.execute(query.options(undefer(DeliveryRow.body)).limit(BATCH)).all()
    if batch:
        with ThreadPoolExecutor(SENDERS) as pool:
            list(pool.map(lambda each: _attempt(site, *each), batch))
    return bool(batch)


def trim_log(site: Site) -> None:
    ended = DeliveryRow.status.in_(["delivered", "failed"]), DeliveryRow.due_at < now() - LOG_KEPT
    with site.database.write() as session:
        session.execute(delete(DeliveryRow).where(*ended))


def _attempt(site: Site, delivery: DeliveryRow, hook: WebhookRow) -> None:
    try:
        code = _post(delivery, hook, site.settings.webhook_networks)
        delivered, outcome = 200 <= code < 300, f"HTTP {code}"
    except (BadInputError, httpx2.HTTPError) as error:
        delivered, outcome = False, str(error) or type(error).__name__
    pause = PAUSES_S[delivery.attempts :][:1]
    with site.database.write() as session:
        session.execute(
            update(DeliveryRow)
            .filter_by(id=delivery.id)
            .values(
                status="delivered" if delivered else "pending" if pause else "failed",
                attempts=delivery.attempts + 1,
                outcome=outcome,
                due_at=now() + timedelta(seconds=sum(pause)),
            )
        )


def _post(delivery: DeliveryRow, hook: WebhookRow, allowed: Sequence[Network]) -> int:
    """To the very address that was checked, since a name can resolve differently a moment later.
    Redirects are not followed, and the answer's body is not read."""
    url, timestamp = httpx2.URL(hook.url), int(now().timestamp())
    headers = {
        "host": url.netloc.decode(),
        "content-type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": sign(hook.secret, delivery.message_id, timestamp, delivery.body),
    }
    failure: Exception = BadInputError("url: its host has no address")
    with httpx2.Client(timeout=TIMEOUT_S, trust_env=False, verify=_trust()) as client:
        for address in resolve(hook.url, allowed):
            try:
                with client.stream(
                    "POST",
                    url.copy_with(host=address),
                    headers=headers,
                    content=delivery.body,
                    extensions={"sni_hostname": url.raw_host.decode()},
                ) as answer:
                    return answer.status_code
            except httpx2.ConnectError as error:
                failure = error
    raise failure


@cache
def _trust() -> ssl.SSLContext:
    return ssl.create_default_context()
