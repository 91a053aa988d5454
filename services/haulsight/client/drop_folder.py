"""Following a folder that a camera drops files into. The files are only ever read."""

import json
import logging
import os
import time
from collections import deque
from datetime import UTC, datetime
from pathlib import Path

from haulsight.client.gateway import Gateway
from haulsight.errors import BadInputError
from haulsight.media.clips import inspect_clip
from haulsight.media.files import find_media, kind_of
from haulsight.media.images import inspect_image, read_image
from haulsight.media.opening import open_input
from haulsight.media.pixels import Pixels, resize
from haulsight.vision.clips.motion import largest_mover, small_size

log = logging.getLogger(__name__)

# A file is complete once it has not changed for this long. Recorders write a clip in bursts, and
# one that was sent half-written would be counted again when whole.
SETTLE_S = {"frame": 1.0, "clip": 10.0}
# Looking through a large folder may take this share of the time.
LOOKING_SHARE = 0.2
REMEMBERED_GONE = 1000


class DropFolder:
    def __init__(self, folder: Path, ledger: Path) -> None:
        self._folder, self._ledger = folder, ledger
        self._done = set(ledger.read_text("ascii").splitlines()) if ledger.exists() else set()
        self._first_seen: dict[str, float] = {}
        self._ready: deque[tuple[Path, str]] = deque()
        self._last_sent: Pixels | None = None
        self._next_look = 0.0

    def send_oldest(self, gateway: Gateway, camera: str | None) -> bool:
        """False if there was nothing to send."""
        if not self._ready and (started := time.monotonic()) >= self._next_look:
            self._look()
            self._next_look = started + (time.monotonic() - started) / LOOKING_SHARE
        if not self._ready:
            return False
        path, stamp = self._ready[0]
        try:
            self._send(gateway, camera, path)
        except BadInputError as error:
            log.warning("passed over: %s", error)
        self._ready.popleft()
        self._done.add(stamp)
        with self._ledger.open("a", encoding="ascii") as ledger:
            ledger.write(f"{stamp}\n")
        return True

    def _look(self) -> None:
        found, still_there = [], set()
        for path in find_media([self._folder]):
            try:
                status = path.stat()
            except OSError:
                continue  # the camera has already cleared it away
            stamp = json.dumps([str(path), status.st_size, status.st_mtime_ns])
            if stamp in self._done:
                still_there.add(stamp)
            elif path.is_file():
                found.append((status.st_mtime_ns, path, stamp))
        if len(self._done) > 2 * len(still_there) + REMEMBERED_GONE:
            self._forget_all_but(still_there)
        now = time.monotonic()
        self._first_seen = {stamp: self._first_seen.get(stamp, now) for _, _, stamp in found}
        self._ready.extend(
            (path, stamp)
            for _, path, stamp in sorted(found)
            if now - self._first_seen[stamp] >= SETTLE_S[kind_of(path) or "frame"]
        )

    def _forget_all_but(self, stamps: set[str]) -> None:
        """If a forgotten file comes back, the gateway knows it by its hash."""
        partial = self._ledger.with_suffix(".partial")
        partial.write_text("".join(f"{stamp}\n" for stamp in stamps), "ascii")
        partial.replace(self._ledger)
        self._done = stamps

    def _send(self, gateway: Gateway, camera: str | None, path: Path) -> None:
        is_clip, grey = kind_of(path) == "clip", None
        with open_input(path) as file:
            own_time = (inspect_clip if is_clip else inspect_image)(file, str(path))
            modified = datetime.fromtimestamp(os.fstat(file.fileno()).st_mtime, UTC)
        if not is_clip:
            frame = read_image(path)
            grey = resize(frame, small_size(frame.shape[1], frame.shape[0])).mean(2).astype("uint8")
            before = self._last_sent
            if (
                before is not None
                and before.shape == grey.shape
                and not largest_mover(before, grey)
            ):
                return
        # A backlog must not be dated by when the gateway came back.
        receipt = gateway.send(path, camera, None if own_time else modified)
        self._last_sent = grey
        log.info("sent", extra={"file": str(path), "job_id": receipt.job_id})
