"""Turning names and lettering into comparable words, and knowing which words say little."""

import re
import tomllib
from importlib.resources import files

from anyascii import anyascii

_LISTS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
LEGAL_FORMS, TRADE_WORDS, COMMON_WORDS, EQUIPMENT, SHARED_BRANDS = (
    frozenset(_LISTS[name].upper().split())
    for name in ("legal_forms", "trade_words", "common_words", "equipment", "shared_brands")
)

# Characters that a reader cannot tell apart in most typefaces.
_LOOKALIKES = str.maketrans("015", "OIS")
_WORD = re.compile(r"[A-Z0-9]+")
# An address's host name, with whatever a reader made of the "www." before it.
_WEB_ADDRESS = re.compile(
    r"(?:\S*@|HTTPS?://)?(?:W{2,4}[. ]?)?([A-Z0-9-]+)\.(?:COM?|NET|ORG|GOV|BIZ|INFO)\b\S*"
    r"|(?:\S*@|W{3}[. ]?)([A-Z0-9-]+)\.[A-Z]\S*"
)


def plain(text: str) -> str:
    """Upper-case ASCII, with what is inside a word (apostrophes, accents) closed up."""
    return anyascii(text).upper().replace("'", "").replace("`", "")


def split_words(text: str) -> list[str]:
    return _WORD.findall(plain(text))


def lettering_key(text: str) -> str:
    return "".join(split_words(text))


def find_words(text: str) -> list[list[int]]:
    """For each word of a plain text, the places of its letters."""
    return [list(range(*match.span())) for match in _WORD.finditer(text)]


def find_hosts(text: str) -> tuple[str, list[list[int]]]:
    """A plain text with its addresses blanked, and the places of each host name's letters."""
    spans = (match.span(match.lastindex or 0) for match in _WEB_ADDRESS.finditer(text))
    hosts = [[place for place in range(*span) if text[place] != "-"] for span in spans]
    return _WEB_ADDRESS.sub(lambda match: " " * len(match[0]), text), list(filter(None, hosts))


def fold(letters: str) -> str:
    return letters.translate(_LOOKALIKES)
