import zipfile

import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image

from haulsight.catalog.class_lists import read_classes, write_classes
from haulsight.catalog.classes import make_class
from haulsight.catalog.folder import STARTER, gallery_folder, read_catalog
from haulsight.errors import BadInputError
from haulsight.freight import naics
from haulsight.freight.companies import LogoClass, Role

EXPECTED = [LogoClass("Müller, Inc.", ("Mueller", "MI"), "311919", Role.SHIPPER), LogoClass("Bex")]


def read(tmp_path, content):
    path = tmp_path / "classes.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_classes(path)


@pytest.mark.parametrize(
    "text",
    [
        'name,aliases,naics,role\n"Müller, Inc.",Mueller;MI,3.11919E+05,shipper\nBex,,,\n',
        '\ufeffName;Aliases;NAICS;Role\r\nMüller, Inc.;"Mueller; MI";311919;Shipper\r\nBex;;;\r\n',
        "Our fleets\n\nROLE\tnotes\t Name \tnaics\taliases\n\t\t\t\t\n"
        "SHIPPER\tx\tMu\u0308ller,  Inc.\t311919.0\tMueller;MI;\n\n\t\tBex",
        "sep=,\rname, aliases, naics, role\r"
        '"Müller, Inc.", Mueller;MI, "311,919", shipper\rBex\rbex',
    ],
)
def test_lists_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == EXPECTED


def test_a_workbook_as_people_save_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on our fleets"])
    sheet = book.create_sheet()
    for row in (
        ["Company"],
        [],
        [None, "Name", "Aliases", "NAICS", "Role"],
        [None, "Müller, Inc.", "Mueller; MI", 311919, "Shipper"],
        [],
        [None, "Bex"],
    ):
        sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    assert read_classes(tmp_path / "list.xlsx") == EXPECTED


def test_a_2017_code_is_carried_over(tmp_path):
    assert read(tmp_path, "name,naics\nA,452311\n")[0].naics == "455211"


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("xl/sharedStrings.xml", "w") as entry,
    ):
        for _ in range(201):
            entry.write(bytes(1_000_000))
    with pytest.raises(BadInputError, match="unpacks to more than"):
        read_classes(tmp_path / "bomb.xlsx")


def test_a_single_column_may_hold_commas(tmp_path):
    assert read(tmp_path, 'name\nKing, Inc.\n"Bex, Ltd"\n') == [
        LogoClass("King, Inc."),
        LogoClass("Bex, Ltd"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no row has a column headed 'name'"),
        ("name,naics\nA,999999\nB,1\n", r"(?s)line 2: '999999' is not a NAICS.*line 3"),
        ("name,naics\nA,212113\n", "line 2: 212113 is a NAICS 2017 code .* 212114, 212115"),
        ("name,usdot\nA,12x\n", "line 2: '12x' is not one USDOT number"),
        ('name,usdot\nA,"1234,5678"\n', "line 2: '1234,5678' is not one USDOT number"),
        ("name,container prefix\nA,msc\nB,MSCU\n", "MSCU belongs to both 'A' and 'B'"),
        (b"PK\x03\x04 cut off", "not a readable XLSX"),
        ("name,role\nA,broker\n", "line 2: the role 'broker'"),
        ("name,role\n,carrier\n", "line 2: the name is empty"),
        ("name,role\nA,carrier\na,lessor\n", "line 3: 'a' is also on line 2"),
        ("name;aliases\nA;B;C\n", "line 2: more cells than headings"),
        ('name,aliases\n"A,\nB,\nC,\n', "not valid CSV"),
        ("name\nMüller".encode("cp1252"), "not UTF-8"),
    ],
)
def test_bad_lists_name_the_line_and_cause(tmp_path, content, message):
    with pytest.raises(BadInputError, match=message):
        read(tmp_path, content)


@given(st.text(min_size=1, max_size=12), st.lists(st.text("=+@'\",ab é", max_size=5), max_size=3))
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_what_is_written_reads_back(tmp_path_factory, suffix, name, aliases):
    try:
        classes = [make_class(name, aliases, "31-33", "lessor", ["123", "4567"], ["QBCU"])]
    except BadInputError:
        assume(False)
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    write_classes(path, classes)
    assert read_classes(path) == classes


def test_gallery_folders_find_their_class(tmp_path, caplog):
    (tmp_path / "classes.csv").write_text("name\nA/B Freight\nBex Inc.\n")
    for folder in [
        gallery_folder(tmp_path, "A/B Freight"),
        tmp_path / "gallery/bex inc",
        tmp_path / "gallery/Typo",
    ]:
        folder.mkdir(parents=True)
        Image.new("RGB", (8, 8)).save(folder / "a.png")
    assert [name for name, _ in read_catalog(tmp_path).pictures] == ["A/B Freight", "Bex Inc."]
    assert "Typo: skipped" in caplog.text


def test_the_starter_catalog():
    catalog = read_catalog(STARTER)
    assert len(catalog.classes) >= 300
    assert all(len(each.naics) == 6 and each.naics in naics.TITLES for each in catalog.classes)
    assert {each.role for each in catalog.classes} == set(Role)
    assert catalog.pictures == []


def test_a_cell_that_says_it_has_no_value_is_blank(tmp_path):
    assert read(tmp_path, "name,aliases,naics,usdot\nBex,n/a,#N/A,-\n") == [LogoClass("Bex")]
