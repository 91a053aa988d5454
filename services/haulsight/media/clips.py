"""The one clip decoder: a stream of frames, each at its own timestamp, in constant memory."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from haulsight.errors import BadInputError, TooLargeError
from haulsight.media.opening import open_input
from haulsight.media.pixels import Pixels, resize

SUFFIXES = frozenset(
    ".mp4 .m4v .mov .mkv .webm .avi .ts .mts .m2ts .mpg .mpeg .flv .asf .wmv .3gp".split()  # noqa: SIM905
)
MAX_PIXELS = 36_000_000  # 8K
MAX_SECONDS = 24 * 3600
# A clip is fast if its first frames come at this rate.
FAST_RATE, RATE_FRAMES = 23, 12
# A clock that goes back further than this has been reset, as where two recordings are joined.
CLOCK_RESET_S = 1.0
# No camera pauses this long within one file, so a larger leap is a broken timestamp.
LONGEST_PAUSE_S = 6 * 3600
ASSUMED_STEP_S = 0.04

# Only self-contained formats: playlists and scripts (HLS, DASH, concat) name other files.
_SEALED = {"format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf", "protocol_whitelist": "none"}
_FORMAT_NAMES = "MP4, MOV, MKV, WebM, AVI, MPEG-TS, MPEG-PS, FLV, ASF"

_scalers = threading.local()


@dataclass(frozen=True, eq=False)
class Frame:
    """Pixels are converted only on request, since most of a clip's frames are never looked at."""

    time: float  # seconds since the clip's first frame
    width: int  # upright, in square pixels
    height: int
    _decoded: av.VideoFrame
    _quarter_turns: int

    @classmethod
    def of(cls, decoded: av.VideoFrame, time: float, pixel_aspect: float = 1) -> "Frame":
        turns = round(decoded.rotation / 90) % 4
        size = round(decoded.width * pixel_aspect), decoded.height
        width, height = size[::-1] if turns % 2 else size
        return cls(time, width, height, decoded, turns)

    def pixels(self, size: tuple[int, int] | None = None) -> Pixels:
        """RGB at full size, or stretched to (height, width)."""
        size = size or (self.height, self.width)
        if not self._decoded.interlaced_frame:
            return self._converted("rgb24", size)
        # The two fields were shot apart, so anything that moves is combed. One of them is sharp.
        whole = self._scaled("rgb24", self._decoded.height, self._decoded.width)
        return resize(np.ascontiguousarray(np.rot90(whole[::2], self._quarter_turns)), size)

    def grey(self, size: tuple[int, int]) -> Pixels:
        return self._converted("gray", size)

    def _converted(self, layout: str, size: tuple[int, int]) -> Pixels:
        height, width = size[::-1] if self._quarter_turns % 2 else size
        return np.ascontiguousarray(
            np.rot90(self._scaled(layout, height, width), self._quarter_turns)
        )

    def _scaled(self, layout: str, height: int, width: int) -> Pixels:
        # Setting a scaler up costs more than using it, and one cannot be shared between threads.
        scaler = vars(_scalers).setdefault(layout, VideoReformatter())
        scaled = scaler.reformat(
            self._decoded, width, height, layout, interpolation="AREA", threads=1
        )
        return np.asarray(scaled.to_ndarray())


@dataclass(frozen=True)
class Summary:
    """What a file turned out to hold."""

    width: int
    height: int
    duration_s: float | None = None
    warning: str | None = None


class Clip:
    def __init__(
        self, container: InputContainer, file: BinaryIO, size: int, name: str, threads: int
    ) -> None:
        self._container, self._file, self._size, self._name = container, file, size, name
        stream = container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            raise BadInputError(f"{name}: it has no video that can be decoded")
        if stream.width * stream.height > MAX_PIXELS:
            raise TooLargeError(
                f"{name}: {stream.width}x{stream.height} is over the limit of {MAX_PIXELS:,} pixels"
            )
        stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        stream.thread_type, stream.thread_count = "AUTO", threads
        self._stream, self._format = stream, container.format.name
        # In H.265 a skipped frame may still be referred to, and AVI's times go by count.
        self._can_skip = stream.codec_context.name == "h264" and self._format != "avi"
        self._declared_s = self._declared_seconds()
        self._damaged_at: float | None = None
        self._last: Frame | None = None

    @property
    def recorded_at(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self._container.metadata.get("creation_time", ""))
        except ValueError:
            return None

    def summary(self) -> Summary:
        """Once `frames` has run to its end."""
        assert self._last
        read, declared, warning = self._last.time, self._declared_s, None
        if declared - read > max(1.5, 0.05 * declared):
            warning = f"reading stopped at {read:.1f} s of the {declared:.1f} s that it declares"
        elif self._damaged_at is not None:
            warning = f"damaged at {self._damaged_at:.1f} s, and read as far as {read:.1f} s"
        return Summary(
            self._last.width,
            self._last.height,
            round(read, 2),
            warning and f"{self._name}: {warning}",
        )

    def frames(
        self, report: Callable[[float], None] | None = None, sparse: bool = False
    ) -> Iterator[Frame]:
        """`report` hears the share read. It goes by bytes, as a header's length may be false.
        With `sparse`, a fast clip's frames that no other depends on may not be decoded."""
        aspect = float(self._stream.sample_aspect_ratio or 1)
        aspect = aspect if 0.25 <= aspect <= 4 else 1
        origin, step, tick = 0.0, ASSUMED_STEP_S, float(self._stream.time_base or 0)
        for number, decoded in enumerate(self._decoded()):
            previous = self._last.time if self._last else -step
            # AVI has no display times, and FFmpeg's guesses at them come out of order.
            ticks = decoded.dts if self._format == "avi" else decoded.pts
            stamp = previous + step + origin if ticks is None else ticks * tick
            if not self._last and "matroska" in self._format:
                self._declared_s -= stamp  # it declares the time of its end, not its length
            if not self._last or not -CLOCK_RESET_S < stamp - origin - previous < LONGEST_PAUSE_S:
                origin = stamp - (previous + step)
            time = max(stamp - origin, previous)
            if time > MAX_SECONDS:
                raise TooLargeError(
                    f"{self._name}: longer than the limit of {MAX_SECONDS // 3600} hours"
                )
            step = min(time - previous, 1) or step
            if sparse and number == RATE_FRAMES and self._can_skip:
                fast = number >= FAST_RATE * time
                self._stream.codec_context.skip_frame = "NONREF" if fast else "DEFAULT"
            frame = Frame.of(decoded, time, aspect)
            # A stream may change its size part-way. Boxes stay in the first one.
            first = self._last or frame
            self._last = Frame(time, first.width, first.height, decoded, frame._quarter_turns)
            if report:
                report(min(0.99, self._file.tell() / self._size))
            yield self._last
        if self._last is None:
            raise BadInputError(
                f"{self._name}: the clip is damaged or empty: no frame can be decoded"
            )

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """A bad packet is skipped, since decoders recover at the next key frame."""
        try:
            for packet in self._container.demux(self._stream):
                if packet.size:
                    yield from self._decode(packet)
        except av.FFmpegError:
            self._note_damage()
        yield from self._decode(None)

    def _decode(self, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        try:
            frames = self._stream.decode(packet)
        except av.FFmpegError:
            self._note_damage()
            return []
        if (packet and packet.is_corrupt) or any(frame.is_corrupt for frame in frames):
            self._note_damage()
        return frames

    def _note_damage(self) -> None:
        # A recording cut from a live stream starts between key frames, which is not damage.
        if self._damaged_at is None and self._last:
            self._damaged_at = self._last.time

    def _declared_seconds(self) -> float:
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return (self._container.duration or 0) / av.time_base


@contextmanager
def open_clip(file: BinaryIO, name: str, threads: int = 1) -> Iterator[Clip]:
    size = file.seek(0, io.SEEK_END)
    if not size:
        raise BadInputError(f"{name}: the file is empty")
    file.seek(0)
    try:
        container = av.open(
            file, "r", container_options=_SEALED, io_open=_refuse, metadata_errors="replace"
        )
    except (av.FFmpegError, OSError) as error:
        raise BadInputError(
            f"{name}: cut off, damaged, or not a clip of a known format ({_FORMAT_NAMES})"
        ) from error
    with container:
        yield Clip(container, file, size, name, threads)


def is_clip(path: Path) -> bool:
    try:
        with open_input(path) as file, open_clip(file, ""):
            return True
    except BadInputError:
        return False


def inspect_clip(file: BinaryIO, name: str) -> datetime | None:
    """Check that a first frame decodes, and return the time that the container records."""
    with open_clip(file, name) as clip:
        next(clip.frames())
        return clip.recorded_at


def _refuse(*_: object) -> NoReturn:
    raise PermissionError("a clip may not refer to other files")
