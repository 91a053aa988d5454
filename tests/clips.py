"""Drawn clips for tests."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
from PIL import ImageDraw

from haulsight.demo.drawing import draw_lettering, draw_road, draw_truck, place_truck

WIDTH, HEIGHT, RATE = 640, 360, 10


@cache
def _road():
    return draw_road(WIDTH, HEIGHT)


@cache
def _truck(lettering, length):
    truck = draw_truck(lettering and draw_lettering(lettering))
    return truck.resize((length, length * truck.height // truck.width))


def road_with(*trucks, length=380, ground=310, caption=None, wall=None):
    """Each truck is its lettering and the place of its rear. `wall` hides a span of the road."""
    road = _road().copy()
    for lettering, left in trucks:
        place_truck(road, _truck(lettering, length), round(left), ground, length)
    draw = ImageDraw.Draw(road)
    if wall:
        draw.rectangle((wall[0], 0, wall[1], HEIGHT), fill="#5a5148")
    if caption:
        draw.text((200, 205), caption, "yellow", font_size=26, stroke_width=2, stroke_fill="black")
    return np.asarray(road)


def crossing(lettering, start=-400, stop=680, step=40, **options):
    return [road_with((lettering, left), **options) for left in range(start, stop, step)]


def write_clip(path, frames, codec="libx264", times=None, rotation=0, options=None, **container):
    """`times` are in seconds. Without them the frames come at RATE a second."""
    with av.open(str(path), "w", options=container) as file:
        quick = {"preset": "ultrafast", "g": "10", "x265-params": "log-level=none"}
        stream = file.add_stream(
            codec, RATE, options=(quick if codec.startswith("libx") else {}) | (options or {})
        )
        stream.height, stream.width = frames[0].shape[:2]
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.bit_rate = 2_000_000
        if rotation:
            stream.set_display_rotation(rotation)
        for number, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
            frame.pts = round(times[number] * RATE) if times else number
            frame.time_base = Fraction(1, RATE)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path
