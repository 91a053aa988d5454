"""Finding the media among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from haulsight.media import clips, images

Kind = Literal["frame", "clip"]

# The ending of the files that `scan --annotate` writes, which a later scan passes over.
ANNOTATED = ".annotated"


def kind_of(path: Path) -> Kind | None:
    """Content decides. Failing that the suffix does, so that a broken file gets its error."""
    if path.is_file():
        if images.is_image(path):
            return "frame"
        if clips.is_clip(path):
            return "clip"
    suffix = path.suffix.lower()
    return "frame" if suffix in images.SUFFIXES else "clip" if suffix in clips.SUFFIXES else None


def find_media(paths: Iterable[Path], with_clips: bool = True) -> list[Path]:
    """Named files as they are, and folders walked in order. Each file comes once."""
    found = (
        each for path in paths for each in (_walk(path, with_clips) if path.is_dir() else [path])
    )
    return list(dict.fromkeys(found))


def _walk(folder: Path, with_clips: bool) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if _wanted(path, with_clips):
                yield path
    # Passed on, so that the reader reports them by name and they are not silently missed.
    yield from (Path(error.filename) for error in unreadable)


def _wanted(path: Path, with_clips: bool) -> bool:
    special = path.exists() and not path.is_file()
    if special or path.name.startswith(".") or path.stem.endswith(ANNOTATED):
        return False
    suffix = path.suffix.lower()
    if suffix in images.SUFFIXES or suffix in clips.SUFFIXES:
        return with_clips or suffix in images.SUFFIXES
    return kind_of(path) is not None if with_clips else images.is_image(path)
