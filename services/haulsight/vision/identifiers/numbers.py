"""Picking identifiers out of what was read. A number that may be wrong is left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from stdnum import iso6346

from haulsight.freight.identifiers import Identifier, IdentifierType
from haulsight.vision.boxes import Box
from haulsight.vision.text.reading import Line
from haulsight.vision.text.words import plain

# Every digit of a number without a check digit must be this certain.
UNCHECKED_CERTAINTY = 0.85
# A check digit lets one wrong reading in eleven through, so the rest must be more than a guess.
CHECKED_CERTAINTY, CHECKED_MEAN = 0.45, 0.85
MOST_PIECES = 3

_AS_LETTER = str.maketrans("0158", "OISB")
# The box around a check digit makes a 7 read as Z, and a 0 as an at sign.
_AS_DIGIT = str.maketrans("OQD@ILZSB", "000011758")
_CONTAINER = re.compile(
    r"(?<![A-Z])([A-Z0158]{3}U)([0-9OIS]{6}[0-9OQD@ILZSB])(?:\d{2}[A-Z0-9]\d)?$"
)
_UNCHECKED: dict[IdentifierType, re.Pattern[str]] = {
    "usdot": re.compile(r"(?:U\W*S\W*|(?<![A-Z.])(?<![A-Z] ))D\W?[O0]\W?T\W*(?:NO\W*)?(\d{5,8})\b"),
    "mc": re.compile(r"(?:ICC|(?<![A-Z]))\W?MC\W*(?:NO\W*)?(\d{5,7})\b(?![-.]\d)"),
    "un": re.compile(r"^\W*UN\W*([0-3]\d{3})\W*$"),
}
_LABEL = re.compile(r"\W*(?:U\W*S\W*D\W?[O0]\W?T|MC)\W*")


@dataclass(frozen=True)
class _Text:
    box: Box
    characters: str
    certainty: tuple[float, ...]

    def then(self, other: "_Text") -> "_Text":
        return _Text(
            Box.around([self.box, other.box]),
            f"{self.characters} {other.characters}",
            (*self.certainty, 1, *other.certainty),
        )


def find_identifiers(lines: Sequence[Line]) -> list[Identifier]:
    return surest(identifier for identifier, _ in locate_identifiers(lines))


def locate_identifiers(lines: Sequence[Line]) -> list[tuple[Identifier, Box]]:
    texts = [_plain(line) for line in lines if any(map(str.isalnum, line.text))]
    labelled = [
        label.then(other)
        for label in texts
        if _LABEL.fullmatch(label.characters)
        for other in texts
        if _follows(label.box, other.box)
    ]
    found = [each for text in texts + labelled for each in _unchecked(text)]
    return found + [each for text in _runs(texts) for each in _container(text)]


def surest(identifiers: Iterable[Identifier]) -> list[Identifier]:
    """Each number once. Of two that differ in one or two places, one is a misreading."""
    kept: list[Identifier] = []
    for each in sorted(identifiers, key=lambda each: (-len(each.value), -each.confidence)):
        if not any(each.type == other.type and _alike(each, other) for other in kept):
            kept.append(each)
    return kept


def _alike(shorter: Identifier, longer: Identifier) -> bool:
    differences = sum(a != b for a, b in zip(shorter.value, longer.value, strict=False))
    return shorter.value in longer.value or (shorter.type != "un" and differences <= 2)


def _plain(line: Line) -> _Text:
    characters = "".join(plain(character)[:1] or " " for character in line.text)
    return _Text(line.box, characters, line.certainty)


def _unchecked(text: _Text) -> Iterator[tuple[Identifier, Box]]:
    for kind, pattern in _UNCHECKED.items():
        for match in pattern.finditer(text.characters):
            certainty = text.certainty[slice(*match.span(1))]
            if min(certainty) >= UNCHECKED_CERTAINTY:
                value = match[1] if kind == "un" else match[1].lstrip("0")
                yield Identifier(kind, value, round(0.99 * min(certainty), 3)), text.box


def _runs(texts: list[_Text]) -> list[_Text]:
    """Owner, serial number and check digit often stand apart, between a door's bars."""
    runs = [(text, text, 1) for text in texts if re.search(r"[A-Z0158]{3}U", text.characters)]
    for run, last, pieces in runs:
        if pieces < MOST_PIECES and sum(map(str.isalnum, run.characters)) < 11:
            following = (other for other in texts if _follows(last.box, other.box))
            runs += [(run.then(other), other, pieces + 1) for other in following]
    return [run for run, _, _ in runs]


def _container(text: _Text) -> Iterator[tuple[Identifier, Box]]:
    kept = [at for at, each in enumerate(text.characters) if each.isalnum() or each == "@"]
    match = _CONTAINER.search("".join(text.characters[at] for at in kept))
    if match and sum(map(str.isdigit, match[2])) >= 6:
        number = match[1].translate(_AS_LETTER) + match[2].translate(_AS_DIGIT)
        certainty = [text.certainty[at] for at in kept[match.start() : match.end(2) - 1]]
        sure = min(certainty) >= CHECKED_CERTAINTY and fmean(certainty) >= CHECKED_MEAN
        if sure and iso6346.is_valid(number):
            yield (
                Identifier("container", number, round(0.99 - (1 - min(certainty)) / 5, 3)),
                text.box,
            )


def _follows(first: Box, second: Box) -> bool:
    size = min(first.width, first.height)
    along = first.grow(0, size / 3).clip(second).height > 0.5 * second.height
    beside = along and first.centre[0] < second.x1 + size and second.x1 - first.x2 < 4 * size
    below = first.centre[1] < second.y1 + size / 3 and second.y1 - first.y2 < 2 * size
    return first != second and (
        beside or (below and first.grow(size / 2, 0).clip(second).width > 0)
    )
