import contextlib
import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from haulsight.errors import BadInputError, TooLargeError
from haulsight.media.files import find_media
from haulsight.media.images import decode_image, read_image
from tests.scenes import encoded

UPRIGHT = np.full((64, 96, 3), 255, np.uint8)
UPRIGHT[:32, :48] = 200, 30, 30
UPRIGHT[32:, :48] = 0


def decoded(content):
    return decode_image(io.BytesIO(content), "photo.dat")


def assert_upright(pixels):
    assert pixels.shape == UPRIGHT.shape
    assert np.abs(pixels.astype(int) - UPRIGHT).mean() < 6


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF"])
def test_formats_are_told_by_content(kind):
    assert_upright(decoded(encoded(Image.fromarray(UPRIGHT), kind)))


def test_heic():
    buffer = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(UPRIGHT)).save(buffer, quality=90)
    assert_upright(decoded(buffer.getvalue()))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP", "PNG"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, UPRIGHT[:, ::-1]),
        (3, UPRIGHT[::-1, ::-1]),
        (4, UPRIGHT[::-1]),
        (5, UPRIGHT.swapaxes(0, 1)),
        (6, np.rot90(UPRIGHT)),
        (7, UPRIGHT[::-1, ::-1].swapaxes(0, 1)),
        (8, np.rot90(UPRIGHT, -1)),
    ],
)
def test_exif_orientation(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_upright(decoded(encoded(Image.fromarray(stored), kind, exif=exif)))


def test_cmyk():
    assert_upright(decoded(encoded(Image.fromarray(UPRIGHT).convert("CMYK"), "JPEG")))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("peak", [4095, 65535])
def test_sixteen_bit_grey_keeps_its_tones(kind, peak):
    ramp = np.linspace(0, peak, 256).astype(np.uint16)[None]
    pixels = decoded(encoded(Image.fromarray(ramp), kind))
    assert np.abs(pixels[0, :, 0] - np.arange(256)).max() <= 1


@pytest.mark.parametrize("ink", [0, 255])
def test_transparent_artwork_stays_visible(ink):
    artwork = np.full((20, 20, 4), ink, np.uint8)
    artwork[..., 3] = 0
    artwork[5:15, 5:15, 3] = 255
    pixels = decoded(encoded(Image.fromarray(artwork), "PNG")).astype(int)
    assert abs(pixels[10, 10, 0] - pixels[0, 0, 0]) > 200


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"name,aliases\n", "not an image"),
        (encoded(Image.effect_noise((200, 200), 60), "JPEG")[:4000], "cut off"),
        (encoded(Image.effect_noise((200, 200), 60), "PNG")[:4000], "cut off"),
    ],
    ids=["empty", "text", "jpeg", "png"],
)
def test_bad_files_are_named_with_their_cause(content, cause):
    with pytest.raises(BadInputError, match=f"photo.dat: .*{cause}"):
        decoded(content)


def test_oversized_image_is_refused_from_its_header():
    content = bytearray(encoded(Image.new("L", (1, 1)), "PNG"))
    content[16:24] = struct.pack(">II", 60_000, 60_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(TooLargeError, match="60000x60000"):
        decoded(bytes(content))


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF"]), st.data())
def test_a_damaged_file_decodes_or_is_refused(kind, data):
    content = bytearray(encoded(Image.fromarray(UPRIGHT), kind))
    for _ in range(3):
        content[data.draw(st.integers(0, min(150, len(content) - 1)))] = data.draw(
            st.integers(0, 255)
        )
    with contextlib.suppress(BadInputError):
        assert decoded(bytes(content)).shape[2] == 3


def test_missing_file(tmp_path):
    with pytest.raises(BadInputError, match=r"gone\.jpg: No such file"):
        read_image(tmp_path / "gone.jpg")


def test_folders_yield_images_and_broken_images_but_not_other_files(tmp_path):
    picture = encoded(Image.fromarray(UPRIGHT), "PNG")
    (tmp_path / "cam").mkdir()
    for name in ["cam/a.PNG", "no-suffix", "._a.png", "a.png.annotated.jpg"]:
        (tmp_path / name).write_bytes(picture)
    for name in ["broken.jpg", "notes.txt", "Thumbs.db"]:
        (tmp_path / name).write_text("text")
    found = find_media([tmp_path, tmp_path / "cam"])
    assert [path.name for path in found] == ["broken.jpg", "no-suffix", "a.PNG"]
