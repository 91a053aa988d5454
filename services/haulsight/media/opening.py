"""Opening a user's file, and telling it from others."""

import hashlib
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from haulsight.errors import BadInputError


def open_input(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error


def sha256_of(file: BinaryIO) -> str:
    file.seek(0)
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()
