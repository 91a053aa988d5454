"""A week of generated traffic, sent through the real pipeline. Every fleet in it is invented."""

import io
import random
from datetime import timedelta
from functools import cache

import numpy as np
from PIL import Image

from haulsight.catalog.classes import make_class
from haulsight.catalog.folder import Catalog
from haulsight.demo.drawing import draw_emblem, draw_lettering, draw_road, draw_truck, place_truck
from haulsight.demo.scene import BY_NAME
from haulsight.media.images import encode_jpeg
from haulsight.store.site import Site
from haulsight.store.tables import now
from haulsight.store.transfer import import_catalog
from haulsight.store.uploads import Upload, accept

FRAMES, DAYS = 240, 7
CAMERAS = ("generated-north", "generated-south")
CLASSES = [
    BY_NAME,
    make_class("Harrowgate Mills", naics="311211", role="shipper"),
    make_class("Tarnwick Furniture", naics="337122", role="shipper"),
    make_class("Ostrander Freight", naics="484121", role="carrier"),
]
# Each livery's share of the traffic. The last three are in no class, for discovery to find.
LIVERIES = {
    None: 6,
    "QUILLBROOK": 5,
    "Harrowgate": 3,
    "TARNWICK": 2,
    "Ostrander": 4,
    "VELMORA": 4,
    "Brindlecote": 2,
    "emblem": 2,
}
CABS = ("#b3261e", "#1b5e20", "#123c8c", "#d8d8d4")
# Hours of the day, each as often as it is busy.
HOURS = (*range(24), *range(5, 20), *range(7, 17))


def generate_traffic(site: Site) -> None:
    catalog = Catalog(CLASSES, [])
    import_catalog(site.database, "demo", "the demo", catalog, [], replace=True, dry_run=False)
    chance, roads = random.Random(0), [draw_road(960, 480, seed) for seed in range(len(CAMERAS))]
    start = (now() - timedelta(days=DAYS)).replace(hour=0, minute=0)
    for number in range(FRAMES):
        camera = chance.randrange(len(CAMERAS))
        (livery,) = chance.choices(list(LIVERIES), list(LIVERIES.values()))
        frame, truck = roads[camera].copy(), _truck(livery, chance.choice(CABS))
        place_truck(
            frame,
            truck,
            chance.randint(40, 160),
            chance.randint(390, 420),
            chance.randint(660, 760),
        )
        time = start + timedelta(
            days=chance.randrange(DAYS), hours=chance.choice(HOURS) + chance.random()
        )
        content = io.BytesIO(encode_jpeg(np.asarray(frame)))
        accept(
            site,
            Upload("frame", content, f"generated-{number}.jpg", CAMERAS[camera], time, None, None),
        )


@cache
def _truck(livery: str | None, cab: str) -> Image.Image:
    mark = draw_emblem() if livery == "emblem" else draw_lettering(livery) if livery else None
    return draw_truck(mark, cab).reduce(2)
