"""The ways a company's name may be painted, and how much each one proves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from haulsight.vision.text.words import (
    COMMON_WORDS,
    EQUIPMENT,
    LEGAL_FORMS,
    TRADE_WORDS,
    find_hosts,
    fold,
    plain,
    split_words,
)

# A name with its trade words left off ("Stevens" for Stevens Transport) needs this many letters.
SHORTEST_CORE = 5


@dataclass(frozen=True)
class Spelling:
    company: str
    letters: str  # the words run together, since readers lose and invent spaces
    core: tuple[int, int]  # the span of `letters` between any leading and trailing trade words
    common: bool  # made only of everyday words
    single: bool  # one word
    omitted: frozenset[str] = frozenset()  # the trade words left off, if this is only the core

    @property
    def core_length(self) -> int:
        return self.core[1] - self.core[0]


def spellings_of(company: str, names: Sequence[str]) -> Iterator[Spelling]:
    for name in names:
        text = plain(name)
        hosts = [["".join(text[place] for place in host)] for host in find_hosts(text)[1]]
        for words in hosts or _word_lists(name):
            yield from _spell(company, words)


def telling_parts(names: Sequence[str]) -> set[str]:
    """Folded pieces of the names, one of which any lettering that matches them nearly holds."""
    cores = {each.letters[slice(*each.core)] for each in spellings_of("", names)}
    words = {word for name in names for word in split_words(name) if len(word) > 3}
    return set(map(fold, cores | (words - TRADE_WORDS - LEGAL_FORMS)))


def sub_brands(company: str, aliases: Sequence[str]) -> set[str]:
    """What aliases add to the name. Given "Amazon Prime", a fleet may paint "prime" alone."""
    own = _without_legal_form(split_words(company))
    extended = (_without_legal_form(split_words(alias)) for alias in aliases)
    return {"".join(words[len(own) :]) for words in extended if words[: len(own)] == own} - {""}


def _word_lists(name: str) -> Iterator[list[str]]:
    words = split_words(name)
    bare = _without_legal_form(words)
    yield bare
    if bare != words:
        yield words
    if "&" in name:
        yield _without_legal_form(split_words(name.replace("&", " AND ")))
    if "AND" in bare:
        yield [word for word in bare if word != "AND"]
    if name.endswith("Co") and len(bare) == 1 and len(bare[0]) > SHORTEST_CORE + 1:
        yield [bare[0].removesuffix("CO")]  # a legal form written as part of the word


def _spell(company: str, words: list[str]) -> Iterator[Spelling]:
    filler = [word in TRADE_WORDS or word in LEGAL_FORMS for word in words]
    # "A" is an article in a slogan but an initial in a name such as "A & A Trucking".
    telling = [index for index, word in enumerate(words) if not filler[index] or word == "A"]
    letters = "".join(words)
    if not telling:
        # Such a name can only be matched whole, as in "Federal Express" or "U.S. Foods".
        if len(words) > 1:
            yield Spelling(company, letters, (0, len(letters)), common=True, single=False)
        return
    before, core, after = (
        words[: telling[0]],
        words[telling[0] : telling[-1] + 1],
        words[telling[-1] + 1 :],
    )
    start, core_letters = len("".join(before)), "".join(core)
    common = all(word in COMMON_WORDS or word in TRADE_WORDS or word.isdigit() for word in core)
    span = start, start + len(core_letters)
    if letters not in EQUIPMENT:
        yield Spelling(company, letters, span, common, single=len(words) == 1)
    omitted = frozenset(before + after)
    everyday = common and len(core) == 1
    telling_alone = len(core_letters) >= SHORTEST_CORE and core_letters not in EQUIPMENT
    if omitted - LEGAL_FORMS and telling_alone and not everyday:
        span = 0, len(core_letters)
        yield Spelling(company, core_letters, span, common, len(core) == 1, omitted)


def _without_legal_form(words: list[str]) -> list[str]:
    for end in range(1, len(words)):
        tail = words[end:]
        # Dotted forms arrive letter by letter: "L.L.C.", "S.A.".
        if "".join(tail) in LEGAL_FORMS or all(word in LEGAL_FORMS for word in tail):
            return words[:end]
    return words
