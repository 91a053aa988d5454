"""The media seam, and its side for a folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO, Protocol
from uuid import uuid4

from haulsight.errors import NotFoundError, UnavailableError

UPLOAD = "upload"
EVIDENCE = "evidence.zip"
OBJECTS = (UPLOAD, EVIDENCE)


class Media(Protocol):
    """Each job has at most two objects, UPLOAD and EVIDENCE. Faults raise UnavailableError."""

    def put(self, job_id: str, name: str, content: BinaryIO) -> None:
        """Returns once the whole content is durable."""

    def open(self, job_id: str, name: str) -> AbstractContextManager[BinaryIO]:
        """A seekable file, or NotFoundError."""

    def read(self, job_id: str, name: str, start: int, size: int) -> bytes:
        """A part, at a cost that does not depend on the whole, or NotFoundError."""

    def delete(self, job_id: str, names: Sequence[str] = OBJECTS) -> None: ...

    def check(self) -> None: ...

    def create(self) -> None:
        """Make the folder or bucket, if it is not there."""


def object_key(job_id: str, name: str) -> str:
    # Ids are random, so their first characters spread the jobs over 4,096 folders.
    return f"{job_id[:3]}/{job_id}.{name}"


class FolderMedia:
    def __init__(self, root: Path) -> None:
        self._root = root

    def create(self) -> None:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def put(self, job_id: str, name: str, content: BinaryIO) -> None:
        path = self._root / object_key(job_id, name)
        partial = path.with_name(f"{uuid4().hex}.partial")
        try:
            path.parent.mkdir(exist_ok=True)
            with partial.open("wb") as file:
                content.seek(0)
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
            _sync_folder(path.parent)
        except OSError as error:
            partial.unlink(missing_ok=True)
            raise _unwritable(error) from error

    @contextmanager
    def open(self, job_id: str, name: str) -> Iterator[BinaryIO]:
        path = self._root / object_key(job_id, name)
        if not path.exists():
            raise NotFoundError(f"The media folder has no {name} for job {job_id}")
        with path.open("rb") as file:
            yield file

    def read(self, job_id: str, name: str, start: int, size: int) -> bytes:
        with self.open(job_id, name) as file:
            file.seek(start)
            return file.read(size)

    def delete(self, job_id: str, names: Sequence[str] = OBJECTS) -> None:
        for name in names:
            (self._root / object_key(job_id, name)).unlink(missing_ok=True)

    def check(self) -> None:
        """By writing, since a full disk still calls itself writable."""
        try:
            with tempfile.TemporaryFile(dir=self._root, buffering=0) as probe:
                probe.write(b"x")
        except OSError as error:
            raise _unwritable(error) from error


def _unwritable(error: OSError) -> UnavailableError:
    return UnavailableError(f"The media folder cannot be written: {error.strerror}")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
