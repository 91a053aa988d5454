import json

import pytest

from haulsight.errors import BadInputError
from haulsight.evaluation.coco import Label, read_labels
from haulsight.evaluation.metrics import Outcome, average_precision, measure
from haulsight.vision.boxes import Box
from haulsight.vision.sightings import Logo

HERE, SHIFTED = Box(0, 0, 100, 100), Box(40, 0, 140, 100)


def test_all_point_average_precision():
    assert average_precision([True, False, False, True, True], 4) == pytest.approx(
        (1 + 0.6 + 0.6) / 4
    )


@pytest.mark.parametrize(("iou", "recall"), [(0.3, 1), (0.5, 0.5)])
def test_a_label_is_claimed_once_and_only_above_the_overlap(iou, recall):
    logos = [
        Logo("A", HERE, 0.9, "text"),
        Logo("A", HERE, 0.8, "image"),
        Logo(None, HERE, 0.2, "image"),
    ]
    report = measure(
        [
            Outcome([Label("A", HERE)], logos, "A", [["A"]]),
            Outcome([Label("A", HERE)], [Logo("A", SHIFTED, 0.7, "text")], "A", [["B", "A"]]),
            Outcome([], [Logo("B", HERE, 0.6, "text")], "B", []),
            Outcome([], [], None, []),
        ],
        iou,
    )
    overall = report.overall
    assert (overall.recall, overall.precision) == (recall, recall / 2)
    assert (overall.frame_accuracy, overall.top1, overall.top3) == (0.75, 0.5, 1)
    assert (report.classes["B"].precision, report.classes["B"].ap) == (0, None)


@pytest.mark.parametrize(
    ("note", "message"),
    [
        ({"image_id": 2, "category_id": 1, "bbox": [0, 0, 5, 5]}, "unlisted image"),
        ({"image_id": 1, "category_id": 1, "bbox": [0.1, 0.1, 0.2, 0.2]}, "in pixels"),
        ({"image_id": 1, "category_id": 1}, r"annotations\.0\.bbox"),
    ],
)
def test_bad_labels_are_explained(tmp_path, note, message):
    coco = {
        "images": [{"id": 1, "file_name": "a"}],
        "categories": [{"id": 1, "name": "A"}],
        "annotations": [note],
    }
    (tmp_path / "labels.json").write_text(json.dumps(coco))
    with pytest.raises(BadInputError, match=rf"labels\.json: .*{message}"):
        read_labels(tmp_path / "labels.json")
