"""A catalog on disk: classes.csv, and a folder of pictures for each class under gallery/."""

import logging
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

import numpy as np
from pydantic import ValidationError

from haulsight.catalog.class_lists import read_classes
from haulsight.catalog.classes import make_class, name_key
from haulsight.errors import BadInputError
from haulsight.freight.companies import LogoClass
from haulsight.inference.models import MARK_DESCRIBER
from haulsight.inference.runner import Floats, Runner
from haulsight.media.files import find_media
from haulsight.media.images import read_image
from haulsight.media.opening import open_input, sha256_of
from haulsight.settings import Settings
from haulsight.vision.index import Index
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.gallery import Gallery
from haulsight.vision.tuning import Tuning

STARTER = Path(__file__).with_name("starter")
TUNING_FILE = "trained.json"

log = logging.getLogger(__name__)

# What some file system forbids in a folder's name, or would drop from its ends.
_UNSAFE = re.compile(r'[%/\\:*?"<>|]|^\.|\.$')


@dataclass(frozen=True)
class Catalog:
    classes: list[LogoClass]
    pictures: list[tuple[str, Path]]  # each with its class's name
    tuning: Tuning | None = None


def gallery_folder(catalog: Path, name: str) -> Path:
    return catalog / "gallery" / _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)


def read_catalog(path: Path) -> Catalog:
    """`path` is a catalog folder, or a class list by itself."""
    if path.is_file():
        return Catalog(read_classes(path), [])
    entries = {entry.name.lower(): entry for entry in path.glob("*")}
    listing, gallery = (
        entries.get("classes.csv") or entries.get("classes.xlsx"),
        entries.get("gallery"),
    )
    if not listing and not gallery:
        raise BadInputError(
            f"{path}: not a catalog folder, since it has no classes.csv or gallery/"
        )
    folders = sorted(each for each in gallery.glob("[!.]*") if each.is_dir()) if gallery else []
    classes = read_classes(listing) if listing else [make_class(unquote(f.name)) for f in folders]
    # Windows drops the full stop from a folder called "Prime Inc."
    names = {name_key(each.name).rstrip("."): each.name for each in classes}
    names |= {name_key(each.name): each.name for each in classes}
    pictures = []
    for folder in folders:
        if name := names.get(name_key(unquote(folder.name))):
            pictures += [(name, picture) for picture in find_media([folder], with_clips=False)]
        else:
            log.warning("%s: skipped, since classes.csv has no class of that name", folder)
    return Catalog(classes, pictures, _read_tuning(path / TUNING_FILE))


def _read_tuning(path: Path) -> Tuning | None:
    try:
        tuning = Tuning.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError as error:
        raise BadInputError(f"{path}: not a file that `haulsight train` wrote") from error
    if tuning and not tuning.is_current:
        log.warning("%s: ignored, since it is for an earlier model. Run `haulsight train`.", path)
    return tuning


def index_catalog(catalog: Catalog, runner: Runner, settings: Settings) -> Index:
    """Descriptors are cached by each picture's content, so only new pictures cost time."""
    cache = settings.cache_dir / "descriptors" / MARK_DESCRIBER.tag
    cache.mkdir(parents=True, exist_ok=True)

    def descriptor(picture: Path) -> Floats:
        with open_input(picture) as file:
            cached = cache / sha256_of(file)
        if not cached.exists():
            partial = cache / uuid4().hex
            describe(runner, [read_image(picture)]).tofile(partial)
            partial.replace(cached)
        return np.fromfile(cached, np.float32)

    with ThreadPoolExecutor(settings.threads) as pool:
        described = pool.map(lambda each: (each[0], descriptor(each[1])), catalog.pictures)
        return Index(catalog.classes, Gallery(list(described)), catalog.tuning)
