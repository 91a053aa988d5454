import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from haulsight.catalog.folder import read_catalog
from haulsight.demo.drawing import draw_emblem
from tests.scenes import encoded, truck_jpeg, truck_scene
from tests.service.api import companies, ok, refused


@pytest.fixture
def new_logo(api):
    """Creates classes and returns their paths. They are deleted afterwards."""
    paths = []

    def create(**fields):
        paths.append(f"/v1/logos/{ok(api.post('/v1/logos', json=fields), 201)['id']}")
        return paths[-1]

    yield create
    for path in paths:
        api.delete(path)


def names_on_every_worker(api, content):
    with ThreadPoolExecutor(4) as pool:
        return {tuple(companies(job)) for job in pool.map(api.analyse, [content] * 4)}


def test_class_changes_reach_the_very_next_jobs(api, new_logo):
    frame = truck_jpeg("HARROWGATE")
    assert names_on_every_worker(api, frame) == {()}
    path = new_logo(name="Harrowgate Mills", naics=311211, role="shipper")
    assert names_on_every_worker(api, frame) == {("Harrowgate Mills",)}
    assert (
        ok(api.patch(path, json={"name": "HG Flour", "aliases": ["Harrowgate"]}))["naics"]
        == "311211"
    )
    assert companies(api.analyse(frame)) == ["HG Flour"]
    ok(api.delete(path), 204)
    assert companies(api.analyse(frame)) == []
    actions = [entry["action"] for entry in ok(api.get("/v1/audit?limit=3"))["items"]]
    assert actions == ["logo.delete", "logo.change", "logo.create"]


def test_a_gallery_picture_cut_from_a_photo_names_trucks(api, new_logo):
    photo = encoded(truck_scene(draw_emblem()))
    gallery = f"{new_logo(name='Solvane')}/gallery"

    def add(path, box):
        return api.post(path, files={"file": ("photo.jpg", photo)}, data={"box": box})

    first = ok(add(gallery, "[408, 288, 576, 456]"), 201)
    assert (first["width"], first["duplicate_of"], first["resembles"]) == (168, None, [])
    assert companies(api.analyse(photo)) == ["Solvane"]
    assert api.get(f"{gallery}/{first['id']}").content.startswith(b"\x89PNG")

    assert ok(add(gallery, "407,288,576,457"), 201)["duplicate_of"] == first["id"]
    rival = ok(add(f"{new_logo(name='Rival')}/gallery", "408 288 576 456"), 201)
    assert [match["name"] for match in rival["resembles"]] == ["Solvane"]
    assert companies(api.analyse(photo)) == []

    assert "1280x720" in refused(add(gallery, "[1200, 700, 1900, 900]"), 422)
    for picture in api.everything(gallery):
        ok(api.delete(f"{gallery}/{picture['id']}"), 204)
    assert companies(api.analyse(photo)) == ["Rival"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"name": "fedex"}, 409, "already called 'FedEx'"),
        ({"name": " "}, 422, "empty"),
        ({"name": "A\x00"}, 422, "control character"),
        ({"name": "A", "naics": "999999"}, 422, "NAICS"),
        ({"name": "A", "alias": ["B"]}, 422, "alias"),
    ],
)
def test_bad_classes(api, body, status, cause):
    assert cause in refused(api.post("/v1/logos", json=body), status)


def test_paging_and_search(api):
    names = [each["name"] for each in api.everything("/v1/logos", limit=70)]
    assert len(set(names)) == len(names) >= 300
    assert [each["name"] for each in api.everything("/v1/logos", q="FRITO")] == ["Frito-Lay"]
    assert api.everything("/v1/logos", q="%") == []
    assert "cursor" in refused(api.get("/v1/logos?cursor=WzFd"), 422)


def test_naics_search_hierarchy_and_mapping(api, camera):
    assert "311919" in [
        each["code"] for each in api.everything("/v1/naics", q="snack food", limit=1)
    ]
    tree = ok(api.get("/v1/naics/31191"))
    assert [each["code"] for each in tree["ancestors"]] == ["3119", "311", "31-33"]
    assert [each["code"] for each in tree["children"]] == ["311911", "311919"]
    refused(api.get("/v1/naics/999"), 404)

    def commodities():
        return [
            each["commodity"]["sctg"] for each in api.everything("/v1/sightings", camera=camera)
        ]

    api.analyse(truck_jpeg("Frito-Lay"), camera=camera)
    assert ok(api.put("/v1/naics/3119/sctg", json={"sctg": 6}))["sctg"] == "06"
    api.analyse(truck_jpeg("Frito-Lay"), camera=camera)
    assert commodities() == ["06", "06"]
    ok(api.delete("/v1/naics/3119/sctg"))
    assert commodities() == ["07", "07"]


def test_import_and_export(api, deployment, haulsight, demo, tmp_path):
    def run(*arguments):
        done = haulsight("catalog", *arguments, env=os.environ | deployment.env)
        assert done.returncode == 0, done.stderr

    run("export", tmp_path / "before")
    run("import", demo[1])
    assert sorted(companies(api.analyse(demo[0].read_bytes()))) == [
        "Quillbrook Creamery",
        "Solvane Orchards",
    ]
    run("export", tmp_path / "after")
    before, after = read_catalog(tmp_path / "before"), read_catalog(tmp_path / "after")
    assert set(after.classes) == {*before.classes, *read_catalog(demo[1]).classes}
    assert [name for name, _ in after.pictures] == ["Solvane Orchards"]
    run("import", tmp_path / "before", "--replace")
    assert len(api.everything("/v1/logos")) == len(before.classes)
