"""The rules for a logo class, whichever way it arrives."""

import unicodedata
from collections.abc import Callable, Iterable

from haulsight.errors import BadInputError
from haulsight.freight.companies import LogoClass, Role
from haulsight.freight.identifiers import parse_container_prefix, parse_usdot
from haulsight.freight.naics import parse_code

MAX_NAME_LENGTH = 200
MAX_ALIASES, MAX_NUMBERS = 50, 500


def clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise BadInputError("the name is empty")
    if not any(map(str.isalnum, name)):
        raise BadInputError(f"{name[:30]!r} has no letter or digit")
    if len(name) > MAX_NAME_LENGTH:
        raise BadInputError(f"{name[:30]!r}... is longer than {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise BadInputError(f"{name!r} contains a control character")
    return name


def name_key(name: str) -> str:
    """Equal for two names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def make_class(
    name: str = "",
    aliases: Iterable[str] = (),
    naics: str | None = None,
    role: str | None = None,
    usdot: Iterable[str] = (),
    container_prefixes: Iterable[str] = (),
) -> LogoClass:
    kept = _distinct(clean_name, aliases, MAX_ALIASES, "aliases")
    if any(";" in alias for alias in kept):
        raise BadInputError("an alias cannot contain ';', which separates aliases in a class list")
    if role and role.lower() not in list(Role):
        raise BadInputError(f"the role {role!r} is not one of {', '.join(Role)}")
    return LogoClass(
        clean_name(name),
        kept,
        parse_code(naics) if naics else None,
        Role(role.lower()) if role else None,
        _distinct(parse_usdot, usdot, MAX_NUMBERS, "USDOT numbers"),
        _distinct(parse_container_prefix, container_prefixes, MAX_NUMBERS, "container prefixes"),
    )


def shared_number(classes: Iterable[LogoClass]) -> str | None:
    """A message, if two classes claim one USDOT number or container prefix."""
    owners: dict[str, str] = {}
    for each in classes:
        for number in each.usdot + each.container_prefixes:
            if owners.setdefault(number, each.name) != each.name:
                return f"{number} belongs to both {owners[number]!r} and {each.name!r}"
    return None


def _distinct(
    parse: Callable[[str], str], texts: Iterable[str], most: int, noun: str
) -> tuple[str, ...]:
    kept = tuple(dict.fromkeys(parse(text) for text in texts if text.strip()))
    if len(kept) > most:
        raise BadInputError(f"more than {most} {noun}")
    return kept
