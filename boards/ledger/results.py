"""A result as callers send it, and the checks that need no database."""

from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from boards.ledger.looks import LookChange, look_change
from boards.ledger.write import Actor
from boards.rules import limits, text
from boards.rules.board import OptionalValue, Rules, Value
from boards.rules.columns import HIGHEST, LOWEST
from boards.rules.errors import Invalid

_json = msgspec.json.Encoder(decimal_format="number").encode


class Result(Struct, forbid_unknown_fields=True, gc=False):
    """Values are ints, Decimals or strings; a float is refused."""

    player: Annotated[str, Meta(min_length=1, max_length=limits.PLAYER_ID)]
    score: Value
    tiebreakers: Annotated[list[Value], Meta(max_length=limits.COLUMNS - 1)] | None = None
    bonus: OptionalValue = None
    match: Annotated[str, Meta(min_length=1, max_length=limits.MATCH_ID)] | None = None
    replace: bool = False
    at: Annotated[datetime, Meta(tz=True)] | None = None
    name: str | None = None
    country: str | None = None
    attributes: dict[str, str | None] | None = None
    metadata: dict[str, Any] | None = None


class Post(Struct, gc=False):
    """A result on its way to a board."""

    board_id: int
    result: Result
    # Who may replace a result, for the audit log; None for a key without that right.
    admin: Actor | None = None
    # An organiser's own results skip the anti-cheat rules.
    trusted: bool = False
    only_period: str | None = None
    import_id: int | None = None


class Values(NamedTuple):
    score: int
    tiebreakers: list[int]
    bonus: int


def check_fields(result: Result) -> tuple[LookChange | None, str | None]:
    """The profile change that the result carries, and its metadata as JSON."""
    text.player_id(result.player)
    if result.match is not None:
        text.identifier("match", result.match, limits.MATCH_ID)
    elif result.replace:
        raise Invalid("match is required with replace, to say which result is replaced")
    carries = result.name is not None or result.country is not None or result.attributes
    change = look_change(result.name, result.country, result.attributes) if carries else None
    return change, _metadata(result.metadata) if result.metadata else None


def read_values(rules: Rules, result: Result) -> Values:
    first, given = rules.columns[0], result.tiebreakers or ()
    if len(given) != len(rules.columns) - 1:
        names = ", ".join(column.name for column in rules.columns[1:]) or "the board has one column"
        raise Invalid(f"tiebreakers must have {len(rules.columns) - 1} values: {names}")
    if result.match is None and rules.keep == "sum":
        raise Invalid("match is required on a sum board, so that a retry is not added twice")
    tiebreakers = (
        [rules.columns[n + 1].parse(value, f"tiebreakers[{n}]") for n, value in enumerate(given)] if given else []
    )
    return Values(
        first.parse(result.score), tiebreakers, 0 if result.bonus is None else first.parse(result.bonus, "bonus")
    )


def check_bounds(rules: Rules, values: Values) -> None:
    total = values.score + values.bonus
    if not LOWEST <= total <= HIGHEST:
        raise Invalid("score plus bonus must fit in 64 bits")
    rules.columns[0].check_bounds(total, "score plus bonus" if values.bonus else "score")
    for n, value in enumerate(values.tiebreakers):
        rules.columns[n + 1].check_bounds(value, f"tiebreakers[{n}]")


def check_time(at: datetime, now: datetime) -> datetime:
    if at.tzinfo is None or not limits.EARLIEST <= at <= now + limits.CLOCK_SKEW:
        raise Invalid(
            f"at must have a time zone, and be between the year {limits.EARLIEST.year} and 5 minutes from now"
        )
    return at.astimezone(UTC)


def _metadata(metadata: dict[str, Any]) -> str:
    encoded = _json(metadata)
    if len(encoded) > limits.METADATA_BYTES:
        raise Invalid(f"metadata must be at most {limits.METADATA_BYTES:,} bytes as JSON")
    level: list[Any] = [metadata]
    for _ in range(limits.METADATA_DEPTH):
        inner = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return encoded.decode()
    raise Invalid(f"metadata must be nested at most {limits.METADATA_DEPTH} deep")
