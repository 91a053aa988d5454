"""The demo's scene and catalog. Both fleets are invented."""

from pathlib import Path

from haulsight.catalog.class_lists import write_classes
from haulsight.catalog.classes import make_class
from haulsight.catalog.folder import gallery_folder
from haulsight.demo.drawing import draw_emblem, draw_lettering, draw_road, draw_truck, place_truck

BY_NAME = make_class("Quillbrook Creamery", naics="311511", role="shipper")
BY_EMBLEM = make_class("Solvane Orchards", naics="111331", role="shipper")


def write_demo(folder: Path) -> tuple[Path, Path]:
    """Write the frame and the catalog folder, and return their paths."""
    frame, catalog = folder / "road.jpg", folder / "catalog"
    gallery = gallery_folder(catalog, BY_EMBLEM.name)
    gallery.mkdir(parents=True, exist_ok=True)
    draw_emblem().save(gallery / "emblem.png")
    write_classes(catalog / "classes.csv", [BY_NAME, BY_EMBLEM])
    road = draw_road(1920, 800)
    place_truck(road, draw_truck(draw_lettering("QUILLBROOK\nCreamery")), 50, 640, 850)
    place_truck(road, draw_truck(draw_emblem(), cab="#1b5e20"), 1020, 660, 850)
    road.save(frame, quality=92)
    return frame, catalog
