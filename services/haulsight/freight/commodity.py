"""From what is known of a truck to the commodity that it most likely hauls."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from haulsight.freight import naics
from haulsight.freight.bodies import LOADS
from haulsight.freight.companies import Role

_TABLE, _OTHER_CODES = (
    tomllib.loads((files(__package__) / name).read_text(encoding="utf-8"))
    for name in ("sctg.toml", "loads.toml")
)

# A NAICS code at any level to its SCTG code, or to None to stop it inheriting its parent's.
SctgMapping = Mapping[str, str | None]
Basis = Literal["logo", "body", "identifier"]

SCTG_TITLES: dict[str, str] = {code: entry["title"] for code, entry in _TABLE.items()}
DEFAULT_MAPPING: SctgMapping = {
    industry: code for code, entry in _TABLE.items() for industry in entry["naics"].split()
}
CARGO_LOADS = {kind: set(codes.split()) for kind, codes in _OTHER_CODES["cargo"].items()}
UN_LOADS = {un: code for code, numbers in _OTHER_CODES["un"].items() for un in numbers.split()}


@dataclass(frozen=True)
class Clues:
    """Everything but the mapping that the commodity depends on."""

    naics: str | None = None
    role: Role | None = None
    named_by: Basis = "logo"
    body: str | None = None  # only if it is sure
    cargo: tuple[str, ...] = ()
    un: tuple[str, ...] = ()


@dataclass(frozen=True)
class Commodity:
    naics: str | None
    naics_title: str | None
    sctg: str | None
    sctg_title: str | None
    basis: Basis

    @classmethod
    def of(cls, code: str | None, sctg: str | None, basis: Basis) -> "Commodity | None":
        if code is None and sctg is None:
            return None
        return cls(code, code and naics.TITLES[code], sctg, sctg and SCTG_TITLES[sctg], basis)


def sctg_of(code: str, mapping: SctgMapping) -> str | None:
    """The entry for the code, or else for its nearest ancestor that has one."""
    return next((mapping[each] for each in naics.lineage(code) if each in mapping), None)


def infer_commodity(clues: Clues, mapping: SctgMapping = DEFAULT_MAPPING) -> Commodity | None:
    """A placard tells this very load. Then comes the company's industry, if the body can carry
    its goods; then a body built for one load; then the cargo that the carrier declared."""
    possible = LOADS.get(clues.body or "", SCTG_TITLES.keys())
    # A lessor's trailer can hold anything, whatever else the lessor does for a living.
    own = clues.naics and clues.role != Role.LESSOR and sctg_of(clues.naics, mapping)
    declared = {code for kind in clues.cargo for code in CARGO_LOADS.get(kind, SCTG_TITLES)}
    candidates: list[tuple[set[str], Basis]] = [
        ({UN_LOADS[number] for number in clues.un if number in UN_LOADS}, "identifier"),
        ({own}.intersection(possible) if own else set(), clues.named_by),
        (set(possible), "body"),
        (declared.intersection(possible), "identifier"),
    ]
    for codes, basis in candidates:
        if len(codes) == 1:
            return Commodity.of(clues.naics, codes.pop(), basis)
    return Commodity.of(clues.naics, None, clues.named_by)
