"""Countries by ISO code, IOC code or English name."""

import re
from functools import cache

from anyascii import anyascii
from django.utils import translation
from django_countries import countries
from django_countries.data import COUNTRIES
from django_countries.ioc_data import IOC_TO_ISO

from boards.rules.errors import Invalid
from boards.rules.text import WORD

# What django-countries lacks: Kosovo, older IOC codes, and the names that sports tables use.
KOSOVO = "XK"
OTHER_SPELLINGS = {
    KOSOVO: ("KOS", "XKX"),
    "CD": ("DR Congo", "Democratic Republic of the Congo"),
    "CG": ("Republic of the Congo",),
    "CI": ("Ivory Coast",),
    "CN": ("People's Republic of China",),
    "CV": ("Cape Verde",),
    "CZ": ("Czech Republic",),
    "GB": ("UK", "Great Britain"),
    "HK": ("Hong Kong, China", "Hong Kong China"),
    "IR": ("Islamic Republic of Iran",),
    "KP": ("DPR Korea", "Democratic People's Republic of Korea"),
    "KR": ("Republic of Korea",),
    "LB": ("LIB",),
    "MD": ("Republic of Moldova",),
    "MK": ("Macedonia",),
    "MO": ("Macau",),
    "RO": ("ROM",),
    "SG": ("SIN",),
    "SZ": ("Swaziland",),
    "TL": ("East Timor",),
    "TR": ("Turkey",),
    "TT": ("TRI",),
    "TW": ("Chinese Taipei",),
    "TZ": ("United Republic of Tanzania",),
    "US": ("United States",),
}


@cache
def names() -> dict[str, str]:
    """The everyday English name of each two-letter code."""
    with translation.override(None):
        return {code: str(name) for code, name in countries} | {KOSOVO: "Kosovo", "US": "United States"}


def country_code(spelling: str, field: str = "country") -> str:
    if spelling in names():
        return spelling
    codes = _spellings().get(_plain(spelling[:100]), set())
    if len(codes) > 1:
        choices = " or ".join(f"{code} for {names()[code]}" for code in sorted(codes))
        raise Invalid(f"{field} '{spelling}' means different countries to ISO and the IOC; use {choices}")
    if not codes:
        raise Invalid(f"{field} must be an ISO or IOC code or an English name, such as DE, GER or Germany")
    return next(iter(codes))


def _plain(spelling: str) -> str:
    """'Korea, South' and 'South Korea' come out alike, and so do 'St. Lucia' and 'Saint Lucia'."""
    parts = re.split("[,(]", anyascii(spelling).lower().replace("&", "and"), maxsplit=1)
    words = WORD.findall(" ".join(reversed(parts)))
    return "".join("saint" if word == "st" and len(words) > 1 else word for word in words if word != "the")


@cache
def _spellings() -> dict[str, set[str]]:
    pairs = list(IOC_TO_ISO.items())
    with translation.override(None):
        for code, name in names().items():
            spellings = (code, name, countries.alpha3(code), COUNTRIES.get(code), *OTHER_SPELLINGS.get(code, ()))
            pairs += [(str(spelling), code) for spelling in spellings if spelling]
    found: dict[str, set[str]] = {}
    for spelling, code in pairs:
        if code in names():
            found.setdefault(_plain(spelling), set()).add(code)
    return found
