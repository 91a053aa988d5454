"""Each reader's file, saved in other ways, through the API and the command."""

import io
import json
import os

import openpyxl
import pytest

from tests.service.api import ok, refused

TABLES = {
    "classes": [
        ["name", "naics", "role"],
        ["Müller, Inc.", "311919", "shipper"],
        ["FedEx", "", ""],
    ],
    "naics": [["Code", "Title"], ["111", "Crop Production"], ["452311", "Warehouse Clubs"]],
    "fmcsa": [["DOT_NUMBER", "LEGAL_NAME"], ["41", "OAKMERE, INC"], ["42", "DOE HAULING"]],
}
REPORTS = {
    "classes": ({"added": 1, "changed": 0, "deleted": 0}, "import", "1 added, 0 changed"),
    "naics": (
        {"current": 1, "carried": {"452311": "455211"}, "split": {}, "regrouped": []},
        "import-naics",
        "1 current, 1 carried",
    ),
    "fmcsa": ({"carriers": 2}, "import-fmcsa", "2 carriers"),
}


def as_text(rows, separator=",", ending="\n", encoding="utf-8"):
    lines = (separator.join(json.dumps(cell, ensure_ascii=False) for cell in row) for row in rows)
    return ending.join(lines).encode(encoding)


def as_workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(file)
    return file.getvalue()


def untidy(rows):
    header, *rest = (row[::-1] for row in rows)
    return [["Exported 2 January"], [], [cell.swapcase() for cell in header], [""], *rest, [], []]


def from_windows(rows):
    return as_text(untidy(rows), ";", "\r\n", "utf-8-sig")


@pytest.mark.parametrize("kind", TABLES)
def test_the_api(api, kind):
    rows = TABLES[kind]
    for content in (
        as_text(rows),
        as_text(rows, "\t"),
        from_windows(rows),
        as_workbook(untidy(rows)),
    ):
        answer = api.post(f"/v1/imports/{kind}?dry_run=true", files={"file": content})
        assert ok(answer) == REPORTS[kind][0]


@pytest.mark.parametrize("kind", TABLES)
def test_the_command(haulsight, tmp_path, kind):
    _, command, expected = REPORTS[kind]
    (tmp_path / "list.txt").write_bytes(from_windows(TABLES[kind]))
    env = os.environ | {"HAULSIGHT_DATA_DIR": str(tmp_path / "data")}
    assert expected in haulsight("catalog", command, tmp_path / "list.txt", env=env).stderr


def test_an_empty_list_replaces_nothing(api):
    answer = api.post("/v1/imports/classes?replace=true", files={"file": ("a.csv", b"name\n")})
    assert refused(answer, 422) == "a.csv: no classes are listed"
    assert api.everything("/v1/logos", q="FedEx")
