"""From the two branches to named logos, by the paper's rule or by a site's decision tree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from haulsight.freight.companies import Role
from haulsight.inference.runner import Runner
from haulsight.vision import branches
from haulsight.vision.evidence import Evidence
from haulsight.vision.index import Index
from haulsight.vision.sightings import Logo
from haulsight.vision.text.names import TextMatch
from haulsight.vision.text.reading import LEAST_CONFIDENCE
from haulsight.vision.tuning import Tree

# Unnamed marks score below every named one.
UNNAMED_CEILING = 0.5


def name_logos(runner: Runner, index: Index, evidence: Evidence) -> list[Logo]:
    """Every mark on the truck, named or not, the surest first."""
    matches = branches.text_matches(index, evidence)
    logos = uncontested(matches, evidence)
    if tree := index.tuning.fusion:
        logos = list(by_tree(tree, branches.places(runner, index, evidence, logos)))
    # A lessor's name alone leaves the haulier open. Any other makes descriptors pointless.
    elif all(index.classes[logo.name].role is Role.LESSOR for logo in logos if logo.name):
        marks = branches.worth_describing(index, evidence)
        free = [
            mark for mark in marks if not any(branches.same_place(mark, each) for each in logos)
        ]
        logos += filter(None, [branches.from_gallery(runner, index, free, matches)])
    for match in matches:
        if match.contested:
            logos = _settle(match, logos, evidence)
    logos += list(branches.echoes(index, evidence, logos))
    return sorted(logos + _unnamed(evidence, logos), key=lambda logo: -logo.score)


def uncontested(matches: Sequence[TextMatch], evidence: Evidence) -> list[Logo]:
    """A name that stands twice in one mark, as in a web address under it, is one logo."""
    logos: list[Logo] = []
    for match in matches:
        logo = branches.from_text(match, match.companies[0], evidence)
        repeated = (each.name == logo.name and each.box.nesting(logo.box) > 0.7 for each in logos)
        if not match.contested and not any(repeated):
            logos.append(logo)
    return logos


def by_tree(tree: Tree, places: Sequence[branches.Place]) -> Iterator[Logo]:
    for place in places:
        verdict = tree.decide(place.features)
        if place.text and verdict in ("text", "both"):
            agreed = place.image and place.image.name == place.text.name
            yield replace(place.text, branch="both") if agreed else place.text
        elif place.image and verdict == "image":
            yield replace(place.image, score=max(place.image.score, UNNAMED_CEILING))


def _settle(match: TextMatch, logos: list[Logo], evidence: Evidence) -> list[Logo]:
    """A contested word goes to the one contender that the truck's other marks name, if any."""
    contenders = {logo.name for logo in logos if logo.name and logo.name in match.companies}
    if len(contenders) != 1:
        return logos
    (name,) = contenders
    for logo in logos:
        if logo.name == name and logo.branch == "image" and logo.box.nesting(match.box) > 0.5:
            both = replace(logo, branch="both", text=match.text)
            return [both if each is logo else each for each in logos]
    return [*logos, branches.from_text(match, name, evidence)]


def _unnamed(evidence: Evidence, named: Sequence[Logo]) -> list[Logo]:
    candidates = []
    for mark in (each for each in evidence.marks if each.box != evidence.box):
        text, score = evidence.lettering_in(mark.box) or None, UNNAMED_CEILING * mark.salience
        candidates.append(Logo(None, mark.box, score, "both" if text else "image", text))
    for line in evidence.lines:
        if line.confidence >= LEAST_CONFIDENCE and any(map(str.isalpha, line.text)):
            score = UNNAMED_CEILING * 0.2 * line.confidence
            candidates.append(Logo(None, line.box, score, "text", line.text))
    kept = list(named)
    for logo in candidates:
        if all(logo.box.iou(other.box) <= 0.45 for other in kept):
            kept.append(logo)
    return kept[len(named) :]
