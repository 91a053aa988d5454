import pytest
from hypothesis import given
from hypothesis import strategies as st

from haulsight.freight.companies import LogoClass
from haulsight.vision.boxes import Box
from haulsight.vision.text.names import NameMatcher
from haulsight.vision.text.reading import Line

TRUCK = Box(0, 0, 1000, 400)
MATCHER = NameMatcher(
    [
        LogoClass("Amazon", ("Amazon Prime",)),
        LogoClass("Northwind", ("Northwind Zephyr",)),
        LogoClass("U-Haul"),
        *map(
            LogoClass,
            [
                *(
                    "Black Horse Carriers",
                    "B&L TRANSPORT LLC",
                    "RAPTOR LOGISTICS INC",
                    "XPO",
                    "Prime",
                ),
                *(
                    "Casa das Águas Ltda.",
                    "Stevens Transport",
                    "Werner",
                    "City",
                    "Dominion",
                    "Volvo",
                ),
                *("Old Dominion", "Hemphill Farms", "Kestrel Towing", "Kestrel Paving", "Zephyr"),
                *("Transport Express Inc", "Łódź Spedycja Wrona", "722 LLC", "Sete Estradas"),
            ],
        ),
    ]
)


def stacked(text, certainty=0.99):
    """One line under another. A character after `~` is one that the reader was unsure of."""
    lines = []
    for row, written in enumerate(text.split("\n")):
        sure = [
            0.5 if before == "~" else certainty
            for before, each in zip(" " + written, written, strict=False)
            if each != "~"
        ]
        lines.append(
            Line(Box(100, 60 * row, 600, 60 * row + 50), written.replace("~", ""), tuple(sure))
        )
    return lines


def named(lines, matcher=MATCHER):
    return {match.companies[0] for match in matcher.match(lines, TRUCK) if not match.contested}


@pytest.mark.parametrize(
    ("text", "company"),
    [
        ("BLACK\nHORSE\nCARRIERS, INC.", "Black Horse Carriers"),
        ("BLACK HORME", "Black Horse Carriers"),
        ("BLACKHORSE", "Black Horse Carriers"),
        ("CASA DAS AGUAS", "Casa das Águas Ltda."),
        ("LODZ SPEDYCJA WRONA", "Łódź Spedycja Wrona"),
        ("B and L Transport", "B&L TRANSPORT LLC"),
        ("XPOLogistics", "XPO"),
        ("www.sete-estradas.com.br", "Sete Estradas"),
        ("jobs@werner.com", "Werner"),
        ("www.stevenstransport.com", "Stevens Transport"),
        ("Stevens", "Stevens Transport"),
        ("5TEVENS TRANSPORTATION", "Stevens Transport"),
        ("W~ARNER", "Werner"),
        ("UHAUL", "U-Haul"),
        ("OLD DOMINION", "Old Dominion"),
        ("City", "City"),
        ("KESTREL TOWING", "Kestrel Towing"),
        ("PRIME inc.", "Prime"),
        ("www.primeinc.com", "Prime"),
        ("Amazon Prime", "Amazon"),
        ("TRANSPORT", None),
        ("EXPRESS LOGISTICS", None),
        ("Covenant Transport", None),
        ("B&M TRANSPORT", None),
        ("RAMPART LOGISTICS", None),
        ("WARNER", None),
        ("KANSAS CITY", None),
        ("NEW DOMINION", None),
        ("HEMPHILL TOWING", None),
        ("KESTREL", None),
        ("XPO 4821", None),
        ("~X~P~O", None),
        ("722", None),
        ("VOLVO", None),
        ("prime", None),
        ("zephyr", None),
    ],
)
def test_lettering(text, company):
    assert named(stacked(text)) == {company} - {None}


def test_an_everyday_word_names_only_as_large_lettering():
    small = Line(Box(700, 300, 740, 312), "City", (0.99,) * 4)
    assert named([*stacked("MOVING AHEAD"), small]) == set()


def test_lines_far_apart_do_not_join():
    first, second = stacked("SETE\n\n\n\nESTRADAS")[::4]
    assert named([first, second]) == set()


def test_prime_alone_names_nobody_even_if_amazon_is_not_listed():
    assert named(stacked("prime"), NameMatcher([LogoClass("Prime")])) == set()


def test_prime_alone_names_nobody_in_the_starter_catalog(starter_index):
    assert named(stacked("prime"), starter_index.names) == set()


def test_every_starter_fleet_is_named_by_its_own_name_and_aliases(starter_index):
    wrong = [
        (name, found)
        for each in starter_index.classes.values()
        for name in (each.name, *each.aliases)
        if (found := named(stacked(name), starter_index.names)) != {each.name}
    ]
    assert wrong == []


@given(st.text(max_size=40), st.lists(st.text(min_size=1, max_size=20), max_size=4))
def test_any_text_and_any_names_give_valid_scores(text, names):
    matches = NameMatcher(map(LogoClass, [*names, text])).match(stacked(text), TRUCK)
    assert all(0 < match.score < 1 for match in matches)
