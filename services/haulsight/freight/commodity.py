"""From a company to the commodity that it most likely hauls."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from haulsight.freight import naics
from haulsight.freight.companies import LogoClass, Role

_TABLE = tomllib.loads((files(__package__) / "sctg.toml").read_text(encoding="utf-8"))

# A NAICS code at any level to its SCTG code, or to None to stop it inheriting its parent's.
SctgMapping = Mapping[str, str | None]

SCTG_TITLES: dict[str, str] = {code: entry["title"] for code, entry in _TABLE.items()}
DEFAULT_MAPPING: SctgMapping = {
    industry: code for code, entry in _TABLE.items() for industry in entry["naics"].split()
}


@dataclass(frozen=True)
class Commodity:
    naics: str
    naics_title: str
    sctg: str | None
    sctg_title: str | None
    basis: Literal["logo", "body", "identifier"] = "logo"

    @classmethod
    def of(cls, code: str, sctg: str | None) -> "Commodity":
        return cls(code, naics.TITLES[code], sctg, SCTG_TITLES[sctg] if sctg else None)


def sctg_of(code: str, mapping: SctgMapping) -> str | None:
    """The entry for the code, or else for its nearest ancestor that has one."""
    return next((mapping[each] for each in naics.lineage(code) if each in mapping), None)


def load_of(code: str, role: str | None, mapping: SctgMapping) -> str | None:
    """A lessor's trailer can hold anything, whatever else the lessor does for a living."""
    return None if role == Role.LESSOR else sctg_of(code, mapping)


def infer_commodity(company: LogoClass) -> Commodity | None:
    if company.naics is None:
        return None
    return Commodity.of(company.naics, load_of(company.naics, company.role, DEFAULT_MAPPING))
