"""Finding the media among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from haulsight.media import images

# The ending of the pictures that `scan --annotate` writes, which a later scan passes over.
ANNOTATED = ".annotated"


def find_media(paths: Iterable[Path]) -> list[Path]:
    """Named files as they are, and folders walked in order. Each file comes once."""
    found = (each for path in paths for each in (_walk(path) if path.is_dir() else [path]))
    return list(dict.fromkeys(found))


def _walk(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if (
                not path.name.startswith(".")
                and not path.stem.endswith(ANNOTATED)
                and _wanted(path)
            ):
                yield path
    # Passed on, so that the reader reports them by name and they are not silently missed.
    yield from (Path(error.filename) for error in unreadable)


def _wanted(path: Path) -> bool:
    """Content decides, but a file that only claims to be media is kept, to get its error."""
    if path.exists() and not path.is_file():
        return False
    return path.suffix.lower() in images.SUFFIXES or images.is_image(path)
