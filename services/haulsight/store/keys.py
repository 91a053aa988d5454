"""API keys. Only a hash is stored; a key is 256 random bits, so a fast one is enough."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from haulsight.store import audit
from haulsight.store.rows import fetch
from haulsight.store.tables import KeyRole, KeyRow, SignInRow, now

PREFIX = "hs_"
SHOWN_LENGTH = len(PREFIX) + 6
SIGNED_IN_FOR = timedelta(hours=12)


def create_key(session: Session, actor: str, role: KeyRole, name: str) -> tuple[KeyRow, str]:
    secret = PREFIX + secrets.token_urlsafe(32)
    key = KeyRow(name=name, role=role, prefix=secret[:SHOWN_LENGTH], digest=_digest(secret))
    session.add(key)
    session.flush()
    audit.record(session, actor, "key.create", id=key.id, role=role, name=name)
    return key, secret


def create_first_key(session: Session) -> str | None:
    """An admin key, if there has never been one."""
    if session.scalar(select(KeyRow.id).filter_by(role="admin").limit(1)):
        return None
    return create_key(session, audit.COMMAND_LINE, "admin", "first start")[1]


def find_key(session: Session, secret: str) -> KeyRow | None:
    query = select(KeyRow).where(KeyRow.digest == _digest(secret), KeyRow.revoked_at.is_(None))
    return session.scalar(query)


def sign_in(session: Session, key: KeyRow) -> str:
    """A token for a browser's cookie, so that the key itself is kept nowhere."""
    session.execute(delete(SignInRow).where(SignInRow.created_at < now() - SIGNED_IN_FOR))
    token = secrets.token_urlsafe(32)
    session.add(SignInRow(digest=_digest(token), key_id=key.id))
    return token


def find_signed_in(session: Session, token: str) -> KeyRow | None:
    current = SignInRow.digest == _digest(token), SignInRow.created_at > now() - SIGNED_IN_FOR
    return session.scalar(
        select(KeyRow).join(SignInRow).where(*current, KeyRow.revoked_at.is_(None))
    )


def sign_out(session: Session, token: str) -> None:
    session.execute(delete(SignInRow).filter_by(digest=_digest(token)))


def revoke_key(session: Session, actor: str, key_id: int) -> None:
    key = fetch(session, KeyRow, key_id, "key")
    if key.revoked_at is None:
        key.revoked_at = now()
        audit.record(session, actor, "key.revoke", id=key.id, name=key.name)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
