"""USDOT, MC, container and UN numbers."""

import re
from dataclasses import dataclass
from typing import Literal

from haulsight.errors import BadInputError

IdentifierType = Literal["usdot", "mc", "container", "un"]


@dataclass(frozen=True)
class Identifier:
    type: IdentifierType
    value: str
    confidence: float


def identifier_key(text: str) -> str:
    """Equal for the ways in which one number is typed: "USDOT 012345" and "12345"."""
    bare = re.sub(r"[^A-Z0-9]", "", text.upper())
    return re.sub(r"^(?:(?:US)?DOT|MC|UN)?0*(?=\d+$)", "", bare)


def parse_usdot(text: str) -> str:
    """Spreadsheets turn 296052 into 296052.0 or 296,052."""
    number = identifier_key(re.sub(r"\.00?$", "", text.strip()))
    if not re.fullmatch(r"[1-9]\d{0,7}", number) or re.search(r"\d,\d{4}|\d[ /]+\d{4}", text):
        raise BadInputError(f"{text!r} is not one USDOT number")
    return number


def parse_container_prefix(text: str) -> str:
    prefix = text.strip().upper()
    if not re.fullmatch(r"[A-Z]{3}[UJZ]?", prefix):
        raise BadInputError(f"{text!r} is not a container prefix such as MSCU")
    return prefix.ljust(4, "U")
