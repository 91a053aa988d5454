"""A labelled picture, looked at once so that many fits can be tried on it."""

from dataclasses import dataclass

from haulsight.evaluation.coco import LabelledImage
from haulsight.inference.runner import Floats, Runner
from haulsight.media.images import read_image
from haulsight.vision.body import describe_truck
from haulsight.vision.boxes import Box
from haulsight.vision.branches import SAME_PLACE_IOU, likeliest_marks
from haulsight.vision.evidence import Evidence
from haulsight.vision.frames import analyse_frame, analyse_whole_frame
from haulsight.vision.index import Index
from haulsight.vision.tuning import NO_LOGO


@dataclass(frozen=True, eq=False)
class Example:
    image: LabelledImage
    trucks: list[Evidence]
    body: Floats | None  # the largest truck's descriptor, if its body type is labelled

    def name_at(self, box: Box) -> str:
        """The labelled mark that the box is, or is a piece of."""
        near = (
            each
            for each in self.image.labels
            if box.iou(each.box) > SAME_PLACE_IOU or box.share_in(each.box) > 0.8
        )
        return next((each.name for each in near), NO_LOGO)


def look_at(runner: Runner, index: Index, image: LabelledImage, whole_frame: bool) -> Example:
    frame = read_image(image.path)
    analyse = analyse_whole_frame if whole_frame else analyse_frame
    trucks = [sighting.views[0] for sighting in analyse(runner, index, frame)]
    for mark in (mark for truck in trucks for mark in likeliest_marks(truck) if len(index.gallery)):
        mark.described(runner)
    largest = max((truck.box for truck in trucks), key=lambda box: box.area, default=None)
    return Example(
        image, trucks, describe_truck(runner, frame, largest) if largest and image.body else None
    )
