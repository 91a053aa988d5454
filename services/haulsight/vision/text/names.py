"""Matching what was read on a truck against the catalog's names."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from haulsight.freight.companies import LogoClass
from haulsight.vision.boxes import Box
from haulsight.vision.text.lookup import Lookup
from haulsight.vision.text.phrases import Phrase, Word, find_phrases
from haulsight.vision.text.reading import Line
from haulsight.vision.text.spellings import Spelling, spellings_of, sub_brands
from haulsight.vision.text.weighing import weigh
from haulsight.vision.text.words import LEGAL_FORMS, SHARED_BRANDS, fold, lettering_key

# A rival within this many letters of the best match makes the phrase ambiguous.
CLEAR_LEAD = 1.0
# Lettering is prominent at these shares of the tallest line's height and of the truck's.
PROMINENT_OF_TALLEST, PROMINENT_OF_TRUCK = 0.6, 0.04


@dataclass(frozen=True)
class TextMatch:
    """A name on the truck. If `contested`, any of `companies` or a stranger may own it."""

    companies: tuple[str, ...]
    contested: bool
    box: Box
    text: str
    score: float


class NameMatcher:
    def __init__(self, classes: Iterable[LogoClass]) -> None:
        spellings: list[Spelling] = []
        self._sub_brands: defaultdict[str, set[str]] = defaultdict(set)
        for logo_class in classes:
            spellings += spellings_of(logo_class.name, [logo_class.name, *logo_class.aliases])
            for brand in sub_brands(logo_class.name, logo_class.aliases):
                self._sub_brands[brand].add(logo_class.name)
        self._spellings = list(dict.fromkeys(spellings))
        self._folded = [fold(spelling.letters) for spelling in self._spellings]
        self._lookup = Lookup(self._folded)

    def exactly(self, name: str) -> str | None:
        """The one company that is spelt so, legal forms aside."""
        letters = [fold(each.letters) for each in spellings_of(name, [name]) if not each.omitted]
        found = {
            self._spellings[column].company
            for row, column in self._lookup.alike(letters)
            if self._folded[column] == letters[row] and not self._spellings[column].omitted
        }
        return found.pop() if len(found) == 1 else None

    def match(self, lines: Sequence[Line], truck: Box) -> list[TextMatch]:
        """The names found, the best proven first. No word serves two of them."""
        weighed = self._weigh(lines, truck)
        matches = []
        taken: set[Word] = set()
        for phrase in sorted(weighed, key=lambda phrase: -max(weighed[phrase].values())):
            if taken.isdisjoint(phrase.words):
                taken.update(phrase.words)
                matches.append(self._settle(phrase, weighed[phrase], lines))
        return matches

    def nearest(self, lines: Sequence[Line], count: int) -> dict[str, float]:
        """The companies spelt most like the lettering, from 0 to 1, however poor the likeness."""
        letters = fold("".join(lettering_key(line.text) for line in lines))
        scorer = Levenshtein.normalized_similarity
        found = process.extract(letters, self._folded, scorer=scorer, limit=4 * count)
        return {self._spellings[index].company: score for _, score, index in reversed(found)}

    def _weigh(self, lines: Sequence[Line], truck: Box) -> dict[Phrase, dict[str, float]]:
        tallest = max((line.box.height for line in lines if line.confidence > 0.7), default=0)
        prominent = max(
            PROMINENT_OF_TALLEST * tallest, PROMINENT_OF_TRUCK * min(truck.width, truck.height)
        )
        phrases = [phrase for phrase in find_phrases(lines) if not phrase.letters.isdigit()]
        weighed: defaultdict[Phrase, dict[str, float]] = defaultdict(dict)
        for phrase, spelling in self._alike(phrases):
            height = max(lines[index].box.height for index in phrase.lines)
            if weight := weigh(phrase, spelling, height >= prominent):
                # A whole name beats the same letters as the core of a longer one.
                weight -= CLEAR_LEAD * 1.5 * bool(spelling.omitted)
                weights = weighed[phrase]
                weights[spelling.company] = max(weight, weights.get(spelling.company, 0))
        for phrase in phrases:
            if phrase.letters in SHARED_BRANDS and phrase.letters in self._sub_brands:
                weighed[phrase] |= dict.fromkeys(self._sub_brands[phrase.letters], 1.0)
        return weighed

    def _alike(self, phrases: list[Phrase]) -> Iterator[tuple[Phrase, Spelling]]:
        queries = [fold(phrase.letters) for phrase in phrases]
        for row, column in self._lookup.alike(queries):
            yield phrases[row], self._spellings[column]

    def _settle(
        self, phrase: Phrase, weights: dict[str, float], lines: Sequence[Line]
    ) -> TextMatch:
        best = max(weights.values())
        companies = {name for name, weight in weights.items() if weight > best - CLEAR_LEAD}
        shared = False
        # "Prime inc." is a company's own name, where "prime" alone may be anyone's brand.
        if not any(word.letters in LEGAL_FORMS for word in (phrase.after or phrase.following)[:1]):
            companies |= self._sub_brands.get(phrase.letters, set())
            shared = phrase.letters in SHARED_BRANDS
        certainty = sum(phrase.certainty) / len(phrase.certainty)
        return TextMatch(
            companies=tuple(sorted(companies)),
            contested=shared or len(companies) > 1,
            box=Box.around(lines[index].box for index in phrase.lines),
            text=" ".join(lines[index].text for index in phrase.lines),
            score=(1 - 0.5 * math.exp(-best / 2.5)) * (0.6 + 0.39 * certainty),
        )
