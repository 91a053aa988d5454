import pytest

from haulsight.freight import naics
from haulsight.freight.bodies import LOADS
from haulsight.freight.commodity import (
    CARGO_LOADS,
    DEFAULT_MAPPING,
    SCTG_TITLES,
    UN_LOADS,
    Clues,
    infer_commodity,
)
from haulsight.freight.companies import Role


def test_the_mapping_uses_real_codes():
    assert set(DEFAULT_MAPPING) - set(naics.TITLES) == set()
    assert len(SCTG_TITLES) == 42
    assert set(UN_LOADS.values()).union(*LOADS.values(), *CARGO_LOADS.values()) <= set(SCTG_TITLES)


@pytest.mark.parametrize(
    ("clues", "sctg", "basis"),
    [
        (Clues("311919", Role.SHIPPER), "07", "logo"),
        (Clues("311615", body="reefer"), "05", "logo"),
        (Clues("311615", named_by="identifier"), "05", "identifier"),
        (Clues("484121", Role.CARRIER, body="box"), None, "logo"),
        (Clues("423830", Role.LESSOR), None, "logo"),
        (Clues("31-33", Role.SHIPPER), None, "logo"),
        (Clues(body="mixer"), "31", "body"),
        (Clues("484121", Role.CARRIER, body="logging"), "25", "body"),
        (Clues("311919", Role.SHIPPER, body="bobtail"), None, "logo"),
        (Clues("455211", Role.SHIPPER, body="tank"), None, "logo"),
        (Clues("455211", Role.SHIPPER, body="tank", un=("1203",)), "17", "identifier"),
        (Clues(cargo=("meat",)), "05", "identifier"),
        (Clues(cargo=("meat", "metalsheet"), body="reefer"), "05", "identifier"),
        (Clues("484121", cargo=("meat", "genfreight"), body="reefer"), None, "logo"),
    ],
)
def test_commodity(clues, sctg, basis):
    commodity = infer_commodity(clues)
    assert (commodity.naics, commodity.sctg, commodity.basis) == (clues.naics, sctg, basis)


def test_no_clue_no_commodity():
    assert infer_commodity(Clues(body="box")) is None


def test_lineage_ends_in_a_ranged_sector():
    assert naics.lineage("3119") == ["3119", "311", "31-33"]
