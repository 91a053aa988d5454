"""Reading logo labels in the COCO format."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, FiniteFloat, ValidationError

from haulsight.errors import BadInputError, TooLargeError
from haulsight.freight.bodies import BodyType
from haulsight.vision.boxes import Box

MAX_BYTES = 500_000_000


@dataclass(frozen=True)
class Label:
    name: str
    box: Box


@dataclass(frozen=True)
class LabelledImage:
    path: Path
    labels: list[Label]
    body: BodyType | None = None  # of its largest truck
    group: str | None = None  # shared by pictures of one truck


def _spelt(body: object) -> object:
    return ("_".join(body.lower().split()) or None) if isinstance(body, str) else body


class _Image(BaseModel):
    id: int | str
    file_name: str
    body: Annotated[BodyType | None, BeforeValidator(_spelt)] = None
    group: int | str | None = None


class _Category(BaseModel):
    id: int | str
    name: str


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int | str
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class _Coco(BaseModel):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation]


def read_labels(path: Path, images: Path | None = None) -> list[LabelledImage]:
    """File names are relative to `images`, else to the labels' folder or images/ in it."""
    coco = _parse(path)
    names = {str(category.id): category.name for category in coco.categories}
    known = {str(image.id) for image in coco.images}
    if len(known) < len(coco.images):
        raise BadInputError(f"{path}: two images have the same id")
    labels = defaultdict(list)
    for number, note in enumerate(coco.annotations):
        x, y, width, height = note.bbox
        if str(note.image_id) not in known or str(note.category_id) not in names:
            raise BadInputError(f"{path}: annotations.{number} has an unlisted image or category")
        box = Box.rounded((x, y, x + width, y + height))
        if not box.area:
            raise BadInputError(
                f"{path}: annotations.{number} is not x, y, width, height in pixels"
            )
        labels[str(note.image_id)].append(Label(names[str(note.category_id)], box))
    roots = [images] if images else [path.parent, path.parent / "images"]
    return [
        LabelledImage(
            _locate(each.file_name, roots),
            labels[str(each.id)],
            each.body,
            str(each.group or "") or None,
        )
        for each in coco.images
    ]


def _parse(path: Path) -> _Coco:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path}: over the limit of {MAX_BYTES:,} bytes")
        return _Coco.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path}: not UTF-8 text") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise BadInputError(f"{path}: not COCO labels ({where}: {first['msg']})") from error


def _locate(file_name: str, roots: list[Path]) -> Path:
    candidates = [root / file_name.replace("\\", "/") for root in roots]
    return next(filter(Path.exists, candidates), candidates[0])
