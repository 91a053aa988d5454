"""From the views of one truck to its names. Stored evidence is named again the same way."""

from collections.abc import Sequence
from typing import NamedTuple

from haulsight.freight.identifiers import Identifier
from haulsight.inference.runner import Runner
from haulsight.vision.evidence import Evidence
from haulsight.vision.fusion import name_logos
from haulsight.vision.identifiers.numbers import find_identifiers, surest
from haulsight.vision.index import Index
from haulsight.vision.sightings import Company, Logo
from haulsight.vision.voting import vote


class Names(NamedTuple):
    logos: tuple[Logo, ...]
    companies: tuple[Company, ...]
    identifiers: tuple[Identifier, ...]


def name_views(runner: Runner, index: Index, views: Sequence[Evidence]) -> Names:
    """The logos are those of the first view, and one for each name that only others show."""
    logos, *others = (name_logos(runner, index, view) for view in views)
    found = [*logos, *(logo for each in others for logo in each)]
    for logo in found[len(logos) :]:
        if logo.name and all(logo.name != other.name for other in logos):
            logos.append(logo)
    identifiers = surest(each for view in views for each in find_identifiers(view.lines))
    return Names(
        tuple(sorted(logos, key=lambda logo: -logo.score)),
        vote(index, found, identifiers),
        tuple(identifiers),
    )
