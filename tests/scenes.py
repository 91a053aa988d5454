"""Drawn frames for tests."""

import io
from functools import cache

import numpy as np

from haulsight.demo.drawing import draw_lettering, draw_road, draw_truck, place_truck


def truck_scene(livery=None):
    """One truck on a road, as a Pillow image. A string is painted as lettering."""
    road = draw_road(1280, 720)
    mark = draw_lettering(livery) if isinstance(livery, str) else livery
    place_truck(road, draw_truck(mark), 150, 600, 950)
    return road


def truck_frame(livery=None):
    return np.asarray(truck_scene(livery))


def encoded(image, kind="JPEG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@cache
def truck_jpeg(lettering=None):
    return encoded(truck_scene(lettering))
