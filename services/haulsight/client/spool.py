"""Recordings waiting on disk for the gateway."""

import logging
import shutil
from datetime import UTC, datetime
from pathlib import Path

from haulsight.client.gateway import Gateway
from haulsight.errors import BadInputError

log = logging.getLogger(__name__)

# Recording pauses rather than fill the disk. What is already spooled is never dropped.
LEAST_FREE_BYTES = 500_000_000
_TIME_FORMAT = "%Y%m%dT%H%M%S.%fZ"


class Spool:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Matroska is readable as far as it was written, so a recording cut by a crash still counts.
        for partial in folder.glob("*.partial"):
            self.finish(partial)

    def has_room(self) -> bool:
        return shutil.disk_usage(self._folder).free > LEAST_FREE_BYTES

    def begin(self, started: datetime) -> Path:
        """Where to record. The name carries the time."""
        return self._folder / f"{started.astimezone(UTC):{_TIME_FORMAT}}.partial"

    def finish(self, partial: Path) -> None:
        if partial.exists():
            partial.replace(partial.with_suffix(".mkv"))

    def send_oldest(self, gateway: Gateway, camera: str | None) -> bool:
        """False if there was nothing to send."""
        path = min(self._folder.glob("*.mkv"), default=None)
        if path is None:
            return False
        try:
            started = datetime.strptime(path.stem, _TIME_FORMAT).replace(tzinfo=UTC)
            receipt = gateway.send(path, camera, started)
        except (BadInputError, ValueError) as error:
            log.warning("set aside: %s", error)
            path.replace(path.with_suffix(".refused"))
        else:
            log.info("sent", extra={"file": path.name, "job_id": receipt.job_id})
            path.unlink()
        return True
