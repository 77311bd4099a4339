"""A player's row as a plain record, for the paths that skip the ORM."""

from typing import Any, Final

import msgspec

from boards.rules.profiles import Look, Profile

COLUMNS: Final = """
    id, external_id, name, country, avatar, nullif(attributes, '{}')::text, banned, token_epoch, pins::text, name_locked
"""
_attributes = msgspec.json.Decoder(dict[str, str]).decode
_pins = msgspec.json.Decoder(dict[int, Look]).decode


class Person(msgspec.Struct, eq=False, gc=False):
    id: int
    profile: Profile
    name_locked: bool = False


def person(row: tuple[Any, ...]) -> Person:
    """From a row that starts with COLUMNS."""
    id, external_id, name, country, avatar, attributes, banned, token_epoch, pins, name_locked = row[:10]
    look = Look(name, country, avatar, _attributes(attributes) if attributes else {})
    return Person(id, Profile(external_id, look, banned, token_epoch, _pins(pins) if pins else {}), name_locked)
