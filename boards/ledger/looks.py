"""Checking and applying a change to a player's name, country, avatar or attributes."""

import re
from collections.abc import Mapping
from typing import TypedDict

from boards.models.countries import country_code
from boards.rules import limits, text
from boards.rules.errors import Invalid
from boards.rules.profiles import Look

AVATAR = re.compile(r"https://[A-Za-z0-9][!#-&(-;=?-\[\]-_a-~]*")


class LookChange(TypedDict, total=False):
    """An empty string clears a field or an attribute; what is absent stays."""

    name: str
    country: str
    avatar: str
    attributes: dict[str, str]


def look_change(
    name: str | None, country: str | None, attributes: Mapping[str, str | None] | None, avatar: str | None = None
) -> LookChange:
    change = LookChange()
    if name is not None:
        change["name"] = text.line("name", name, limits.NAME).strip()
    if country is not None:
        change["country"] = country and country_code(country)
    if avatar is not None:
        if avatar and (len(avatar) > limits.URL or not AVATAR.fullmatch(avatar)):
            raise Invalid(f"avatar must be an https URL of at most {limits.URL} characters")
        change["avatar"] = avatar
    if attributes:
        if "country" in attributes:
            raise Invalid("attributes must not have 'country', which is a field of its own")
        _check_count(attributes)
        change["attributes"] = {
            text.attribute_name("attributes", key): text.line(f"attributes.{key}", value or "", limits.ATTRIBUTE_VALUE)
            for key, value in attributes.items()
        }
    return change


def changed_look(look: Look, change: LookChange, keep_name: bool = False) -> Look:
    attributes = look.attributes
    if "attributes" in change:
        attributes = {key: value for key, value in (attributes | change["attributes"]).items() if value}
        _check_count(attributes)
    name = look.name if keep_name else change.get("name", look.name)
    return Look(name, change.get("country", look.country), change.get("avatar", look.avatar), attributes)


def _check_count(attributes: Mapping[str, object]) -> None:
    if len(attributes) > limits.ATTRIBUTES:
        raise Invalid(f"attributes: a player has at most {limits.ATTRIBUTES}")
