"""The vote for each truck: from its logos and numbers to its companies."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from haulsight.freight.companies import LogoClass, Role, says_about_load
from haulsight.freight.identifiers import Identifier
from haulsight.vision.index import Index
from haulsight.vision.sightings import Company, Logo

# Nothing confirms a USDOT number that only the census knows, so it has to be read very surely.
CENSUS_CONFIDENCE = 0.95


def vote(
    index: Index, logos: Iterable[Logo], identifiers: Iterable[Identifier] = ()
) -> tuple[Company, ...]:
    """Everyone named: shippers before carriers before lessors, then by the size of their marks."""
    ballots = defaultdict(list)
    for logo in logos:
        if logo.name:
            ballots[logo.name].append(logo)
    by_size = sorted(
        ballots,
        key=lambda name: -sum(logo.score * math.sqrt(logo.box.area) for logo in ballots[name]),
    )
    companies = {
        name: Company(index.classes[name], _confidence([logo.score for logo in ballots[name]]))
        for name in by_size
    }
    for company in _owners(index, identifiers):
        name = company.logo_class.name
        companies[name] = replace(companies.get(name, company), cargo=company.cargo)
    return tuple(
        sorted(companies.values(), key=lambda each: -says_about_load(each.logo_class.role))
    )


def _owners(index: Index, identifiers: Iterable[Identifier]) -> Iterator[Company]:
    for each in identifiers:
        if each.type == "container" and (owner := index.owners.get(each.value[:4])):
            yield Company(owner, each.confidence, "identifier")
        elif each.type == "usdot":
            carrier = index.census(each.value)
            owner = index.owners.get(each.value)
            if carrier and not owner and each.confidence >= CENSUS_CONFIDENCE:
                owner = _class_of(index, carrier.name, carrier.role)
            if owner:
                yield Company(
                    owner, each.confidence, "identifier", carrier.cargo if carrier else ()
                )


def _class_of(index: Index, name: str, role: Role | None) -> LogoClass:
    """The catalog's class of that very name, so that one company is not counted under two."""
    known = index.names.exactly(name)
    return index.classes[known] if known else LogoClass(name, role=role)


def _confidence(scores: list[float]) -> float:
    """Marks on one truck tend to fail together, so each further one removes only some doubt."""
    best, *others = sorted(scores, reverse=True)
    return min(0.99, 1 - (1 - best) * math.prod(1 - score / 2 for score in others))
