"""The dashboard in Chromium, against a real server."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.stack.process import program
from scripts.stack.service import on_one_machine
from tests.scenes import truck_jpeg
from tests.service.api import Api, eventually, ok

MARKUP = "<img src=x onerror=alert(1)> & Sons"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with (
        on_one_machine(tmp_path_factory.mktemp("dashboard")) as deployment,
        Api(deployment.url, deployment.create_key("admin")) as client,
    ):
        yield client


@pytest.fixture
def page(api):
    """Signed in. A script error, or a request to another host, fails the test."""
    faults, url = [], str(api.base_url)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda each: url in each.url or faults.append(each.url))
        page.goto(url)
        page.get_by_label("API key").fill(api.key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        yield page
    assert faults == []


def visit(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def frame(lettering):
    return {"name": f"{lettering}.jpg", "mimeType": "image/jpeg", "buffer": truck_jpeg(lettering)}


def test_from_upload_through_naming_an_unknown_mark_to_an_export(page, api):
    expect(page.get_by_text("No trucks yet")).to_be_visible()
    visit(page, "Sightings")
    page.get_by_label("Drop photos").set_input_files([frame("VELMORA"), frame("Velmora")])
    expect(page.locator(".card", has_text="Unknown company")).to_have_count(2)

    eventually(lambda: [each["trucks"] for each in api.everything("/v1/unknown-marks")] == [2])
    visit(page, "Discovery")
    expect(
        page.get_by_role("heading", name=re.compile("2 trucks, reads VELMORA", re.I))
    ).to_be_visible()
    page.keyboard.press("Control+A")
    page.keyboard.type(MARKUP)
    page.keyboard.press("Tab")
    page.keyboard.type("311511\n")
    expect(page.get_by_role("status")).to_contain_text("Registered")

    eventually(lambda: len(api.everything("/v1/sightings", company=MARKUP)) == 2)
    visit(page, "Overview")
    expect(page.locator(".chart svg").first).to_be_visible()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator(".card", has_text=MARKUP)).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert download.value.path().read_text().count(MARKUP) == 2


def test_review_from_the_keyboard(page, api):
    (sighting,) = api.analyse(truck_jpeg("Ostrander"))["sightings"]
    visit(page, "Review")
    page.keyboard.type("cFrito-Lay\n")
    expect(page.get_by_role("status")).to_have_text("Saved")
    assert ok(api.get(f"/v1/sightings/{sighting['id']}"))["company"]["name"] == "Frito-Lay"


def drag_over(page, image):
    image.scroll_into_view_if_needed()
    expect(image).to_have_js_property("naturalWidth", 1280)
    place = image.bounding_box()
    for share, press in ((0.25, page.mouse.down), (0.5, page.mouse.up)):
        page.mouse.move(place["x"] + share * place["width"], place["y"] + share * place["height"])
        press()


def test_boxes_are_drawn_for_a_gallery_and_a_mask(page, api):
    api.analyse(truck_jpeg("Ostrander"), camera="gate")
    visit(page, "Catalog")
    page.get_by_label("Name", exact=True).fill("Tarnwick")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Add artwork").set_input_files(frame("Tarnwick"))
    drag_over(page, page.get_by_alt_text("The photo"))
    page.get_by_role("button", name="Add to gallery").click()
    expect(page.get_by_alt_text("A gallery picture")).to_be_visible()
    (logo,) = api.everything("/v1/logos", q="Tarnwick")
    assert api.everything(f"/v1/logos/{logo['id']}/gallery")[0]["width"] == pytest.approx(
        320, abs=3
    )

    visit(page, "Cameras")
    page.get_by_role("link", name="gate").click()
    drag_over(page, page.get_by_alt_text("The latest upload"))
    expect(page.locator(".mask")).to_have_count(1)
    assert api.everything("/v1/cameras")[0]["masks"][0][2] == pytest.approx([0.5, 0.5], abs=0.01)


def test_keys_settings_and_signing_out(page):
    visit(page, "Keys")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("shown only this once")).to_be_visible()
    visit(page, "Settings")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()
