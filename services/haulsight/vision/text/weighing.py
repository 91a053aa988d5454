"""How much a phrase proves that a spelling is on the truck, counted in letters."""

from rapidfuzz.distance import Levenshtein

from haulsight.vision.text.phrases import Phrase
from haulsight.vision.text.spellings import Spelling
from haulsight.vision.text.words import COMMON_WORDS, LEGAL_FORMS, TRADE_WORDS, fold

# A difference costs this many letters where the reader was unsure, and where it was sure. So a
# clearly read "Warner" is not Werner, while a name of nine letters survives any one error.
UNSURE_EDIT, SURE_EDIT = 2.0, 5.0
# Where the name's letter was the reader's own second choice, it costs only this share of that.
RUNNER_UP_SHARE = 0.4
LEAST_LEFT_AFTER_EDITS = 4.0
SHORTEST_WITH_INITIAL = 6
# Trade words add a little weight to a name, and may be a quarter misread.
TRADE_LETTER = 0.3
TRADE_EDIT_SHARE = 0.25
# Names this short turn up by chance in plates, fleet numbers and smudges.
SHORT_NAME = 4
SHORT_NAME_CERTAINTY = 0.8
# A single word shorter than this may be the tail of a longer name.
UNMISTAKABLE_WORD = 9
LEAST_CERTAINTY = 0.55

_CONFUSED = {frozenset(pair) for pair in "IL IT IJ OQ OD OC CG EF EL UV B8 BR HN MN Z2 G6".split()}  # noqa: SIM905


def weigh(phrase: Phrase, spelling: Spelling, prominent: bool) -> float:
    """Zero if the phrase does not show the spelling."""
    certainty = sum(phrase.certainty) / len(phrase.certainty)
    if certainty < LEAST_CERTAINTY or not _fits_context(phrase, spelling, prominent):
        return 0
    if len(spelling.letters) <= SHORT_NAME:
        exact = phrase.letters == spelling.letters and len(phrase.letters) > 1
        return len(phrase.letters) if exact and certainty >= SHORT_NAME_CERTAINTY else 0
    core_cost, trade_edits = _edit_costs(phrase, spelling)
    trade_letters = len(spelling.letters) - spelling.core_length
    if trade_edits > TRADE_EDIT_SHARE * trade_letters:
        return 0
    if core_cost:
        real_words = all(word.is_filler or word.letters in COMMON_WORDS for word in phrase.words)
        if real_words or spelling.core_length - core_cost < LEAST_LEFT_AFTER_EDITS:
            return 0
    return spelling.core_length - core_cost + TRADE_LETTER * (trade_letters - 2 * trade_edits)


def _fits_context(phrase: Phrase, spelling: Spelling, prominent: bool) -> bool:
    """Whether the words around the phrase leave it standing as this name."""
    if spelling.omitted and _names_another_trade(phrase, spelling):
        return False
    if phrase.in_address:
        return len(spelling.letters) > 2
    before, after = (
        [word for word in side if not word.is_filler and len(word.letters) > 1]
        for side in (phrase.before, phrase.after)
    )
    alone = not before and not after
    if len(spelling.letters) <= 2 or (spelling.common and (spelling.single or spelling.omitted)):
        return alone and prominent
    if len(spelling.letters) <= SHORT_NAME:
        return not before and not any(word.letters not in COMMON_WORDS for word in after)
    lettered = [word for word in before + after if word.letters.isalpha()]
    if spelling.omitted:
        return not lettered
    if spelling.single and len(spelling.letters) < UNMISTAKABLE_WORD:
        return not (phrase.before and phrase.before[-1] in lettered)
    return True


def _names_another_trade(phrase: Phrase, spelling: Spelling) -> bool:
    """ "Hemphill Towing" is not Hemphill Farms, but "Swift Transport" is Swift Transportation."""
    beside = phrase.before[-1:] + (phrase.after or phrase.following)[:1]
    painted = {word.letters[:5] for word in beside if word.letters in TRADE_WORDS - LEGAL_FORMS}
    return bool(painted) and not painted & {word[:5] for word in spelling.omitted}


def _edit_costs(phrase: Phrase, spelling: Spelling) -> tuple[float, int]:
    """The cost of the differences in the name's core, and their number in its trade words."""
    read, name, certainty = fold(phrase.letters), fold(spelling.letters), phrase.certainty
    start, end = spelling.core
    core_cost, trade_edits = 0.0, 0
    for edit in Levenshtein.editops(read, name):
        kind, at, place = edit.tag, edit.src_pos, edit.dest_pos
        extra = kind == "delete"
        if not (start <= place < end or (extra and place == end)):
            trade_edits += 1
            continue
        local = min(certainty[max(0, at - 1) : at + 1]) if kind == "insert" else certainty[at]
        sureness = min(1.0, max(0.0, (local - 0.7) / 0.28))
        if kind == "replace" and frozenset((read[at], name[place])) in _CONFUSED:
            sureness /= 2
        # A stylised initial goes unread, and an emblem before a name reads as a letter.
        if kind != "replace" and at == place == 0 and len(name) >= SHORTEST_WITH_INITIAL:
            sureness = 0
        cost = UNSURE_EDIT + (SURE_EDIT - UNSURE_EDIT) * sureness
        second_choice = kind == "replace" and fold(phrase.runners_up[at]) == name[place]
        core_cost += cost * (RUNNER_UP_SHARE if second_choice else 1)
    return core_cost, trade_edits
