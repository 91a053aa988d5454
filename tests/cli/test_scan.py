import csv
import json
import os
import shutil
from pathlib import Path

import av
import numpy as np

from haulsight.demo.drawing import draw_emblem, draw_lettering
from tests.clips import crossing, write_clip
from tests.scenes import truck_scene


def test_demo_runs_offline_once_the_models_are_fetched(haulsight, tmp_path):
    assert haulsight("models", "fetch").returncode == 0
    done = haulsight("demo", "--out", tmp_path / "out", env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert done.returncode == 0, done.stderr
    for expected in ["Quillbrook Creamery", "Solvane Orchards", "111331 Apple Orchards"]:
        assert expected in done.stdout
    assert Path(done.stderr.split("Annotated picture: ")[1].splitlines()[0]).exists()


def test_a_folder_with_bad_files(haulsight, tmp_path):
    photos = tmp_path / "=photos"
    (photos / "cam2").mkdir(parents=True)
    truck_scene("Frito-Lay").save(photos / "a.jpg")
    truck_scene().save(photos / "cam2/a.jpg")
    (photos / "b[red].jpg").touch()
    done = haulsight(
        "scan", "=photos", "--json", "--csv", "out.csv", "--annotate", "marked", cwd=tmp_path
    )

    named, broken, unknown = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert broken == {
        "source": "=photos/b[red].jpg",
        "error": "=photos/b[red].jpg: the file is empty",
    }
    assert broken["error"] in done.stderr
    assert (named["kind"], named["width"], named["height"]) == ("frame", 1280, 720)
    (sighting,) = named["sightings"]
    assert sighting["companies"] == [sighting["company"]]
    assert (sighting["company"]["name"], sighting["company"]["role"]) == ("Frito-Lay", "shipper")
    assert sighting["commodity"] == {
        "naics": "311919",
        "naics_title": "Other Snack Food Manufacturing",
        "sctg": "07",
        "sctg_title": "Other prepared foodstuffs",
        "basis": "logo",
    }
    assert [(each["company"], each["commodity"]) for each in unknown["sightings"]] == [(None, None)]

    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["source"], row["company"], row["sctg"]) for row in rows] == [
        ("'=photos/a.jpg", "Frito-Lay", "07"),
        ("'=photos/cam2/a.jpg", "", ""),
    ]
    assert len(list((tmp_path / "marked").rglob("a.jpg.annotated.jpg"))) == 2


def test_csv_never_replaces_a_photo(haulsight, demo, tmp_path):
    photo = Path(shutil.copy(demo[0], tmp_path))
    assert haulsight("scan", "--csv", photo, demo[0]).returncode == 2
    assert photo.read_bytes() == demo[0].read_bytes()


def test_mistakes_get_one_line_and_no_traceback(haulsight, demo, tmp_path):
    for done, message in [
        (haulsight("scan", tmp_path), "found"),
        (haulsight("scan", demo[0], "--catalog", tmp_path), "not a catalog folder"),
        (
            haulsight("scan", demo[0], env=os.environ | {"HAULSIGHT_THREADS": "0"}),
            "HAULSIGHT_THREADS",
        ),
    ]:
        (line,) = done.stderr.splitlines()
        assert done.returncode == 1
        assert message in line


def test_match_ranks_by_picture_and_by_lettering(haulsight, demo, tmp_path):
    draw_emblem().rotate(8).reduce(3).save(tmp_path / "a.png")
    draw_lettering("Quillbrook").save(tmp_path / "b.png")
    done = haulsight("match", tmp_path, "--catalog", demo[1], "--json")
    assert [
        [match["name"] for match in json.loads(line)["matches"]]
        for line in done.stdout.splitlines()
    ] == [
        ["Solvane Orchards", "Quillbrook Creamery"],
        ["Quillbrook Creamery", "Solvane Orchards"],
    ]


def test_evaluate(haulsight, demo, tmp_path):
    shutil.copy(demo[0], tmp_path)
    coco = {
        "images": [{"id": 1, "file_name": demo[0].name}],
        "categories": [{"id": 1, "name": "solvane orchards"}, {"id": 2, "name": "Stranger"}],
        "annotations": [
            {"image_id": 1, "category_id": 1, "bbox": [1252, 383, 148, 148]},
            {"image_id": 1, "category_id": 2, "bbox": [0, 0, 50, 50]},
        ],
    }
    (tmp_path / "labels.json").write_text(json.dumps(coco))
    done = haulsight(
        "evaluate", tmp_path / "labels.json", "--catalog", demo[1], "--iou", 0.5, "--json"
    )
    report = json.loads(done.stdout)
    assert [report["overall"][name] for name in ("recall", "precision", "ap", "top1")] == [
        1,
        0.5,
        1,
        1,
    ]
    assert "Stranger" in done.stderr


def test_a_clip_with_its_annotated_video(haulsight, tmp_path):
    clip = write_clip(tmp_path / "road.mkv", crossing("WERNER"))
    result = json.loads(haulsight("scan", clip, "--json", "--annotate", tmp_path).stdout)
    (sighting,) = result["sightings"]
    assert (result["kind"], sighting["direction"], sighting["company"]["name"]) == (
        "clip",
        "right",
        "Werner Enterprises",
    )
    with av.open(tmp_path / "road.mkv.annotated.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode()]
    green = [(np.abs(frame - (0, 230, 118)).sum(2) < 60).sum() for frame in frames]
    assert (len(frames), green[0]) == (27, 0)
    assert green[14] > 500
