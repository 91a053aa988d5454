"""Writing frames as an H.264 video, each at its own time."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from haulsight.media.pixels import Pixels

TICK = Fraction(1, 1000)


def write_video(path: Path, frames: Iterable[tuple[float, Pixels]]) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", options={"preset": "veryfast"})
        stream.time_base = stream.codec_context.time_base = TICK
        last = -1
        for time, pixels in frames:
            height, width = (side & ~1 for side in pixels.shape[:2])  # 4:2:0 needs even sides
            if last < 0:
                stream.width, stream.height = width, height
            frame = av.VideoFrame.from_ndarray(pixels[:height, :width].copy(), "rgb24")
            frame.pts = last = max(last + 1, round(time / TICK))
            frame.time_base = TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
