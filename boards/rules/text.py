"""What counts as an id, a name or a slug, and the words by which a name is found."""

import re

from anyascii import anyascii

from boards.rules import limits
from boards.rules.errors import Invalid

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
ATTRIBUTE = re.compile(r"[a-z][a-z0-9_-]{0,31}")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s.\d]{2,}")
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
WORD = re.compile(r"[a-z0-9]+")
# The first 32 letters of each word.
SEARCH_WORD = re.compile(r"([a-z0-9]{1,32})[a-z0-9]*")


def slug(field: str, value: str) -> str:
    if not SLUG.fullmatch(value):
        raise Invalid(
            f"{field} must be 1 to 64 lower-case letters, digits, '-' or '_', starting with a letter or digit"
        )
    return value


def attribute_name(field: str, value: str) -> str:
    if not ATTRIBUTE.fullmatch(value):
        raise Invalid(f"{field}: a name is 1 to 32 lower-case letters, digits, '-' or '_', starting with a letter")
    return value


def line(field: str, value: str, longest: int) -> str:
    """One line of free text, which may be empty."""
    if len(value) > longest or CONTROL.search(value):
        raise Invalid(f"{field} must be at most {longest} characters, with no control characters")
    return value


def identifier(field: str, value: str, longest: int) -> str:
    if not 0 < len(value) <= longest or not value.isprintable():
        raise Invalid(f"{field} must be 1 to {longest} printable characters")
    return value


def player_id(value: str, field: str = "player") -> str:
    identifier(field, value, limits.PLAYER_ID)
    if "@" in value and EMAIL.fullmatch(value.strip()):
        raise Invalid(f"{field} must not be an e-mail address, because player ids are public")
    return value


def search_words(name: str) -> set[str]:
    """The words of a name without case or accents: 'MICHAŁ Nowak' gives michal and nowak."""
    return set(SEARCH_WORD.findall(anyascii(name).lower()))
