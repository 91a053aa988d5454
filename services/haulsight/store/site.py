"""One installation's stored state, opened and ready."""

from dataclasses import dataclass

from haulsight.settings import Settings
from haulsight.store.classes import load_starter_once
from haulsight.store.database import Database, database_url
from haulsight.store.media import FolderMedia, Media
from haulsight.store.schema import migrate


@dataclass(frozen=True)
class Site:
    settings: Settings
    database: Database
    media: Media


def open_database(settings: Settings) -> Database:
    database = Database(database_url(settings))
    migrate(database)
    with database.write() as session:
        load_starter_once(session)
    return database


def open_site(settings: Settings) -> Site:
    return Site(settings, open_database(settings), open_media(settings))


def open_media(settings: Settings) -> Media:
    media: Media = FolderMedia(settings.data_dir / "media")
    if settings.media_url:
        from haulsight.store.s3 import S3Media  # late, as boto3 is slow to import

        media = S3Media(settings.media_url)
    media.create()
    return media
