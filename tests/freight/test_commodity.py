import pytest

from haulsight.freight import naics
from haulsight.freight.commodity import DEFAULT_MAPPING, SCTG_TITLES, infer_commodity
from haulsight.freight.companies import LogoClass, Role


def test_the_mapping_uses_real_codes():
    assert set(DEFAULT_MAPPING) - set(naics.TITLES) == set()
    assert len(SCTG_TITLES) == 42


@pytest.mark.parametrize(
    ("code", "role", "sctg"),
    [
        ("311919", Role.SHIPPER, "07"),
        ("311615", None, "05"),
        ("484121", Role.CARRIER, None),
        ("423830", Role.LESSOR, None),
        ("31-33", Role.SHIPPER, None),
    ],
)
def test_commodity(code, role, sctg):
    commodity = infer_commodity(LogoClass("A", naics=code, role=role))
    assert (commodity.naics, commodity.naics_title, commodity.sctg) == (
        code,
        naics.TITLES[code],
        sctg,
    )


def test_no_industry_no_commodity():
    assert infer_commodity(LogoClass("A")) is None


def test_lineage_ends_in_a_ranged_sector():
    assert naics.lineage("3119") == ["3119", "311", "31-33"]
