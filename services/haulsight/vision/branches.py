"""What each branch makes of the evidence, before the two are fused."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from haulsight.inference.runner import Runner
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence, Mark
from haulsight.vision.index import Index
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.gallery import Likeness
from haulsight.vision.sightings import Logo
from haulsight.vision.text.names import TextMatch
from haulsight.vision.text.spellings import telling_parts
from haulsight.vision.text.words import fold, lettering_key

# The paper's rule: where the two branches overlap by more than this, they speak of one place.
SAME_PLACE_IOU = 0.3
# Descriptors cost more than all the reading, so only the likeliest marks get one.
MOST_DESCRIBED, LEAST_SALIENCE = 2, 0.5
# Windows and braces pass 0.9 now and then, while real marks nearly all lie above this.
LEAST_CONFIDENCE = 0.985
# The head takes it for granted that it is shown a mark, so the finder's doubt shifts its log odds.
SALIENCE_WEIGHT = 8
VOTE_SHARE = 0.6
# A mark that holds a contested word needs less, if its emblem adds to the likeness of the word.
# With no emblem it has to be the very lettering of a gallery picture.
CONTENDER_CONFIDENCE = 0.6
EMBLEM_GAIN = 0.05
SAME_LETTERING = 0.9
# A name is reported with the box of the mark around it, unless that is this many times its size.
LARGEST_LOCKUP = 30
ECHO_LIKENESS, ECHO_SCORE = 55, 0.45


@dataclass(frozen=True)
class Place:
    """One spot on a truck, with each branch's best guess, however poor."""

    text: Logo | None
    image: Logo | None
    likeness: float
    salience: float

    @property
    def features(self) -> list[float]:
        text, image = self.text, self.image
        scores = [each.score if each else 0 for each in (text, image)]
        return [
            *scores,
            self.likeness,
            self.salience,
            bool(text and image and text.name == image.name),
        ]


def text_matches(index: Index, evidence: Evidence) -> list[TextMatch]:
    refused = index.mistakes.lettering
    return [
        match
        for match in index.names.match(evidence.lines, evidence.box)
        if (match.companies[0], lettering_key(match.text)) not in refused
    ]


def from_text(match: TextMatch, name: str, evidence: Evidence) -> Logo:
    around = (
        mark.box
        for mark in evidence.marks
        if match.box.share_in(mark.box) > 0.6 and mark.box.area < LARGEST_LOCKUP * match.box.area
    )
    return Logo(
        name, Box.around([match.box, next(around, match.box)]), match.score, "text", match.text
    )


def echoes(index: Index, evidence: Evidence, named: list[Logo]) -> Iterator[Logo]:
    """Lettering too poor to name a company can still be its mark again, on a door or a nose."""
    taken = [logo.box for logo in named]
    for name in dict.fromkeys(logo.name for logo in named if logo.name):
        parts = list(telling_parts([name, *index.classes[name].aliases]))
        for line in evidence.lines:
            best = process.extractOne(fold(lettering_key(line.text)), parts, scorer=fuzz.ratio)
            if best and best[1] >= ECHO_LIKENESS and len(line.text) > 2:
                score = ECHO_SCORE + best[1] / 1000
                logo = from_text(
                    TextMatch((name,), False, line.box, line.text, score), name, evidence
                )
                if all(logo.box.nesting(box) < 0.5 for box in taken):
                    taken.append(logo.box)
                    yield logo


def likeliest_marks(evidence: Evidence) -> list[Mark]:
    if evidence.exhaustive:
        return list(evidence.marks)
    return [mark for mark in evidence.marks if mark.salience >= LEAST_SALIENCE][:MOST_DESCRIBED]


def worth_describing(index: Index, evidence: Evidence) -> list[Mark]:
    return likeliest_marks(evidence) if len(index.gallery) else []


def from_gallery(
    runner: Runner, index: Index, marks: list[Mark], matches: list[TextMatch]
) -> Logo | None:
    """The first mark that is surely a class's. Earlier ones that lean the same way vote for it,
    which is how a mark that is cut off or seen in pieces gets named."""
    votes: defaultdict[str, float] = defaultdict(float)
    for mark in marks:
        best = _best(runner, index, mark)
        odds = _logit(best.confidence) + SALIENCE_WEIGHT * (mark.salience - 0.5)
        confidence = 1 / (1 + math.exp(-odds - votes[best.name]))
        word = next((each for each in matches if _holds(mark, best, each)), None)
        if (
            word
            and best.confidence >= CONTENDER_CONFIDENCE
            and _adds_to(runner, index, mark, best, word)
        ):
            return _from_likeness(best, mark)
        if not word:
            if confidence >= LEAST_CONFIDENCE:
                return _from_likeness(best._replace(confidence=confidence), mark)
            votes[best.name] += VOTE_SHARE * max(0, odds)
    return None


def _logit(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))


def _holds(mark: Mark, best: Likeness, match: TextMatch) -> bool:
    return match.contested and best.name in match.companies and match.box.share_in(mark.box) > 0.5


def _adds_to(runner: Runner, index: Index, mark: Mark, best: Likeness, word: TextMatch) -> bool:
    """The describer reads, so a word alone resembles any mark that holds it. What stands around
    the word has to add to the likeness."""
    if best.score >= SAME_LETTERING:
        return True
    pixels = mark.pixels()
    place = word.box.clip(mark.box).shift(-mark.box.x1, -mark.box.y1)
    place = place.scale(pixels.shape[1] / mark.box.width).grow(1, 1)
    alone = index.gallery.rank(describe(runner, [place.crop(pixels)])[0], 1)[0]
    return best.score >= alone.score + EMBLEM_GAIN


def places(runner: Runner, index: Index, evidence: Evidence, named: list[Logo]) -> list[Place]:
    """Both branches at every spot. `named` is what the text branch found."""
    found, left = [], list(named)
    for mark in worth_describing(index, evidence):
        best = _best(runner, index, mark)
        text = next((logo for logo in left if same_place(mark, logo)), None)
        left = [logo for logo in left if logo is not text]
        found.append(Place(text, _from_likeness(best, mark), best.score, mark.salience))
    return found + [Place(logo, None, 0, 0) for logo in left]


def same_place(mark: Mark, logo: Logo) -> bool:
    return mark.box.iou(logo.box) > SAME_PLACE_IOU


def _best(runner: Runner, index: Index, mark: Mark) -> Likeness:
    descriptor = mark.described(runner)
    best = index.gallery.rank(descriptor, 1, index.tuning.marks)[0]
    mistaken = index.mistakes.marks.rank(descriptor, 5)
    if any(each.name == best.name and each.score > best.score for each in mistaken):
        return Likeness(best.name, 0, 0)
    return best


def _from_likeness(best: Likeness, mark: Mark) -> Logo:
    return Logo(best.name, mark.box, min(0.99, best.confidence), "image")
