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
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

KeyRole = Literal["admin", "ingest", "read"]
JobKind = Literal["frame", "clip"]
JobStatus = Literal["queued", "running", "done", "failed"]
TimeSource = Literal["captured_at", "file", "arrival"]
TagKind = Literal["company", "identifier", "unknown"]
ChoreKind = Literal["class", "census", "name", "group", "recount", "tally"]
DeliveryStatus = Literal["pending", "delivered", "failed"]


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
        dict[str, Any]: JSON(none_as_null=True),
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


class SignInRow(Table):
    """A browser that was given a key."""

    __tablename__ = "sign_ins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    key_id: Mapped[int] = mapped_column(ForeignKey("keys.id"))
    created_at: Mapped[Created]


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
    tuning: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)


class RetentionRow(Table):
    """With no row, that kind of media is kept for ever."""

    __tablename__ = "retention"

    kind: Mapped[str] = mapped_column(primary_key=True)
    days: Mapped[int]


class LogoClassRow(Table):
    __tablename__ = "logo_classes"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    aliases: Mapped[list[str]]
    naics: Mapped[str | None]
    role: Mapped[str | None]
    usdot: Mapped[list[str]]
    container_prefixes: Mapped[list[str]]
    # Lettering that a person said is not this class.
    refused_lettering: Mapped[list[str]] = mapped_column(default=list)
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
    # A mark that a person said is not this class.
    refused: Mapped[bool] = mapped_column(default=False)
    # A cache of the picture, valid while the tag is the current describer's.
    descriptor: Mapped[bytes | None] = mapped_column(deferred=True)
    descriptor_tag: Mapped[str | None]
    created_at: Mapped[Created]


class NaicsMappingRow(Table):
    """An admin's entry, which overrides the built-in NAICS-to-SCTG table."""

    __tablename__ = "naics_mappings"

    naics: Mapped[str] = mapped_column(primary_key=True)
    sctg: Mapped[str | None]


class NaicsTextRow(Table):
    """From an imported Census Bureau workbook."""

    __tablename__ = "naics_texts"

    code: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    description: Mapped[str | None]


class CensusImportRow(Table):
    """Its carriers count only once it is finished, so a long import needs no long transaction."""

    __tablename__ = "census_imports"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    created_at: Mapped[Created]
    finished: Mapped[bool] = mapped_column(default=False)


class CarrierRow(Table):
    __tablename__ = "carriers"
    __table_args__ = ({"sqlite_with_rowid": False},)

    import_id: Mapped[int] = mapped_column(primary_key=True)
    usdot: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str | None]
    cargo: Mapped[str | None]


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
        Index(None, "captured_at"),
        Index(None, "has_upload", "created_at"),
        Index(None, "has_evidence", "created_at"),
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
    has_upload: Mapped[bool] = mapped_column(default=True)
    has_evidence: Mapped[bool] = mapped_column(default=True)

    camera: Mapped[CameraRow | None] = relationship(lazy="joined")


_REVIEWED = text("review IS NOT NULL")


class SightingRow(Table):
    __tablename__ = "sightings"
    __table_args__ = (
        Index(None, "seen_at", "id"),
        Index(None, "camera_id", "seen_at", "id"),
        Index(None, "body", "seen_at", "id"),
        Index(None, "sctg", "seen_at", "id"),
        Index(None, "passage_id", "counted"),
        Index(
            "ix_sightings_reviewed", "seen_at", sqlite_where=_REVIEWED, postgresql_where=_REVIEWED
        ),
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
    direction: Mapped[str | None]
    names: Mapped[str]  # its companies, one a line
    confidence: Mapped[float]  # in the first, or 0
    naics: Mapped[str | None] = mapped_column(index=True)
    sctg: Mapped[str | None]
    basis: Mapped[str | None]
    body: Mapped[str | None]
    clues: Mapped[str]  # what the commodity was inferred from, as JSON that compares equal
    lettering: Mapped[str]  # all that was read, for finding what a new class may rename
    review: Mapped[dict[str, Any] | None]
    result: Mapped[dict[str, Any]]
    evidence: Mapped[dict[str, Any]]

    camera: Mapped[CameraRow | None] = relationship(lazy="joined")


_OfSighting = Annotated[
    int, mapped_column(ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True)
]


class TagRow(Table):
    """Something that a sighting is looked up by, with its time so that a page is one range."""

    __tablename__ = "sighting_tags"
    __table_args__ = (Index(None, "kind", "value", "seen_at", "sighting_id"),)

    sighting_id: Mapped[_OfSighting]
    kind: Mapped[TagKind] = mapped_column(primary_key=True)
    value: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[datetime]


class MarkRow(Table):
    """A cache of a mark's picture, valid while the tag is the current describer's."""

    __tablename__ = "mark_descriptors"

    sighting_id: Mapped[_OfSighting]
    picture: Mapped[str] = mapped_column(primary_key=True)
    tag: Mapped[str] = mapped_column(index=True)
    descriptor: Mapped[bytes]


class UnknownRow(Table):
    """Marks of no class that read or look alike. Its sightings carry its id as a tag."""

    __tablename__ = "unknown_marks"
    __table_args__ = (Index(None, "dismissed", "trucks", "id"), _FRESH_IDS)

    id: Mapped[Id]
    letters: Mapped[str | None]
    text: Mapped[str | None]
    descriptor: Mapped[bytes | None] = mapped_column(deferred=True)
    descriptor_tag: Mapped[str | None]
    trucks: Mapped[int] = mapped_column(default=0)
    dismissed: Mapped[bool] = mapped_column(default=False)


class ChoreRow(Table):
    """Work that follows from a change, written in the transaction that makes the change."""

    __tablename__ = "chores"
    __table_args__ = (Index(None, "kind", "id"), _FRESH_IDS)

    id: Mapped[Id]
    kind: Mapped[ChoreKind]
    subject: Mapped[str]


class TallyRow(Table):
    """A cache of one UTC day's counts, valid unless a chore names that day."""

    __tablename__ = "tallies"

    dimension: Mapped[str] = mapped_column(primary_key=True)
    camera_id: Mapped[int] = mapped_column(primary_key=True)  # 0 for all
    direction: Mapped[str] = mapped_column(primary_key=True)  # empty for all
    day: Mapped[int] = mapped_column(primary_key=True, index=True)
    counts: Mapped[str]  # JSON: the values, and the count of each


class WebhookRow(Table):
    __tablename__ = "webhooks"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    url: Mapped[str]
    secret: Mapped[str]
    jobs: Mapped[bool]
    companies: Mapped[list[str]]
    created_at: Mapped[Created]


class DeliveryRow(Table):
    __tablename__ = "deliveries"
    __table_args__ = (Index(None, "status", "due_at"), Index(None, "webhook_id", "id"), _FRESH_IDS)

    id: Mapped[Id]
    webhook_id: Mapped[int] = mapped_column(ForeignKey("webhooks.id", ondelete="CASCADE"))
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    message_id: Mapped[str]
    event: Mapped[str]
    body: Mapped[str] = mapped_column(deferred=True)
    status: Mapped[DeliveryStatus] = mapped_column(default="pending")
    attempts: Mapped[int] = mapped_column(default=0)
    outcome: Mapped[str | None]
    created_at: Mapped[Created]
    due_at: Mapped[Created]
