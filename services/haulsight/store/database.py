"""The database seam: SQLite or PostgreSQL behind two kinds of transaction."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, create_engine, event, exc, make_url, text
from sqlalchemy.orm import Session

from haulsight.errors import BadInputError, UnavailableError
from haulsight.settings import Settings

SQLITE_FILE = "haulsight.db"
BUSY_TIMEOUT_S = 30


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        # SQLite's own wait for its one writer polls; a lock hands over at once.
        self._turn: AbstractContextManager[Any] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @contextmanager
    def read(self) -> Iterator[Session]:
        try:
            with Session(self.engine, expire_on_commit=False) as session:
                yield session
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise UnavailableError(f"The database is out of reach: {cause}") from error

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits on leaving, unless an exception is raised."""
        with self._turn, self.read() as session:
            if self.is_sqlite:
                # A transaction that began by reading fails if it later finds another writer.
                session.execute(text("BEGIN IMMEDIATE"))
            yield session
            session.commit()

    @contextmanager
    def sole(self, name: str) -> Iterator[Callable[[], bool]]:
        """Try to be the one process that holds this name. What is yielded says whether it is,
        and raises once the connection that holds it is lost."""
        if self.is_sqlite:
            with ExitStack() as stack:
                try:
                    stack.enter_context(
                        FileLock(f"{self.engine.url.database}.{name}.lock", timeout=0)
                    )
                except Timeout:
                    yield lambda: False
                else:
                    yield lambda: True
            return
        with self.read() as session:
            connection = session.connection(execution_options={"isolation_level": "AUTOCOMMIT"})
            lock = text("SELECT pg_try_advisory_lock(hashtext(:name))")
            held = connection.scalar(lock, {"name": name})
            try:
                yield lambda: bool(held and connection.scalar(text("SELECT true")))
            finally:
                connection.invalidate()  # closing it is what gives the name up


def take_turn(session: Session, name: str) -> None:
    """Wait for any other write transaction that holds this name. SQLite's are all taken in turn."""
    if session.get_bind().dialect.name == "postgresql":
        session.execute(text("SELECT pg_advisory_xact_lock(hashtext(:name))"), {"name": name})


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = settings.data_dir / SQLITE_FILE
        if not path.exists():
            path.touch(mode=0o600)
        return URL.create("sqlite", database=str(path))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (exc.ArgumentError, ValueError):
        # Not chained: the cause would repeat the password.
        raise BadInputError("HAULSIGHT_DATABASE_URL: not a database URL") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg2")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    raise BadInputError("HAULSIGHT_DATABASE_URL: expected postgresql://... or sqlite:///FILE")


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        # FULL, because an accepted upload has to outlive a power cut.
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    # Without these, a server that vanishes holds each connection for as long as TCP allows.
    patience = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
    return create_engine(url, connect_args=patience, pool_pre_ping=True, max_overflow=15)
