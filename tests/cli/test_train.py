import json
import shutil

import pytest

from haulsight.catalog.folder import TUNING_FILE, read_catalog
from haulsight.demo.drawing import draw_emblem
from tests.scenes import truck_scene


@pytest.fixture
def labelled(tmp_path, demo):
    """A site whose drawn trucks are all livestock trucks, with the demo's catalog."""
    shutil.copytree(demo[1], tmp_path / "catalog")
    images, annotations = [], []
    for number in range(12):
        livery = [draw_emblem(), "QUILLBROOK", draw_emblem(3, "navy", "red")][number % 3]
        truck_scene(livery).crop((5 * number, 0, 1280, 720)).save(tmp_path / f"{number}.jpg")
        images.append({"id": number, "file_name": f"{number}.jpg", "body": "Livestock"})
        box = [(410, 290, 165, 165), (230, 330, 520, 90), None][number % 3]
        if box:
            annotations.append(
                {
                    "image_id": number,
                    "category_id": number % 3,
                    "bbox": [box[0] - 5 * number, *box[1:]],
                }
            )
    categories = [{"id": 0, "name": "Solvane Orchards"}, {"id": 1, "name": "quillbrook creamery"}]
    labels = {"images": images, "annotations": annotations, "categories": categories}
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    return tmp_path


def test_training_reports_held_out_figures_and_changes_later_scans(labelled, haulsight):
    trained = haulsight(
        "train", "labels.json", "--catalog", "catalog", "--fusion", "tree", cwd=labelled
    )
    assert trained.returncode == 0, trained.stderr
    assert all(text in trained.stdout for text in ("built in", "0 of 12", "12 of 12"))
    assert read_catalog(labelled / "catalog").tuning.fusion
    scanned = haulsight(
        "scan", "0.jpg", "1.jpg", "2.jpg", "--catalog", "catalog", "--json", cwd=labelled
    )
    sightings = [json.loads(line)["sightings"][0] for line in scanned.stdout.splitlines()]
    assert [(each["company"] or {}).get("name") for each in sightings] == [
        "Solvane Orchards",
        "Quillbrook Creamery",
        None,
    ]
    assert {each["body"]["type"] for each in sightings} == {"livestock"}


def test_a_damaged_training_file_is_named(labelled, haulsight):
    (labelled / "catalog" / TUNING_FILE).write_text('{"fusion": {}}')
    assert TUNING_FILE in haulsight("scan", "0.jpg", "--catalog", "catalog", cwd=labelled).stderr
