"""What each branch makes of the evidence, before the two are fused."""

from dataclasses import dataclass

from haulsight.inference.runner import Runner
from haulsight.vision.boxes import Box
from haulsight.vision.evidence import Evidence, Mark
from haulsight.vision.index import Index
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.logos.gallery import Likeness
from haulsight.vision.sightings import Logo
from haulsight.vision.text.names import TextMatch
from haulsight.vision.text.words import split_words

# The paper's rule: where the two branches overlap by more than this, they speak of one place.
SAME_PLACE_IOU = 0.3
# Descriptors cost more than all the reading, so only the likeliest marks get one.
MOST_DESCRIBED, LEAST_SALIENCE = 2, 0.3
LEAST_CONFIDENCE = 0.85
# A mark that holds a contested word needs less, if its emblem adds to the likeness of the word.
# With no emblem it has to be the very lettering of a gallery picture.
CONTENDER_CONFIDENCE = 0.6
EMBLEM_GAIN = 0.05
SAME_LETTERING = 0.9
# A name is reported with the box of the mark around it, unless that is this many times its size.
LARGEST_LOCKUP = 15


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


def lettering_key(text: str) -> str:
    return "".join(split_words(text))


def from_text(match: TextMatch, name: str, evidence: Evidence) -> Logo:
    around = (
        mark.box
        for mark in evidence.marks
        if match.box.share_in(mark.box) > 0.6 and mark.box.area < LARGEST_LOCKUP * match.box.area
    )
    return Logo(
        name, Box.around([match.box, next(around, match.box)]), match.score, "text", match.text
    )


def likeliest_marks(evidence: Evidence) -> list[Mark]:
    return [mark for mark in evidence.marks if mark.salience >= LEAST_SALIENCE][:MOST_DESCRIBED]


def worth_describing(index: Index, evidence: Evidence) -> list[Mark]:
    return likeliest_marks(evidence) if len(index.gallery) else []


def from_gallery(runner: Runner, index: Index, mark: Mark, matches: list[TextMatch]) -> Logo | None:
    best = _best(runner, index, mark)
    accepted = best.confidence >= LEAST_CONFIDENCE
    for match in matches:
        if match.contested and best.name in match.companies and match.box.share_in(mark.box) > 0.5:
            # The describer reads, so the word alone resembles any mark that holds it. What
            # stands around the word has to add to the likeness.
            pixels = mark.pixels()
            word = match.box.clip(mark.box).shift(-mark.box.x1, -mark.box.y1)
            word = word.scale(pixels.shape[1] / mark.box.width).grow(1, 1)
            alone = index.gallery.rank(describe(runner, [word.crop(pixels)])[0], 1)[0].score
            gained = best.score >= min(SAME_LETTERING, alone + EMBLEM_GAIN)
            accepted = gained and best.confidence >= CONTENDER_CONFIDENCE
    return _from_likeness(best, mark) if accepted else None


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
