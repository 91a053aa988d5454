"""A company as the catalog knows it."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    SHIPPER = "shipper"  # hauls its own goods
    CARRIER = "carrier"  # hauls for hire
    LESSOR = "lessor"  # owns the equipment only


@dataclass(frozen=True)
class LogoClass:
    name: str
    aliases: tuple[str, ...] = ()
    naics: str | None = None
    role: Role | None = None
    usdot: tuple[str, ...] = ()
    container_prefixes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Carrier:
    """What the FMCSA census says of a USDOT number."""

    name: str
    role: Role | None
    cargo: tuple[str, ...]  # the kinds that it declared, such as "livestock"


def says_about_load(role: Role | None) -> int:
    """Higher for the role whose name tells more about what a truck carries."""
    return {Role.SHIPPER: 2, Role.LESSOR: 0}.get(role, 1) if role else 1
