import pytest

from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence
from haulsight.vision.text.reading import Line
from haulsight.vision.text.rivals import with_better, with_runners_up

PLACE = Box(0, 0, 200, 40)


def read(text, certainty):
    return Line(PLACE, text, (certainty,) * len(text))


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        (read("WERNER", 0.7), read("WFRNER", 0.8), ["WFRNER", "WERNER"]),
        (read("WERNER", 0.7), read("WARNER", 0.99), ["WARNER"]),
        (read("UPS", 0.9), read("GROUPS", 0.8), ["GROUPS"]),
        (read("WERNER", 0.5), read("WFRNER", 0.8), ["WFRNER"]),
        (read("MSKU", 0.7), read("MSCU", 0.8), ["MSCU"]),
        (read("USDOT 123456", 0.8), read("USDOT 128456", 0.9), ["USDOT 128456"]),
    ],
)
def test_a_losing_reading_is_kept_only_while_the_place_is_in_doubt(first, second, kept):
    lines = with_runners_up(with_better([first], [second]), [first, second])
    assert [line.text for line in lines] == kept
    assert Evidence(PLACE, tuple(lines)).lettering_in(PLACE) == kept[0]
