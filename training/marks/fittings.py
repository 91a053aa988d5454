"""Drawn parts of vehicles, seen close: the things that a finder most readily takes for marks."""

import random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Canvas = NDArray[Any]

SIDE = 96


def draw_fitting(chance: random.Random, scrap: Canvas) -> Canvas:
    """RGBA. `scrap` is a piece of a photo, which stands in for reflections and interiors."""
    glints = cv2.resize(scrap, (SIDE, SIDE))
    glints = (glints - glints.mean()) * min(4, 50 / (glints.std() + 1))
    draw = chance.choice([_wheel, _wheel, _lamp, _lamp, _window, _window, _grille, _handle])
    colours, shape = draw(chance, glints)
    colours = colours + glints.mean(2, keepdims=True) * chance.uniform(0.1, 0.4)
    return np.dstack([colours.clip(0, 255).astype(np.uint8), shape])


def _wheel(chance: random.Random, _: Canvas) -> tuple[Canvas, Canvas]:
    centre, metal = (SIDE // 2, SIDE // 2), (chance.uniform(90, 235),) * 3
    colours, rim = (
        np.full((SIDE, SIDE, 3), chance.uniform(10, 50), np.float32),
        chance.randint(22, 34),
    )
    cv2.circle(colours, centre, rim, metal, -1)
    cv2.circle(colours, centre, rim - 4, (chance.uniform(40, 140),) * 3, 1)
    for reach, size in ((0.68, chance.randint(2, 5)), (0.36, 1)):
        for angle in np.linspace(0, 2 * np.pi, chance.randint(6, 15))[1:]:
            x, y = SIDE / 2 + reach * rim * np.array([np.cos(angle), np.sin(angle)])
            cv2.circle(colours, (round(x), round(y)), size, (30, 30, 30), -1)
    cv2.circle(colours, centre, chance.randint(3, 9), (chance.uniform(20, 200),) * 3, -1)
    return colours, cv2.circle(np.zeros((SIDE, SIDE), np.uint8), centre, 47, 255, -1)


def _lamp(chance: random.Random, glints: Canvas) -> tuple[Canvas, Canvas]:
    lenses = [(200, 205, 215), (200, 205, 215), (190, 25, 30), (240, 140, 30), (70, 70, 75)]
    colours = glints * chance.uniform(0.2, 1) + np.array(chance.choice(lenses), np.float32)
    for _ in range(chance.randint(1, 3)):
        x, y = chance.randint(15, 80), chance.randint(15, 80)
        if chance.random() < 0.5:
            cv2.circle(
                colours,
                (x, y),
                chance.randint(8, 22),
                chance.choice(lenses),
                chance.choice([-1, 3]),
            )
        else:
            cv2.rectangle(colours, (0, y), (SIDE, y + 20), chance.choice(lenses), -1)
    return _framed(chance, colours, chance.choice([4, 30]))


def _window(chance: random.Random, glints: Canvas) -> tuple[Canvas, Canvas]:
    tint = np.array([0.85, 1, 1.1], np.float32) * chance.uniform(20, 130)
    return _framed(chance, glints * chance.uniform(0.3, 1.2) + tint, 25)


def _grille(chance: random.Random, _: Canvas) -> tuple[Canvas, Canvas]:
    colours, pitch = np.full((SIDE, SIDE, 3), 25, np.float32), chance.randint(6, 26)
    colours[np.arange(SIDE) % pitch < pitch * chance.uniform(0.2, 0.6)] = chance.uniform(80, 240)
    return _framed(chance, np.rot90(colours, chance.random() < 0.25).copy(), 12)


def _handle(chance: random.Random, glints: Canvas) -> tuple[Canvas, Canvas]:
    colours, shape = _framed(chance, glints * 0.3 + chance.choice([30, 30, 200]), 8)
    shape[: SIDE // 3] = shape[-SIDE // 3 :] = 0
    turns = chance.randint(0, 1)
    return np.rot90(colours, turns), np.rot90(shape, turns)


def _framed(chance: random.Random, colours: Canvas, skew: float) -> tuple[Canvas, Canvas]:
    square = np.array([(4, 4), (92, 4), (92, 92), (4, 92)])
    inward = np.sign(SIDE / 2 - square) * [[chance.uniform(0, skew) for _ in "xy"] for _ in square]
    corners = (square + inward).astype(np.int32)
    shape = cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.uint8), corners, 255)
    shape = cv2.medianBlur(shape, chance.choice([5, 21]))
    edge = cv2.erode(shape, np.ones((chance.choice([3, 5, 9]),) * 2, np.uint8)) == 0
    colours[edge] = chance.choice([20, 20, 190])
    return colours, shape
