import io

import openpyxl
import pytest

from haulsight.catalog.census import parse_census
from haulsight.catalog.naics_books import parse_naics
from haulsight.errors import BadInputError


def census(text):
    return list(parse_census(io.BytesIO(text.encode()), "census.csv"))


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file


def test_the_company_census():
    assert census(
        "PHONE,DOT_NUMBER,CLASSDEF,LEGAL_NAME,DBA_NAME,CRGO_MEAT,CRGO_CARGOOTHR_DESC\n"
        "5550100,41,PRIVATE PROPERTY,OAKMERE MEATS INC,,X,X\n"
        "5550101,42.0,PRIVATE PROPERTY;AUTHORIZED FOR HIRE,J DOE,DOE HAULING,,\n"
    ) == [(41, "OAKMERE MEATS INC", "shipper", "meat"), (42, "DOE HAULING", "carrier", "")]


def test_the_sms_census_has_no_cargo():
    assert census(
        "Census\n\ndot_number;legal_name;authorized_for_hire;private_only\n7;A;TRUE;false\n;;;\n"
    ) == [(7, "A", "carrier", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DOT_NUMBER,LEGAL_NAME\n1,A\nx,B\n,C\n", r"(?s)line 3: 'x' is not one USDOT.*line 4"),
        ("DOT_NUMBER,PHONE\n1,2\n", "LEGAL_NAME"),
    ],
)
def test_a_bad_census_names_its_rows(text, message):
    with pytest.raises(BadInputError, match=message):
        census(text)


def test_naics_workbooks():
    codes = workbook(
        ["Seq. No.", "2017 NAICS US   Code", "2017 NAICS US Title"],
        [],
        [1, "31-33", "Manufacturing"],
        [2, 452311, "Warehouse Clubs "],
        [3, 212113, "Anthracite Mining"],
    )
    assert [each.successors for each in parse_naics(codes, "codes.xlsx")] == [
        ["31-33"],
        ["455211"],
        ["212114", "212115"],
    ]
    described = workbook(["Code", "Title", "Description"], [111, "Crop ProductionT", "Growing."])
    (entry,) = parse_naics(described, "descriptions.xlsx")
    assert (entry.title, entry.description) == ("Crop Production", "Growing.")
