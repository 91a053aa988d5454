"""Backup and restore. A backup is a data folder, so it restores into either kind of database."""

import shutil
import tempfile
from pathlib import Path

from sqlalchemy import Connection, delete, func, insert, select, text
from sqlalchemy.orm import Session

from haulsight.errors import BadInputError, ConflictError, NotFoundError
from haulsight.settings import Settings
from haulsight.store.classes import catalog_revision
from haulsight.store.database import SQLITE_FILE, Database
from haulsight.store.media import EVIDENCE, UPLOAD, FolderMedia, Media
from haulsight.store.site import Site, open_database
from haulsight.store.tables import CameraRow, JobRow, SightingRow, Table, WebhookRow

BATCH = 2000


def back_up(site: Site, folder: Path) -> list[str]:
    """Safe while the service runs. Returns the objects that were missing from the media store."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInputError(f"{folder}: it is already there, and not an empty folder")
    # The database goes in last, so a backup that was cut off cannot be taken for a whole one.
    target, media = _database_in(folder / "partial"), FolderMedia(folder / "media")
    folder.chmod(0o700)
    media.create()
    with site.database.read() as source, target.write() as copy:
        if site.database.is_sqlite:
            source.execute(text("BEGIN"))
        else:
            source.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        _copy_tables(source.connection(), copy.connection())
    missing = _copy_media(target, site.media, media)
    target.engine.dispose()
    (folder / "partial" / SQLITE_FILE).replace(folder / SQLITE_FILE)
    shutil.rmtree(folder / "partial")
    return missing


def restore(folder: Path, site: Site) -> list[str]:
    """Into a site that holds nothing yet. The backup is migrated in a copy, and never changed."""
    if not (folder / SQLITE_FILE).is_file():
        raise BadInputError(f"{folder}: not a finished backup, since it has no {SQLITE_FILE}")
    with site.database.read() as session:
        _require_unused(session)
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.glob(f"{SQLITE_FILE}*"):
            shutil.copyfile(path, Path(scratch, path.name))
        source = _database_in(Path(scratch))
        missing = _copy_media(source, FolderMedia(folder / "media"), site.media)
        with source.read() as backup, site.database.write() as session:
            _require_unused(session)
            _copy_tables(backup.connection(), session.connection())
        source.engine.dispose()
    return missing


def _database_in(folder: Path) -> Database:
    return open_database(Settings(data_dir=folder, database_url=None))


def _require_unused(session: Session) -> None:
    stored = (
        session.scalar(select(table.id).limit(1)) for table in (JobRow, CameraRow, WebhookRow)
    )
    if catalog_revision(session) or any(stored):
        raise ConflictError("The database is already in use. Restore into a new one.")


def _copy_tables(source: Connection, target: Connection) -> None:
    tables = Table.metadata.sorted_tables
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        for rows in (
            source.execute(select(table).execution_options(yield_per=BATCH)).mappings().partitions()
        ):
            target.execute(insert(table), list(map(dict, rows)))
        if target.dialect.name == "postgresql" and table.autoincrement_column is not None:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            target.execute(
                select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False))
            )


def _copy_media(database: Database, source: Media, target: Media) -> list[str]:
    missing = []
    sighted = select(SightingRow.id).where(SightingRow.job_id == JobRow.id).exists()
    query = select(JobRow.id, JobRow.has_upload, JobRow.has_evidence & sighted)
    with database.read() as session:
        for job_id, *kept in session.execute(query.execution_options(yield_per=BATCH)):
            for name in (name for name, has in zip((UPLOAD, EVIDENCE), kept, strict=True) if has):
                try:
                    with source.open(job_id, name) as file:
                        target.put(job_id, name, file)
                except NotFoundError:
                    missing.append(f"{job_id}.{name}")
    return missing
