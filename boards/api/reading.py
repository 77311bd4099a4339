"""Reads bodies and queries into typed records, with errors that name the field and what is allowed."""

import re
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from boards.rules.errors import Invalid, Refusal

STEP = re.compile(r"\.(\w+)|\[[^]]*\]")


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, float_hook=Decimal)


def read_json[T](kind: type[T], body: bytes | msgspec.Raw) -> T:
    """A fraction arrives as a Decimal, never as a float."""
    try:
        value: T = _decoder(kind).decode(body)  # type: ignore[arg-type]
    except msgspec.ValidationError as error:
        raise _explained(kind, error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"the body must be JSON in UTF-8: {error}") from None
    except RecursionError:
        raise Invalid("the body is nested too deeply") from None
    except ArithmeticError:
        raise Invalid("a number in the body is out of range") from None
    return value


def read_query[T](kind: type[T], query: dict[str, Any]) -> T:
    try:
        return msgspec.convert({name: values[-1] for name, values in dict.items(query)}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _explained(kind, error) from None


def _explained(kind: type, error: msgspec.ValidationError) -> Invalid:
    message, found, path = str(error).rpartition(" - at `$")
    message, path = (message, path.rstrip("`")) if found else (path, "")
    expected = _without_null(inspect.type_info(kind))
    for name in STEP.findall(path):
        if isinstance(expected, inspect.StructType):
            expected = next((field.type for field in expected.fields if field.encode_name == name), expected)
        expected = _without_null(expected if name else getattr(expected, "item_type", expected))
    allowed = ""
    if isinstance(expected, inspect.LiteralType):
        allowed = f"; use {', '.join(map(str, expected.values))}"
    elif isinstance(expected, inspect.StructType) and "unknown field" in message:
        allowed = f"; the fields are {', '.join(field.encode_name for field in expected.fields)}"
    return Invalid(f"{path.lstrip('.')}{': ' if path else ''}{message[:300]}{allowed}")


def _without_null(expected: inspect.Type) -> inspect.Type:
    if isinstance(expected, inspect.Metadata):
        return _without_null(expected.type)
    if isinstance(expected, inspect.UnionType):
        return _without_null(next(one for one in expected.types if not isinstance(one, inspect.NoneType)))
    return expected
