"""Reading a column of upright characters by cutting each one out and laying them in a row."""

from dataclasses import replace

import cv2
import numpy as np

from haulsight.inference.runner import Runner
from haulsight.media.pixels import Pixels, scale
from haulsight.vision.boxes import Box
from haulsight.vision.text.reading import Line, corners_of, read_lines

# Characters are sought at about this height, and laid out at it.
HEIGHT = 36
FEWEST, MOST = 10, 16
# The shares of its sides that the frame around a check digit takes.
FRAME_X, FRAME_Y = 0.2, 0.1


def read_column(runner: Runner, picture: Pixels, area: Box, piece: Box, pitch: float) -> list[Line]:
    """Each reading of the column in `area` that runs through `piece`, as light or dark paint,
    and with its last character bare or in a frame."""
    factor = HEIGHT / pitch
    grey = scale(area.crop(picture), factor).min(2)
    start = piece.shift(-area.x1, -area.y1).scale(factor)
    lines = []
    for operation in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT):
        ink = np.asarray(
            cv2.morphologyEx(grey, operation, np.ones((HEIGHT // 2,) * 2, np.uint8)), np.uint8
        )
        boxes = _characters(ink, start)
        if len(boxes) >= FEWEST:
            last = boxes[-1]
            inside = last.grow(-FRAME_X * last.width - 1, -FRAME_Y * last.height - 1)
            place = Box.around(boxes).scale(1 / factor).shift(area.x1, area.y1)
            for row in (_row(ink, [*boxes[:-1], each]) for each in (inside, last) if each.area):
                (line,) = read_lines(runner, row, [corners_of(Box.of(row))])
                lines.append(replace(line, box=place))
    return lines


def _characters(ink: Pixels, start: Box) -> list[Box]:
    """Blobs of a character's size, followed from one to the next, since a lens bends columns."""
    level = cv2.threshold(start.crop(ink), 0, 255, cv2.THRESH_OTSU)[0]
    stats = cv2.connectedComponentsWithStats((ink > level).astype(np.uint8))[2][1:]
    blobs = [
        Box(x, y, x + width, y + height)
        for x, y, width, height, _ in stats.tolist()
        if 0.4 * HEIGHT < height < 1.6 * HEIGHT and width < 1.3 * height
    ]
    chain = [max(blobs, key=lambda blob: blob.clip(start).area)] if blobs else []
    for way in (-1, 1) if chain else ():
        while len(chain) < MOST:
            x, y = chain[-1].centre
            steps = {
                blob: way * (blob.centre[1] - y)
                for blob in blobs
                if abs(blob.centre[0] - x) < HEIGHT / 2
            }
            following = [blob for blob, step in steps.items() if 0.4 * HEIGHT < step < 2.6 * HEIGHT]
            if not following:
                break
            chain.append(min(following, key=steps.__getitem__))
        chain.reverse()
    return chain[::-1]


def _row(ink: Pixels, boxes: list[Box]) -> Pixels:
    cells = []
    for box in boxes:
        cell = scale(box.crop(ink), HEIGHT / box.height)[:HEIGHT].astype(np.float32)
        cells.append(np.pad(cell * 255 / max(1, cell.max()), ((6, HEIGHT + 6 - len(cell)), (3, 3))))
    return np.dstack([255 - np.hstack(cells).astype(np.uint8)] * 3)
