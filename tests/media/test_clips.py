import io

import numpy as np
import pytest

from haulsight.errors import BadInputError
from haulsight.media.clips import open_clip
from haulsight.media.files import kind_of
from tests.clips import crossing, write_clip

FRAMES = crossing("QUILLBROOK", 0, 400, 10)


def read(path):
    with open_clip(io.BytesIO(path.read_bytes()), path.name) as clip:
        return list(clip.frames()), clip.summary()


def assert_like(frame, pixels):
    assert np.abs(frame.pixels().astype(int) - pixels).mean() < 6


@pytest.mark.parametrize(
    ("name", "codec", "container"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mp4", "libx264", {"movflags": "faststart"}),
        ("a.mp4", "libx264", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mov", "libx265", {}),
        ("a.mkv", "libx265", {}),
        ("a.avi", "mpeg4", {}),
        ("a.avi", "mjpeg", {}),
        ("a.avi", "libx264", {}),
        ("a.ts", "libx264", {}),
    ],
)
def test_formats_are_told_by_content(tmp_path, name, codec, container):
    options = {"bf": "2"} if codec != "mjpeg" else {}
    path = write_clip(tmp_path / name, FRAMES, codec, options=options, **container).rename(
        tmp_path / "a.jpg"
    )
    frames, summary = read(path)
    assert kind_of(path) == "clip"
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 10, abs=0.01)
    assert (summary.width, summary.height, summary.warning) == (640, 360, None)
    assert_like(frames[25], FRAMES[25])


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.ts"])
def test_a_variable_rate_and_a_late_start(tmp_path, name):
    frames, summary = read(write_clip(tmp_path / name, FRAMES[:4], times=[500, 500.1, 502, 502.3]))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 2, 2.3], abs=0.01)
    assert summary.warning is None


def test_time_runs_on_where_two_recordings_are_joined(tmp_path):
    part = write_clip(tmp_path / "a.ts", FRAMES)
    part.write_bytes(part.read_bytes() * 2)
    assert read(part)[1].duration_s == pytest.approx(7.9, abs=0.2)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation(tmp_path, turns):
    stored = [np.rot90(pixels, -turns) for pixels in FRAMES[:2]]
    frames, _ = read(write_clip(tmp_path / "a.mp4", stored, rotation=90 * turns))
    assert_like(frames[0], FRAMES[0])


def test_interlaced_frames_are_not_combed(tmp_path):
    woven = FRAMES[0].copy()
    woven[1::2] = FRAMES[6][1::2]
    frames, _ = read(write_clip(tmp_path / "a.ts", [woven] * 2, options={"flags": "+ildct+ilme"}))
    assert np.abs(np.diff(frames[0].pixels().astype(int), axis=0)).mean() < 5


@pytest.mark.parametrize(
    ("name", "container"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})]
)
def test_a_cut_off_clip_gives_its_start_and_says_where_it_stopped(tmp_path, name, container):
    path = write_clip(tmp_path / name, FRAMES, **container)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 5])
    frames, summary = read(path)
    assert 5 < len(frames) < 25
    assert f"{name}: reading stopped at {frames[-1].time:.1f} s of the 4.0 s" in summary.warning


def test_damage_in_the_middle_is_passed_over_and_reported(tmp_path):
    content = bytearray(write_clip(tmp_path / "a.mp4", FRAMES).read_bytes())
    content[len(content) // 3 : len(content) // 2] = bytes(len(content) // 2 - len(content) // 3)
    (tmp_path / "a.mp4").write_bytes(content)
    frames, summary = read(tmp_path / "a.mp4")
    assert frames[-1].time == pytest.approx(3.9)
    assert "damaged at" in summary.warning


def test_a_clip_with_no_readable_frame_is_an_error(tmp_path):
    path = write_clip(tmp_path / "a.mp4", FRAMES)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(BadInputError, match=r"a\.mp4: cut off"):
        read(path)


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{other}\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_clip_cannot_name_another_file(tmp_path, monkeypatch, script):
    monkeypatch.chdir(tmp_path)
    other = write_clip(tmp_path / "other.ts", FRAMES[:3])
    (tmp_path / "a.m3u8").write_text(script.format(other=other))
    with (
        (tmp_path / "a.m3u8").open("rb") as file,
        pytest.raises(BadInputError, match="not a clip of a known format"),
        open_clip(file, "a.m3u8"),
    ):
        pass
