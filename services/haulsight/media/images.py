"""The one image decoder: any supported file to upright 8-bit RGB."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from haulsight.errors import BadInputError, TooLargeError
from haulsight.media.opening import open_input
from haulsight.media.pixels import Pixels

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF")
SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .webp .tif .tiff .bmp .gif .avif .heic .heif".split()  # noqa: SIM905
)
# Above a 64-megapixel camera, and low enough that two at once decode within 2 GB.
MAX_PIXELS = 70_000_000
# Artwork with a see-through background goes on dark grey if its ink is lighter than this.
LIGHT_INK = 200

_DECODER_ERRORS = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    struct.error,
)

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS is stricter, and its error gives the size


def is_image(path: Path) -> bool:
    try:
        with Image.open(path, formats=FORMATS):
            return True
    except _DECODER_ERRORS:
        return False


def read_image(path: Path) -> Pixels:
    with open_input(path) as file:
        return decode_image(file, str(path))


def decode_image(file: BinaryIO, name: str) -> Pixels:
    with _opened(file, name) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return to_rgb(image)


def inspect_image(file: BinaryIO, name: str) -> datetime | None:
    """Check as cheaply as possible that the whole image decodes, and return its EXIF time."""
    with _opened(file, name) as image:
        image.draft("L", (1, 1))
        image.load()
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    day, _, clock = str(tags.get(ExifTags.Base.DateTimeOriginal, "")).strip(" \0").partition(" ")
    fraction, offset = (
        str(tags.get(tag, "")).strip(" \0:")
        for tag in (ExifTags.Base.SubsecTimeOriginal, ExifTags.Base.OffsetTimeOriginal)
    )
    try:
        return datetime.fromisoformat(f"{day.replace(':', '-')}T{clock}.{fraction or 0}{offset}")
    except ValueError:
        return None


def encode_png(pixels: Pixels) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


def encode_jpeg(pixels: Pixels, quality: int = 90) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


@contextmanager
def _opened(file: BinaryIO, name: str) -> Iterator[Image.Image]:
    if not file.seek(0, io.SEEK_END):
        raise BadInputError(f"{name}: the file is empty")
    file.seek(0)
    try:
        image = Image.open(file, formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise TooLargeError(
                f"{name}: {image.width}x{image.height} is over the limit of {MAX_PIXELS:,} pixels"
            )
        yield image
    except UnidentifiedImageError as error:
        raise BadInputError(
            f"{name}: not an image of a known format ({', '.join(FORMATS)})"
        ) from error
    except _DECODER_ERRORS as error:
        raise BadInputError(f"{name}: the image is damaged or cut off ({error})") from error


def to_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Cameras often fill only 10 to 14 of their 16 bits.
        values = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        values *= 255 / (values.max() or 1)
        image = Image.fromarray(values.round().astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        solid = np.asarray(image.getchannel("A")) > 127
        ink = np.asarray(image.convert("L"))[solid]
        # A quarter is enough: white lettering often stands beside a coloured emblem. White that
        # fills most of the picture is a backing plate, not ink.
        light = ink.size and np.mean(ink > LIGHT_INK) > 0.25 and solid.mean() < 0.7
        backdrop = Image.new("RGBA", image.size, "#303030" if light else "white")
        image = Image.alpha_composite(backdrop, image)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
