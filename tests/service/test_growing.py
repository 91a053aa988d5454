"""The catalog grows from the road, and past sightings follow it."""

import io
import json
import zipfile

import pytest

from haulsight.demo.drawing import draw_emblem
from tests.scenes import encoded, truck_jpeg, truck_scene
from tests.service.api import eventually, ok, refused


@pytest.fixture
def sight(api, camera):
    """Uploads a frame on a day of its own, so that it is a passage of its own."""
    days = iter(range(1, 28))

    def send(content):
        job = api.analyse(content, camera=camera, captured_at=f"2026-03-{next(days):02}T12:00Z")
        return f"/v1/sightings/{job['sightings'][0]['id']}"

    return send


def company(api, sighting):
    return (ok(api.get(sighting))["company"] or {}).get("name")


def group_of(api, camera, trucks):
    def find():
        for group in api.everything("/v1/unknown-marks"):
            if (
                len(api.everything("/v1/sightings", unknown_mark=group["id"], camera=camera))
                == trucks
            ):
                return group
        return None

    return eventually(find)


def settle(api):
    eventually(lambda: not ok(api.get("/v1/session"))["renaming"])


def test_past_sightings_follow_a_class_through_its_life(api, sight, camera):
    sighting = sight(truck_jpeg("Wexcombe"))
    logo = ok(api.post("/v1/logos", json={"name": "Wexcombe", "naics": "311919"}), 201)
    eventually(lambda: company(api, sighting) == "Wexcombe")
    assert api.everything("/v1/reports/counts", camera=camera, group_by="sctg") == [
        {"sctg": "07", "count": 1}
    ]
    ok(api.patch(f"/v1/logos/{logo['id']}", json={"name": "Wexcombe Mills"}))
    eventually(lambda: api.everything("/v1/sightings", company="wexcombe mills"))
    ok(api.delete(f"/v1/logos/{logo['id']}"), 204)
    eventually(lambda: company(api, sighting) is None)


def test_unknown_lettering_is_grouped_and_merged_in_one_step(api, sight, camera):
    sightings = [sight(truck_jpeg(text)) for text in ("SUNSTRAKE", "Sunstrake")]
    group = group_of(api, camera, 2)
    assert group["text"].upper() == "SUNSTRAKE"
    logo = ok(api.post("/v1/logos", json={"name": "Pellworth Holdings"}), 201)
    ok(api.post(f"/v1/unknown-marks/{group['id']}/merge", json={"logo_id": logo["id"]}))
    eventually(lambda: {company(api, each) for each in sightings} == {"Pellworth Holdings"})
    assert api.everything(f"/v1/logos/{logo['id']}/gallery")
    assert group["id"] not in [each["id"] for each in api.everything("/v1/unknown-marks")]
    ok(api.delete(f"/v1/logos/{logo['id']}"), 204)


def test_an_emblem_is_grouped_by_look_named_and_corrected(api, sight, camera):
    frame = encoded(truck_scene(draw_emblem(5, "#6a1b9a", "#c62828")))
    first, second = sight(frame), sight(frame)
    group = group_of(api, camera, 2)
    logo = ok(api.post(f"/v1/unknown-marks/{group['id']}/name", json={"name": "Vantrell"}), 201)
    eventually(lambda: company(api, first) == company(api, second) == "Vantrell")
    ok(api.put(f"{second}/review", json={}))
    ok(api.put(f"{first}/review", json={"company": None}))
    settle(api)
    assert [company(api, each) for each in (first, second, sight(frame))] == [
        None,
        "Vantrell",
        None,
    ]
    ok(api.delete(f"/v1/logos/{logo['id']}"), 204)


def test_a_correction_stands_teaches_and_exports(api, sight, camera):
    ok(api.post("/v1/logos", json={"name": "Marrowfield"}), 201)
    right = ok(api.post("/v1/logos", json={"name": "Tolliver"}), 201)
    wrong = sight(truck_jpeg("Narrowfield"))
    assert company(api, wrong) == "Marrowfield"
    assert "no logo class" in refused(api.put(f"{wrong}/review", json={"company": "Nobody"}), 422)
    ok(api.put(f"{wrong}/review", json={"company": "tolliver", "body": "logging"}))
    ok(api.patch(f"/v1/logos/{right['id']}", json={"name": "Tolliver Timber"}))
    settle(api)
    kept = ok(api.get(wrong))
    assert (kept["company"]["name"], kept["commodity"]["sctg"]) == ("Tolliver Timber", "25")
    assert company(api, sight(truck_jpeg("Narrowfield"))) is None
    assert company(api, sight(truck_jpeg("Marrowfield"))) == "Marrowfield"
    archive = zipfile.ZipFile(
        io.BytesIO(api.get("/v1/exports/reviewed.zip", params={"camera": camera}).content)
    )
    labels = json.loads(archive.read("labels.json"))
    assert [each["name"] for each in labels["categories"]] == ["Tolliver Timber"]
    assert labels["images"][0]["file_name"] in archive.namelist()


def test_imports_are_all_or_nothing_and_name_past_trucks(api, sight):
    def send(kind, text, **params):
        return api.post(
            f"/v1/imports/{kind}", files={"file": ("f.csv", text.encode())}, params=params
        )

    sighting = sight(truck_jpeg("USDOT 7654321"))
    assert len(api.everything("/v1/sightings", identifier="usdot 07654321")) == 1
    census = "DOT_NUMBER,LEGAL_NAME,CRGO_MEAT\n7654321,OAKMERE MEATS,X\n"
    assert "line 3" in refused(send("fmcsa", f"{census}x,B,\n"), 422)
    assert ok(send("fmcsa", census, dry_run=True)) == {"carriers": 1}
    assert ok(send("classes", "name,usdot\nBexley,7654321\n", dry_run=True))["added"] == 1
    settle(api)
    assert company(api, sighting) is None
    ok(send("fmcsa", census))
    ok(send("fmcsa", "dot_number,legal_name\n7654321,OAKMERE FOODS\n"))
    eventually(lambda: company(api, sighting) == "OAKMERE FOODS")
    assert ok(api.get(sighting))["commodity"]["sctg"] == "05"
    ok(send("classes", "name,usdot\nBexley,7654321\n"))
    eventually(lambda: company(api, sighting) == "Bexley")
    for suffix in ("csv", "xlsx"):
        listed = {"file": api.get(f"/v1/exports/classes.{suffix}").content}
        assert set(ok(api.post("/v1/imports/classes?replace=true", files=listed)).values()) == {0}
    ok(send("naics", "Code,Title,Description\n111,Crop ProductionT,Including quinces\n"))
    assert [each["code"] for each in api.everything("/v1/naics", q="quinces")] == ["111"]
