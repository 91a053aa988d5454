"""The rules for a logo class, whichever way it arrives, and the class list as a CSV file."""

import csv
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from haulsight.catalog.sheets import as_cells, read_rows
from haulsight.errors import BadInputError
from haulsight.freight.companies import LogoClass, Role
from haulsight.freight.naics import parse_code

MAX_NAME_LENGTH = 200
MAX_ALIASES = 50
MOST_ERRORS_SHOWN = 20

_HEADINGS = {
    heading: field
    for field, headings in {
        "name": ("name", "company", "company name"),
        "aliases": ("aliases", "alias"),
        "naics": ("naics", "naics code"),
        "role": ("role",),
    }.items()
    for heading in headings
}


def clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise BadInputError("the name is empty")
    if len(name) > MAX_NAME_LENGTH:
        raise BadInputError(f"{name[:30]!r}... is longer than {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise BadInputError(f"{name!r} contains a control character")
    return name


def name_key(name: str) -> str:
    """Equal for two names that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def make_class(
    name: str = "", aliases: Iterable[str] = (), naics: str | None = None, role: str | None = None
) -> LogoClass:
    kept = tuple(dict.fromkeys(clean_name(alias) for alias in aliases if alias.strip()))
    if len(kept) > MAX_ALIASES:
        raise BadInputError(f"more than {MAX_ALIASES} aliases")
    if any(";" in alias for alias in kept):
        raise BadInputError("an alias cannot contain ';', which separates aliases in a class list")
    if role and role.lower() not in list(Role):
        raise BadInputError(f"the role {role!r} is not one of {', '.join(Role)}")
    code = parse_code(naics) if naics else None
    return LogoClass(clean_name(name), kept, code, Role(role.lower()) if role else None)


def read_classes(path: Path) -> list[LogoClass]:
    """All of the list, or an error that names each bad line."""
    classes: dict[str, tuple[int, LogoClass]] = {}
    errors = []
    for line, row in read_rows(path, "name", _HEADINGS):
        try:
            aliases = row.get("aliases", "").split(";")
            read = make_class(row.get("name", ""), aliases, row.get("naics"), row.get("role"))
            first_line, first = classes.setdefault(name_key(read.name), (line, read))
            if (first.aliases, first.naics, first.role) != (read.aliases, read.naics, read.role):
                raise BadInputError(
                    f"{read.name!r} is also on line {first_line}, with other details"
                )
        except BadInputError as error:
            errors.append(f"{path}, line {line}: {error}")
    if len(errors) > MOST_ERRORS_SHOWN:
        errors[MOST_ERRORS_SHOWN:] = [f"and {len(errors) - MOST_ERRORS_SHOWN} more"]
    if errors:
        raise BadInputError("\n".join(errors))
    return [logo_class for _, logo_class in classes.values()]


def write_classes(path: Path, classes: Iterable[LogoClass]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "aliases", "naics", "role"])
        for each in classes:
            writer.writerow(as_cells([each.name, ";".join(each.aliases), each.naics, each.role]))
