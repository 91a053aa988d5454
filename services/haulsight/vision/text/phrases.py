"""Every run of words on a truck that could be a name, on one line or on neighbouring ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from haulsight.vision.boxes import Box
from haulsight.vision.text.reading import Line
from haulsight.vision.text.rivals import SAME_PLACE
from haulsight.vision.text.words import LEGAL_FORMS, TRADE_WORDS, find_hosts, find_words, plain

MOST_WORDS = 8
MOST_LINES = 3

# Readers drop the space in "XPO Logistics", and addresses never have one.
_GLUED_TRADE_WORD = re.compile(
    f"(?<=...)(?:{'|'.join(sorted(word for word in TRADE_WORDS if len(word) >= 5))})$"
)
_GLUED_LEGAL_FORM = re.compile("(?<=...)(?:INC|LLC|CORP|LTD)$")


@dataclass(frozen=True)
class Word:
    line: int
    start: int
    letters: str
    certainty: tuple[float, ...]
    runners_up: str

    @property
    def is_filler(self) -> bool:
        return self.letters in TRADE_WORDS or self.letters in LEGAL_FORMS


@dataclass(frozen=True)
class Phrase:
    words: tuple[Word, ...]
    before: tuple[Word, ...]  # what else stands on its first line
    after: tuple[Word, ...]  # what else stands on its last line
    following: tuple[Word, ...] = ()  # the line that it runs on into, if it ends its own
    in_address: bool = False

    @property
    def letters(self) -> str:
        return "".join(word.letters for word in self.words)

    @property
    def certainty(self) -> list[float]:
        return [value for word in self.words for value in word.certainty]

    @property
    def runners_up(self) -> str:
        return "".join(word.runners_up for word in self.words)

    @property
    def lines(self) -> list[int]:
        return list(dict.fromkeys(word.line for word in self.words))


def find_phrases(lines: Sequence[Line]) -> Iterator[Phrase]:
    rows: list[tuple[Word, ...]] = []
    for index, line in enumerate(lines):
        words, hosts = _words(index, line)
        rows.append(words)
        for host in hosts:
            yield Phrase(host, (), (), in_address=True)
            if len(host) > 1:
                yield Phrase(host[:1], (), host[1:], in_address=True)
    successors = [
        [j for j, other in enumerate(lines) if j != i and rows[j] and _runs_on(line.box, other.box)]
        for i, line in enumerate(lines)
    ]
    chains = [[index] for index, row in enumerate(rows) if row]
    for chain in chains:
        yield from _spans([rows[i] for i in chain], [rows[i] for i in successors[chain[-1]]])
        if len(chain) < MOST_LINES:
            chains += [[*chain, index] for index in successors[chain[-1]] if index not in chain]


def _words(index: int, line: Line) -> tuple[tuple[Word, ...], list[tuple[Word, ...]]]:
    """A line's plain words, and the words of each host name in it."""
    pieces = [plain(character) for character in line.text]
    text = "".join(pieces)
    certainty = [value for piece, value in zip(pieces, line.certainty, strict=True) for _ in piece]
    seconds = zip(pieces, line.runners_up.ljust(len(pieces)), strict=True)
    runners_up = [plain(second)[:1] or " " for piece, second in seconds for _ in piece]

    def unglued(places: list[int], *patterns: re.Pattern[str]) -> Iterator[Word]:
        letters = "".join(text[place] for place in places)
        glued = next(filter(None, (pattern.search(letters) for pattern in patterns)), None)
        cut = glued.start() if glued and letters not in TRADE_WORDS else len(places)
        for part in filter(None, (places[:cut], places[cut:])):
            spelt = "".join(text[place] for place in part)
            seconds = "".join(runners_up[place] for place in part)
            yield Word(index, part[0], spelt, tuple(certainty[place] for place in part), seconds)

    rest, hosts = find_hosts(text)
    return (
        tuple(word for places in find_words(rest) for word in unglued(places, _GLUED_TRADE_WORD)),
        [tuple(unglued(host, _GLUED_TRADE_WORD, _GLUED_LEGAL_FORM)) for host in hosts],
    )


def _spans(rows: list[tuple[Word, ...]], next_rows: list[tuple[Word, ...]]) -> Iterator[Phrase]:
    """The phrases that start in the first row and end in the last."""
    words = tuple(word for row in rows for word in row)
    for start in range(len(rows[0])):
        first_end = max(start, len(words) - len(rows[-1])) + 1
        for end in range(first_end, min(len(words), start + MOST_WORDS) + 1):
            following = next_rows[0] if next_rows and end == len(words) else ()
            yield Phrase(words[start:end], words[:start], words[end:], following)


def _runs_on(first: Box, second: Box) -> bool:
    """Whether a reader's eye would go from one line straight to the other."""
    shorter, taller = sorted((first.height, second.height))
    if taller > 5 * shorter or first.nesting(second) > SAME_PLACE:
        return False
    shared = first.clip(second)
    if shared.height > 0.6 * shorter and shared.width < 0.5 * min(first.width, second.width):
        return first.x1 < second.x1 and second.x1 - first.x2 < 2.5 * taller
    return (
        first.centre[1] < second.centre[1]
        and second.y1 - first.y2 < 0.8 * taller
        and first.grow(taller / 2, 0).clip(second).width > 0
    )
