"""The database's catalog as an index that is never behind."""

import threading

from haulsight.inference.runner import Runner
from haulsight.store.classes import catalog_revision
from haulsight.store.database import Database
from haulsight.store.indexing import build_index
from haulsight.vision.index import Index


class LiveCatalog:
    def __init__(self, database: Database, runner: Runner) -> None:
        self._database, self._runner = database, runner
        self._held: tuple[int, Index] | None = None
        self._rebuilding = threading.Lock()

    def current(self) -> tuple[int, Index]:
        """The revision and its index. It costs one small query, unless the catalog has changed."""
        with self._rebuilding:
            # Read first: a change that lands during the rebuild then forces another.
            with self._database.read() as session:
                revision = catalog_revision(session)
            if self._held is None or self._held[0] != revision:
                self._held = revision, build_index(self._database, self._runner)
            return self._held
