"""Painting marks on trucks, and spoiling the picture as a roadside camera would."""

import random
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from haulsight.media.pixels import Pixels, resize
from haulsight.vision.boxes import Box
from training.marks.artwork import livery_colour
from training.marks.fittings import draw_fitting

Canvas = NDArray[Any]


@dataclass(frozen=True)
class Materials:
    trucks: list[tuple[Pixels, Box]]  # photos with no marks, each with its truck's box
    marks: list[Pixels]  # RGBA
    notices: list[Pixels]


@dataclass(frozen=True)
class Painted:
    pixels: Pixels
    boxes: list[Box]
    mask: Canvas  # how much of each pixel is a mark's paint


class Painter:
    def __init__(self, materials: Materials, size: tuple[int, int], seed: int) -> None:
        self._materials, self._size, self._random = materials, size, random.Random(seed)
        self._noise = np.random.default_rng(seed)
        self._whole = Box(0, 0, size[1], size[0])

    def scene(self, only: Pixels | None = None) -> Painted:
        """A truck or a cluttered place with a few marks, or with the one that is given."""
        choice, uniform = self._random.choice, self._random.uniform
        cluttered = uniform(0, 1) < 0.22
        canvas = self._clutter() if cluttered else self._truck()
        area = self._whole if cluttered else Box(*self._whole[:3], int(0.8 * self._whole.y2))
        if not cluttered and uniform(0, 1) < 0.45:
            area = self._panel(canvas)
        for _ in range(choice([0, 2, 3, 5, 7])):
            self._fit(canvas)
        mask, boxes = np.zeros(self._size, np.float32), list[Box]()
        for _ in range(choice([0, 0, 1, 2])):
            self._paint(canvas, mask.copy(), choice(self._materials.notices), area, 0.05, [])
        for number in range(1 if only is not None else choice([0, 1, 1, 2, 2, 3, 4])):
            mark = choice(self._materials.marks) if only is None else only
            size = np.exp(uniform(np.log(0.16), np.log(0.7)) if not number else uniform(-2.7, -1.2))
            place = area if not number or uniform(0, 1) < 0.5 else self._whole
            if box := self._paint(canvas, mask, mark, place, size, boxes):
                boxes.append(box)
        return Painted(self._spoil(canvas), boxes, mask)

    def _truck(self) -> Canvas:
        uniform = self._random.uniform
        photo, box = self._random.choice(self._materials.trucks)
        # Either the whole truck, or a close look at its cab or its wheels.
        reach = 0.3 if uniform(0, 1) < 0.4 else 0.03
        x1, x2 = (box.width * uniform(-0.12, reach) for _ in range(2))
        y1, y2 = (box.height * uniform(-0.15, reach / 3) for _ in range(2))
        view = Box.rounded((box.x1 + x1, box.y1 + y1, box.x2 - x2, box.y2 - y2))
        if uniform(0, 1) < 0.35:
            width, height = (side * uniform(0.25, 0.6) for side in (box.width, 1.4 * box.height))
            x, y = uniform(box.x1, box.x2 - width), uniform(box.y1, box.y2 - height)
            view = Box.rounded((x, y, x + width, y + height))
        pixels: Canvas = self._restyled(resize(view.crop(photo), self._size))
        if uniform(0, 1) < 0.5:
            pixels = pixels[..., self._noise.permutation(3)]
        if uniform(0, 1) < 0.25:
            pixels = pixels * (np.array(livery_colour(self._random), np.float32) / 400 + 1 / 3)
        return np.ascontiguousarray(pixels, np.float32)

    def _restyled(self, pixels: Pixels) -> Pixels:
        """There are few photos. Unless each looks new every time, the network learns them by
        heart and calls whatever it has not seen a mark."""
        uniform, (height, width) = self._random.uniform, pixels.shape[:2]
        flip, shear, climb = (
            self._random.choice([1, -1]),
            uniform(-0.15, 0.15),
            uniform(-0.25, 0.25),
        )
        turn = np.array([[flip, shear], [climb, 1]])
        centre = np.array([width, height]) / 2
        transform = np.column_stack([turn, centre - turn @ centre])
        turned = cv2.warpAffine(pixels, transform, (width, height), borderMode=cv2.BORDER_REFLECT)
        sharpness, contrast = self._random.choice([0, uniform(0, 2)]), uniform(0.9, 1.7)
        soft, lift = (
            cv2.blur(turned, (5, 5)),
            (1 - contrast) * turned[::8, ::8].mean() + uniform(0, 50),
        )
        turned = cv2.addWeighted(
            turned, contrast * (1 + sharpness), soft, -contrast * sharpness, lift
        )
        return np.asarray(255 - turned if uniform(0, 1) < 0.1 else turned)

    def _fit(self, canvas: Canvas) -> None:
        """Add a wheel, lamp, window or grille, or a soft-edged scrap of another photo."""
        uniform, scrap = self._random.uniform, self._scrap((64, 64))
        if uniform(0, 1) < 0.3:
            blob = cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 27, 255, -1)
            fitting = np.dstack([self._restyled(scrap.astype(np.uint8)), cv2.blur(blob, (7, 7))])
        else:
            fitting = draw_fitting(self._random, scrap)
        height = np.exp(uniform(np.log(10), np.log(85)))
        layer = self._turned(resize(fitting, (int(height), int(height * uniform(0.5, 1.6)))))
        top, left = (self._random.randrange(side - 8) for side in self._size)
        under = canvas[top : top + layer.shape[0], left : left + layer.shape[1]]
        layer = layer[: under.shape[0], : under.shape[1]]
        under += (layer[..., :3] - under) * (layer[..., 3:] / np.float32(255))

    def _clutter(self) -> Canvas:
        """Scraps of photos and plain shapes, which stand in for everything that is not a truck."""
        uniform = self._random.uniform
        canvas = self._scrap()
        for _ in range(self._random.randint(2, 14)):
            centre = self._noise.uniform(0, 1, 2) * self._size[::-1]
            spread = self._noise.uniform(10, 130, 2)
            corners = (centre + spread * self._noise.normal(size=(5, 2))).astype(np.int32)
            shape = np.zeros(self._size, np.uint8)
            if uniform(0, 1) < 0.5:
                cv2.fillConvexPoly(shape, cv2.convexHull(corners), 1)
            else:
                cv2.ellipse(shape, (centre.tolist(), (2 * spread).tolist(), uniform(0, 180)), 1, -1)
            plain = uniform(0, 1) < 0.7
            cv2.copyTo(self._coat() if plain else self._scrap(), shape, canvas)
        return canvas

    def _scrap(self, size: tuple[int, int] | None = None) -> Canvas:
        photo, _ = self._random.choice(self._materials.trucks)
        height, width = (
            int(side * self._random.uniform(0.08, 0.3 if size else 0.7)) for side in photo.shape[:2]
        )
        top = self._random.randrange(photo.shape[0] - height)
        left = self._random.randrange(photo.shape[1] - width)
        scrap = cv2.resize(photo[top : top + height, left : left + width], size or self._size[::-1])
        return np.ascontiguousarray(scrap[..., self._noise.permutation(3)], np.float32)

    def _coat(self) -> Canvas:
        white = self._random.random() < 0.4
        colour = (225, 225, 225) if white else livery_colour(self._random)
        corners = np.array(colour, np.float32) * self._noise.uniform(0.8, 1.1, (2, 3, 1))
        return cv2.resize(corners.astype(np.float32), self._size[::-1])

    def _panel(self, canvas: Canvas) -> Box:
        """Draw a body's side with stripes, windows, lamps and door bars, none of them a mark."""
        uniform, (height, width) = self._random.uniform, self._size
        x1, x2 = width * uniform(0, 0.3), width * uniform(0.6, 1)
        y1, y2 = height * uniform(0.03, 0.2), height * uniform(0.55, 0.8)
        coat = self._coat()
        for _ in range(self._random.choice([0, 0, 1, 2, 3])):
            y, rise = uniform(y1, y2), self._random.choice([0, uniform(-60, 60)])
            ends = (0, int(y)), (width, int(y + rise))
            cv2.line(coat, *ends, livery_colour(self._random), self._random.choice([2, 3, 6, 25]))
        for _ in range(self._random.choice([0, 1, 2, 5])):
            x, y, kind = int(uniform(x1, x2)), int(uniform(y1, y2)), uniform(0, 1)
            if kind < 0.4:
                pane = Box.rounded((x, y - 30, x + uniform(20, 80), y + uniform(-5, 25)))
                glass = pane.crop(self._scrap()) * uniform(0.1, 0.6)
                pane.crop(coat)[:] = glass
                cv2.rectangle(coat, pane[:2], pane[2:], (25, 25, 25), 2)
            elif kind < 0.7:
                cv2.line(coat, (x, 0), (x, height), (uniform(60, 190),) * 3, 1 + (kind < 0.5))
            else:
                for step in range(self._random.randint(1, 4)):
                    cv2.circle(coat, (x, y + 11 * step), 4, (220, uniform(20, 150), 20), -1)
        slant = uniform(-0.12, 0.12) * height
        corners = np.array([(x1, y1 - slant), (x2, y1 + slant), (x2, y2), (x1, y2)], np.int32)
        cv2.copyTo(coat, cv2.fillConvexPoly(np.zeros(self._size, np.uint8), corners, 1), canvas)
        return Box.rounded((x1, y1, x2, y2))

    def _paint(
        self, canvas: Canvas, mask: Canvas, mark: Pixels, area: Box, size: float, taken: list[Box]
    ) -> Box | None:
        """`size` is the mark's, as a share of the area's. None if there was no room for it."""
        uniform = self._random.uniform
        aspect = mark.shape[1] / mark.shape[0] * np.exp(uniform(-0.9, 0.4))
        width = min(0.95 * area.width, size * (area.area * aspect) ** 0.5)
        height = min(0.9 * area.height, width / aspect)
        if min(width, height) < 6:
            return None
        layer = self._turned(resize(mark, (int(height), int(width))))
        spots = [
            Box.of(layer).shift(
                int(uniform(area.x1 - 0.1 * width, area.x2 - 0.9 * width)),
                int(uniform(area.y1, area.y2 - height)),
            )
            for _ in range(6)
        ]
        free = [
            spot
            for spot in spots
            if spot.share_in(self._whole) > 0.7
            and not any(spot.grow(8, 8).clip(other).area for other in taken)
        ]
        if not free:
            return None
        spot = min(free, key=lambda each: each.crop(canvas)[::3, ::3].std((0, 1)).sum())
        box = spot.clip(self._whole)
        layer = box.shift(-spot.x1, -spot.y1).crop(layer)
        under: Canvas = box.crop(canvas)
        alpha, ink = layer[..., 3:] / np.float32(255), layer[..., :3].astype(np.float32)
        if (np.abs(ink - under).mean(2, keepdims=True) * alpha).sum() < 45 * alpha.sum():
            ink = 255 - ink if abs(under.mean() - 128) > 40 else ink * 0.2
        alpha = alpha * uniform(0.55, 1.3 if uniform(0, 1) < 0.3 else 3)
        alpha = alpha.clip(0, layer[..., 3:] / 255)
        under += (ink * uniform(0.75, 1) - under) * alpha
        box.crop(mask)[:] = alpha[..., 0]
        return box

    def _turned(self, layer: Pixels) -> Pixels:
        """In perspective, cut close."""
        height, width = layer.shape[:2]
        climb = self._random.gauss(0, 0.09) * min(width, 3 * height)
        taper = self._random.gauss(0, 0.06) * height
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        moved = corners + np.array([(0, 0), (0, climb + taper), (0, climb - taper), (0, 0)])
        moved -= moved.min(0)
        transform = cv2.getPerspectiveTransform(corners, moved.astype(np.float32))
        return np.asarray(cv2.warpPerspective(layer, transform, moved.max(0).astype(int).tolist()))

    def _spoil(self, canvas: Canvas) -> Pixels:
        """Ribs, dirt, glare, bad exposure, blur, noise and compression."""
        uniform, (height, width) = self._random.uniform, self._size

        def blotches(count: int) -> Canvas:
            field = self._noise.uniform(-1, 1, (count, count)).astype(np.float32)
            return cv2.resize(field, (width, height), interpolation=cv2.INTER_CUBIC)

        light = 1 + uniform(0, 0.25) * blotches(3) + uniform(0, 0.08) * blotches(24)
        if uniform(0, 1) < 0.3:
            ribs = np.sin(np.arange(max(width, height), dtype=np.float32) * uniform(0.4, 2))
            light *= 1 + uniform(0, 0.15) * self._random.choice([ribs[:width], ribs[:height, None]])
        gain = (uniform(0.6, 1.2) * self._noise.uniform(0.9, 1.1, 3)).astype(np.float32)
        glare = uniform(0, 25) + (uniform(0, 1) < 0.2) * 70 * blotches(4).clip(0)
        pixels = cv2.convertScaleAbs(canvas * light[..., None] * gain + glare[..., None])
        if uniform(0, 1) < 0.12:
            pixels = cv2.blur(pixels, (self._random.randint(2, 5), 1))
        detail = self._random.choice([1, 1, 1, uniform(0.25, 1)])
        small = resize(np.asarray(pixels), (int(height * detail), int(width * detail)))
        grain = self._noise.integers(0, self._random.randint(1, 14), small.shape, np.uint8)
        quality = [cv2.IMWRITE_JPEG_QUALITY, self._random.randint(35, 95)]
        packed = cv2.imencode(".jpg", cv2.add(small, grain), quality)[1]
        return resize(np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR)), self._size)
