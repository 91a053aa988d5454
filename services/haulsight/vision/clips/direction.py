"""Which way a vehicle went, as the camera sees it."""

import math

from haulsight.vision.clips.track import Track
from haulsight.vision.sightings import Direction

# Less than this, as a share of the frame or in growth, is a vehicle that stood still.
LEAST_MOVEMENT = 0.06


def direction_of(track: Track) -> Direction | None:
    """A vehicle that approaches grows, and its wheels move down the frame."""
    frame = track.frame
    boxes = [fix.box for fix in track.fixes]
    # A box that the frame cuts off at the top or bottom says nothing about size.
    whole = [box for box in boxes if box.y1 > 1 and box.y2 < frame.height - 1]
    growth = math.log(whole[-1].height / whole[0].height) if whole else 0
    nearer = growth + (boxes[-1].y2 - boxes[0].y2) / frame.height
    across = track.travel_over_ground / frame.width
    # One box can be a fifth too tall or short, so growth has to be plain to outweigh crossing.
    if abs(nearer) > max(0.15, 0.8 * abs(across)):
        return "toward" if nearer > 0 else "away"
    if abs(across) >= LEAST_MOVEMENT:
        return "right" if across > 0 else "left"
    return None
