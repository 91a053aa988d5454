import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image

from haulsight.catalog.classes import make_class, read_classes, write_classes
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
        'name,aliases,naics,role\n"Müller, Inc.",Mueller;MI,311919,shipper\nBex,,,\n',
        '\ufeffName;Aliases;NAICS;Role\r\nMüller, Inc.;"Mueller; MI";311919;Shipper\r\nBex;;;\r\n',
        "Our fleets\n\nROLE\tnotes\t Name \tnaics\taliases\n\t\t\t\t\n"
        "SHIPPER\tx\tMu\u0308ller,  Inc.\t311919.0\tMueller;MI;\n\n\t\tBex",
        "sep=,\rname, aliases, naics, role\r"
        '"Müller, Inc.", Mueller;MI, "311,919", shipper\rBex\rbex',
    ],
)
def test_lists_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == EXPECTED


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
def test_what_is_written_reads_back(tmp_path_factory, name, aliases):
    try:
        classes = [make_class(name, aliases, "31-33", "lessor")]
    except BadInputError:
        assume(False)
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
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
