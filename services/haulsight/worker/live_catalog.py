"""The database's catalog as an index that is never behind."""

import threading

from haulsight.inference.runner import Runner
from haulsight.store.classes import all_classes, catalog_revision
from haulsight.store.database import Database
from haulsight.store.galleries import described_pictures, fill_descriptors
from haulsight.vision.index import Index
from haulsight.vision.logos.gallery import Gallery


class LiveCatalog:
    def __init__(self, database: Database, runner: Runner) -> None:
        self._database, self._runner = database, runner
        self._held: tuple[int, Index] | None = None
        self._rebuilding = threading.Lock()

    def index(self) -> Index:
        """Costs one small query, unless the catalog has changed since the last call."""
        with self._rebuilding:
            # Read first: a change that lands during the rebuild then forces another.
            with self._database.read() as session:
                revision = catalog_revision(session)
            if self._held is None or self._held[0] != revision:
                self._held = revision, self._build()
            return self._held[1]

    def _build(self) -> Index:
        fill_descriptors(self._database, self._runner)
        with self._database.read() as session:
            classes, pictures = all_classes(session), described_pictures(session)
        names = {logo_class.name for logo_class in classes}
        return Index(classes, Gallery([(name, row) for _, name, row in pictures if name in names]))
