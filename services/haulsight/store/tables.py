"""The schema. Every change to it needs a migration."""

from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

KeyRole = Literal["admin", "ingest", "read"]
JobKind = Literal["frame", "clip"]
JobStatus = Literal["queued", "running", "done", "failed"]
TimeSource = Literal["captured_at", "file", "arrival"]


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps no offset, so times go in as UTC and come out marked as such."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


# SQLite numbers rows only through a column of exactly the type INTEGER.
Id = Annotated[int, mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)]
Created = Annotated[datetime, mapped_column(default=now)]
# Without this, SQLite hands a deleted row's id to the next row.
_FRESH_IDS = {"sqlite_autoincrement": True}


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        datetime: UtcTime,
        int: BigInteger,
        str: Text,
        Literal: Text,
        dict[str, Any]: JSON,
        list[str]: JSON,
        list[Any]: JSON,
    }


class KeyRow(Table):
    __tablename__ = "keys"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    name: Mapped[str]
    role: Mapped[KeyRole]
    prefix: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Created]
    revoked_at: Mapped[datetime | None]


class AuditRow(Table):
    __tablename__ = "audit_log"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    at: Mapped[Created]
    actor: Mapped[str]
    action: Mapped[str]
    details: Mapped[dict[str, Any]]


class CatalogStateRow(Table):
    """One row. Workers compare `revision` with that of the index they hold."""

    __tablename__ = "catalog_state"

    id: Mapped[Id]
    revision: Mapped[int]


class LogoClassRow(Table):
    __tablename__ = "logo_classes"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    aliases: Mapped[list[str]]
    naics: Mapped[str | None]
    role: Mapped[str | None]
    created_at: Mapped[Created]


class GalleryPictureRow(Table):
    __tablename__ = "gallery_pictures"
    __table_args__ = (UniqueConstraint("logo_class_id", "sha256"), _FRESH_IDS)

    id: Mapped[Id]
    logo_class_id: Mapped[int] = mapped_column(ForeignKey("logo_classes.id", ondelete="CASCADE"))
    png: Mapped[bytes] = mapped_column(deferred=True)
    sha256: Mapped[str]
    width: Mapped[int]
    height: Mapped[int]
    # A cache of the picture, valid while the tag is the current describer's.
    descriptor: Mapped[bytes | None] = mapped_column(deferred=True)
    descriptor_tag: Mapped[str | None]
    created_at: Mapped[Created]


class NaicsMappingRow(Table):
    """An admin's entry, which overrides the built-in NAICS-to-SCTG table."""

    __tablename__ = "naics_mappings"

    naics: Mapped[str] = mapped_column(primary_key=True)
    sctg: Mapped[str | None]


class CameraRow(Table):
    __tablename__ = "cameras"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    latitude: Mapped[float | None]
    longitude: Mapped[float | None]
    time_zone: Mapped[str | None]
    masks: Mapped[list[Any]] = mapped_column(default=list)
    region: Mapped[list[Any] | None]
    directions: Mapped[dict[str, Any]] = mapped_column(default=dict)
    last_upload_at: Mapped[datetime | None]
    created_at: Mapped[Created]


class JobRow(Table):
    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "status", "kind", "created_at"),
        Index(None, "created_at", "id"),
        Index(None, "camera_id", "captured_at", "created_at"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[JobKind]
    status: Mapped[JobStatus] = mapped_column(default="queued")
    camera_id: Mapped[int | None] = mapped_column(ForeignKey("cameras.id"))
    file_name: Mapped[str]
    sha256: Mapped[str]
    idempotency_digest: Mapped[str | None] = mapped_column(unique=True)

    captured_at: Mapped[datetime]
    time_source: Mapped[TimeSource]
    # The time as given, if it had no offset, so that correcting the camera's zone corrects it.
    wall_time: Mapped[datetime | None] = mapped_column(DateTime)

    created_at: Mapped[Created]
    # When a queued job may start, or when a running job's lease ends.
    due_at: Mapped[Created]
    lease: Mapped[str | None]
    attempts: Mapped[int] = mapped_column(default=0)
    progress: Mapped[float] = mapped_column(default=0)
    error: Mapped[str | None]
    finished_at: Mapped[datetime | None]
    width: Mapped[int | None]
    height: Mapped[int | None]
    duration_s: Mapped[float | None]
    warning: Mapped[str | None]

    camera: Mapped[CameraRow | None] = relationship(lazy="joined")


class SightingRow(Table):
    __tablename__ = "sightings"
    __table_args__ = (
        Index(None, "seen_at", "id"),
        Index(None, "camera_id", "seen_at"),
        Index(None, "passage_id", "counted"),
        _FRESH_IDS,
    )

    id: Mapped[Id]
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    camera_id: Mapped[int | None] = mapped_column(ForeignKey("cameras.id"))
    seen_at: Mapped[datetime]
    # Quarter hours since 1970. Every time zone's hours and days are made of whole ones.
    quarter: Mapped[int]
    passage_id: Mapped[str]
    counted: Mapped[bool] = mapped_column(default=True)
    confidence: Mapped[float]  # in its company, or 0
    naics: Mapped[str | None] = mapped_column(index=True)
    sctg: Mapped[str | None]
    role: Mapped[str | None]
    body: Mapped[str | None]
    result: Mapped[dict[str, Any]]
    evidence: Mapped[dict[str, Any]]

    camera: Mapped[CameraRow | None] = relationship(lazy="joined")
    companies: Mapped[list["SightingCompanyRow"]] = relationship(passive_deletes=True)


class SightingCompanyRow(Table):
    __tablename__ = "sighting_companies"

    sighting_id: Mapped[int] = mapped_column(
        ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True
    )
    name_key: Mapped[str] = mapped_column(primary_key=True, index=True)
    name: Mapped[str]
