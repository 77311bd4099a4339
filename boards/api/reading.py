"""Reads bodies and queries into typed records."""

from decimal import Decimal
from functools import cache
from typing import Any

import msgspec

from boards.api.explaining import QUOTED_CHARACTERS, explained
from boards.rules.errors import Invalid, Refusal


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, float_hook=Decimal)


def read_json[T](kind: type[T], body: bytes | msgspec.Raw) -> T:
    """A fraction arrives as a Decimal, never as a float."""
    try:
        value: T = _decoder(kind).decode(body)  # type: ignore[arg-type]
    except msgspec.ValidationError as error:
        raise explained(kind, error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"the body must be JSON in UTF-8: {error}") from None
    except RecursionError:
        raise Invalid("the body is nested too deeply") from None
    except ArithmeticError:
        raise Invalid("a number in the body is out of range") from None
    return value


def read_query[T](kind: type[T], query: dict[str, Any]) -> T:
    """Reads the parameters that `kind` has, and leaves the others to the caller."""
    return read_fields(kind, {name: values[-1] for name, values in dict.items(query)})


def read_whole_query[T: msgspec.Struct](kind: type[T], query: dict[str, Any]) -> T:
    """A misspelt parameter is refused, because ignoring it would answer about another table."""
    known = kind.__struct_fields__
    for name, values in dict.items(query):
        if name not in known:
            raise Invalid(f"{name[:QUOTED_CHARACTERS]} is not a parameter; use {', '.join(known)}")
        if len(values) > 1:
            raise Invalid(f"{name} must be given only once")
    return read_query(kind, query)


def read_fields[T](kind: type[T], fields: dict[str, Any]) -> T:
    """Numbers and flags may be given as text."""
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise explained(kind, error) from None
