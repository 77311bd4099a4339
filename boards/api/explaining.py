"""Turns msgspec's validation errors into sentences that name the field and what is allowed."""

import re
from functools import cache

import msgspec
from msgspec import inspect

from boards.rules.errors import Invalid

STEP = re.compile(r"\.(\w+)|\[[^]]*\]")
FIELD_FAULT = re.compile(r"Object (missing required|contains unknown) field `(.*)`", re.DOTALL)
PLACE = re.compile(r" - at `\$([\w.\[\]]*)`\Z")
QUOTED_CHARACTERS = 80

_type_info = cache(inspect.type_info)


def explained(kind: type, error: msgspec.ValidationError) -> Invalid:
    message, path, *_ = [*PLACE.split(str(error)), ""]
    expected = _type_at(_type_info(kind), path)
    if (fault := FIELD_FAULT.fullmatch(message)) and isinstance(expected, inspect.StructType):
        field = f"{path}.{fault[2][:QUOTED_CHARACTERS]}".removeprefix(".")
        if fault[1] == "missing required":
            return Invalid(f"{field} is required")
        return Invalid(f"{field} is not a field; use {', '.join(known.encode_name for known in expected.fields)}")
    field = path.removeprefix(".").replace("[...]", ": each value") or "the body"
    allowed = _allowed(expected)
    return Invalid(f"{field} must be {allowed}" if allowed else f"{field}: {message[:QUOTED_CHARACTERS]}")


def _type_at(expected: inspect.Type, path: str) -> inspect.Type:
    for name in STEP.findall(path):
        match expected:
            case inspect.StructType(fields=fields):
                expected = next((field.type for field in fields if field.encode_name == name), expected)
            case inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
                expected = inner
        expected = _without_null(expected)
    return expected


def _without_null(expected: inspect.Type) -> inspect.Type:
    if isinstance(expected, inspect.Metadata):
        return _without_null(expected.type)
    if isinstance(expected, inspect.UnionType):
        return _without_null(next(one for one in expected.types if not isinstance(one, inspect.NoneType)))
    return expected


def _allowed(expected: inspect.Type) -> str | None:
    match expected:
        case inspect.LiteralType(values=values):
            return f"one of {', '.join(map(str, values))}"
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType(ge=low, le=high):
            return f"a whole number{_span('from', low, high)}"
        case inspect.StrType(min_length=low, max_length=high):
            return f"a string{_span('of', low, high, ' characters')}"
        case inspect.CollectionType(min_length=low, max_length=high):
            return f"a list{_span('of', low, high, ' items')}"
        case inspect.DictType(min_length=low, max_length=high):
            return f"an object{_span('of', low, high, ' entries')}"
        case inspect.StructType():
            return "an object"
        case inspect.DateTimeType():
            return "an RFC 3339 time with a time zone, such as 2027-01-05T18:30:00Z"
    return None


def _span(word: str, low: int | None, high: int | None, unit: str = "") -> str:
    return "" if high is None else f" {word} {low or 0:,} to {high:,}{unit}"
