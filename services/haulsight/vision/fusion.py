"""From evidence to names: both branches, their fusion, and the vote for each truck."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from haulsight.freight.companies import Role, says_about_load
from haulsight.inference.runner import Runner
from haulsight.vision.evidence import LEAST_LINE_CONFIDENCE, Evidence, Mark
from haulsight.vision.index import Index
from haulsight.vision.logos.descriptors import describe
from haulsight.vision.sightings import Company, Logo
from haulsight.vision.text.names import TextMatch

# The paper's rule: where the two branches overlap by more than this, the text decides.
SAME_PLACE_IOU = 0.3
# Strangers' marks and bodywork stay under this likeness; a class must also lead the next one.
GALLERY_THRESHOLD = 0.75
GALLERY_LEAD = 0.03
# A mark that holds a contested word needs less, if its emblem adds to the likeness of the word.
# With no emblem it has to be the very lettering of a gallery picture.
CONTENDER_THRESHOLD = 0.65
EMBLEM_GAIN = 0.05
SAME_LETTERING = 0.9
# Unnamed marks score below every named one.
UNNAMED_CEILING = 0.5


def name_logos(runner: Runner, index: Index, evidence: Evidence) -> list[Logo]:
    """Every mark on the truck, named or not, the surest first."""
    matches = index.names.match(evidence.lines, evidence.box)
    logos = [_from_text(match, match.companies[0]) for match in matches if not match.contested]
    # Descriptors cost more than all the reading. A lessor's name alone leaves the haulier open.
    if all(index.classes[logo.name].role is Role.LESSOR for logo in logos if logo.name):
        for mark in evidence.marks if len(index.gallery) else ():
            if any(_same_place(mark, logo) for logo in logos):
                continue
            if logo := _from_gallery(runner, index, mark, matches):
                logos.append(logo)
                break
    for match in matches:
        if match.contested:
            logos = _settle(match, logos)
    return sorted(logos + _unnamed(evidence, logos), key=lambda logo: -logo.score)


def vote(index: Index, logos: Iterable[Logo]) -> tuple[Company, ...]:
    """Everyone named: shippers before carriers before lessors, then by the size of their marks."""
    ballots = defaultdict(list)
    for logo in logos:
        if logo.name:
            ballots[index.classes[logo.name]].append(logo)
    ranked = sorted(
        ballots,
        key=lambda logo_class: (
            -says_about_load(logo_class.role),
            -sum(logo.score * math.sqrt(logo.box.area) for logo in ballots[logo_class]),
        ),
    )
    return tuple(
        Company(each, _confidence([logo.score for logo in ballots[each]])) for each in ranked
    )


def _confidence(scores: list[float]) -> float:
    """Marks on one truck tend to fail together, so each further one removes only some doubt."""
    best, *others = sorted(scores, reverse=True)
    return min(0.99, 1 - (1 - best) * math.prod(1 - score / 2 for score in others))


def _from_text(match: TextMatch, name: str) -> Logo:
    return Logo(name, match.box, match.score, "text", match.text)


def _from_gallery(
    runner: Runner, index: Index, mark: Mark, matches: list[TextMatch]
) -> Logo | None:
    best, *others = index.gallery.rank(describe(runner, [mark.pixels])[0], 2)
    if any(other.score + GALLERY_LEAD > best.score for other in others):
        return None
    least = GALLERY_THRESHOLD
    for match in matches:
        if match.contested and best.name in match.companies and match.box.share_in(mark.box) > 0.5:
            # The describer reads, so the word alone resembles any mark that holds it. What
            # stands around the word has to add to the likeness.
            word = match.box.clip(mark.box).shift(-mark.box.x1, -mark.box.y1).crop(mark.pixels)
            alone = index.gallery.rank(describe(runner, [word])[0], 1)[0].score
            least = min(SAME_LETTERING, max(CONTENDER_THRESHOLD, alone + EMBLEM_GAIN))
    return Logo(best.name, mark.box, best.score, "image") if best.score >= least else None


def _same_place(mark: Mark, logo: Logo) -> bool:
    return mark.box.iou(logo.box) > SAME_PLACE_IOU


def _settle(match: TextMatch, logos: list[Logo]) -> list[Logo]:
    """A contested word goes to the one contender that the truck's other marks name, if any."""
    contenders = {logo.name for logo in logos if logo.name and logo.name in match.companies}
    if len(contenders) != 1:
        return logos
    (name,) = contenders
    for logo in logos:
        if logo.name == name and logo.branch == "image" and logo.box.nesting(match.box) > 0.5:
            both = replace(logo, branch="both", text=match.text)
            return [both if each is logo else each for each in logos]
    return [*logos, _from_text(match, name)]


def _unnamed(evidence: Evidence, named: Sequence[Logo]) -> list[Logo]:
    lines = [line for line in evidence.lines if line.confidence >= LEAST_LINE_CONFIDENCE]
    candidates = []
    for mark in evidence.marks:
        text = " ".join(line.text for line in lines if line.box.share_in(mark.box) > 0.8) or None
        score = UNNAMED_CEILING * mark.salience
        candidates.append(Logo(None, mark.box, score, "both" if text else "image", text))
    for line in lines:
        score = UNNAMED_CEILING * 0.3 * line.confidence
        candidates.append(Logo(None, line.box, score, "text", line.text))
    kept = list(named)
    for logo in candidates:
        if all(
            logo.box.iou(other.box) <= SAME_PLACE_IOU and logo.box.share_in(other.box) <= 0.8
            for other in kept
        ):
            kept.append(logo)
    return kept[len(named) :]
