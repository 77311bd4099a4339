"""A board's rules, as callers spell them and as the rest of the code reads them."""

import re
from functools import cache
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from boards.rules import limits, schedules, text
from boards.rules.columns import Column, Kind, Order
from boards.rules.errors import Invalid
from boards.rules.keep import Keep
from boards.rules.ranks import Ties

type Visibility = Literal["public", "unlisted", "private"]
# A JSON number or string. It stays untyped so that a fraction arrives as a Decimal and never as a float.
Value = Annotated[Any, Meta(extra_json_schema={"type": ["number", "string"]})]
OptionalValue = Annotated[Any, Meta(extra_json_schema={"type": ["number", "string", "null"]})]

ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9]([a-z0-9.-]{0,200}[a-z0-9])?(:\d{1,5})?", re.ASCII)


class Screening(Struct, frozen=True):
    """Anti-cheat rules. A result that trips one is held for review. Scores are in the first column's unit."""

    min_score: int | None = None
    max_score: int | None = None
    max_gain: int | None = None
    max_per_minute: int | None = None
    hold_top: int | None = None


class Rules(Struct, frozen=True):
    title: str
    columns: tuple[Column, ...] = (Column(),)
    keep: Keep = "best"
    ties: Ties = "first"
    schedules: tuple[str, ...] = ("all-time", "weekly")
    timezone: str = "UTC"
    segments: tuple[str, ...] = ("country",)
    visibility: Visibility = "public"
    shards: int = 1
    grace_seconds: int = 600
    public_metadata: bool = False
    embed_origins: tuple[str, ...] = ()
    screening: Screening | None = None


class ColumnFields(Struct, forbid_unknown_fields=True):
    name: str = "Score"
    order: Order | UnsetType = UNSET
    kind: Kind = "integer"
    places: Annotated[int, Meta(ge=0, le=limits.PLACES)] = 0
    min: OptionalValue = None
    max: OptionalValue = None


class ScreeningFields(Struct, forbid_unknown_fields=True):
    min_score: OptionalValue = None
    max_score: OptionalValue = None
    max_gain: OptionalValue = None
    max_per_minute: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    hold_top: Annotated[int, Meta(ge=1, le=limits.PAGE_ROWS)] | None = None


class BoardFields(Struct, forbid_unknown_fields=True):
    """A change to a board. Absent fields stay as they are."""

    title: str | UnsetType = UNSET
    columns: Annotated[list[ColumnFields], Meta(min_length=1, max_length=limits.COLUMNS)] | UnsetType = UNSET
    keep: Keep | UnsetType = UNSET
    ties: Ties | UnsetType = UNSET
    schedules: Annotated[tuple[str, ...], Meta(max_length=limits.SCHEDULES)] | UnsetType = UNSET
    timezone: str | UnsetType = UNSET
    segments: Annotated[tuple[str, ...], Meta(max_length=limits.SEGMENTS)] | UnsetType = UNSET
    visibility: Visibility | UnsetType = UNSET
    shards: Annotated[int, Meta(ge=1, le=limits.SHARDS)] | UnsetType = UNSET
    grace_seconds: Annotated[int, Meta(ge=0, le=30 * 86_400)] | UnsetType = UNSET
    public_metadata: bool | UnsetType = UNSET
    embed_origins: Annotated[tuple[str, ...], Meta(max_length=limits.EMBED_ORIGINS)] | UnsetType = UNSET
    screening: ScreeningFields | UnsetType | None = UNSET


def amend(rules: Rules, fields: BoardFields) -> Rules:
    changes = {name: value for name, value in structs.asdict(fields).items() if value is not UNSET}
    if fields.columns is not UNSET:
        changes["columns"] = tuple(_column(column, f"columns[{n}]") for n, column in enumerate(fields.columns))
    score = changes.get("columns", rules.columns)[0]
    screening = describe(rules).screening if fields.screening is UNSET else fields.screening
    changes["screening"] = _screening(screening, score) if screening else None
    return _checked(structs.replace(rules, **changes))


def describe(rules: Rules) -> BoardFields:
    """The rules as a caller would send them."""
    fields, score = structs.asdict(rules), rules.columns[0]
    fields["columns"] = [
        ColumnFields(c.name, c.order, c.kind, c.places, _spell(c, c.min), _spell(c, c.max)) for c in rules.columns
    ]
    if s := rules.screening:
        low, high, gain = (_spell(score, value) for value in (s.min_score, s.max_score, s.max_gain))
        fields["screening"] = ScreeningFields(low, high, gain, s.max_per_minute, s.hold_top)
    return BoardFields(**fields)


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def _spell(column: Column, units: int | None) -> str | None:
    return None if units is None else column.text(units)


def _read(column: Column, value: object, field: str) -> int | None:
    return None if value is None else column.parse(value, field)


def _column(fields: ColumnFields, field: str) -> Column:
    if fields.kind == "integer" and fields.places:
        raise Invalid(f"{field}.places must be 0 for an integer; use the kind 'decimal'")
    direction: Order = fields.order or ("asc" if fields.kind == "duration" else "desc")
    column = Column(text.identifier(f"{field}.name", fields.name, 40), direction, fields.kind, fields.places)
    low, high = _read(column, fields.min, f"{field}.min"), _read(column, fields.max, f"{field}.max")
    if low is not None and high is not None and low > high:
        raise Invalid(f"{field}.min must not be above its max")
    return structs.replace(column, min=low, max=high)


def _screening(fields: ScreeningFields, score: Column) -> Screening | None:
    screening = Screening(
        _read(score, fields.min_score, "screening.min_score"),
        _read(score, fields.max_score, "screening.max_score"),
        _read(score, fields.max_gain, "screening.max_gain"),
        fields.max_per_minute,
        fields.hold_top,
    )
    low, high = screening.min_score, screening.max_score
    if low is not None and high is not None and low > high:
        raise Invalid("screening.min_score must not be above its max_score")
    if screening.max_gain is not None and screening.max_gain < 0:
        raise Invalid("screening.max_gain must not be negative")
    return None if screening == Screening() else screening


def _checked(rules: Rules) -> Rules:
    if not text.line("title", rules.title, limits.TITLE).strip():
        raise Invalid("title must not be empty")
    if rules.timezone not in time_zones():
        raise Invalid("timezone must be an IANA name such as UTC or Europe/Berlin")
    names = [schedules.parse(spelling).name for spelling in rules.schedules]
    segments = [text.attribute_name("segments", name) for name in rules.segments]
    for field, values in (("schedules", names), ("segments", segments)):
        if len(set(values)) < len(values):
            raise Invalid(f"{field} must not name anything twice")
    if not all(ORIGIN.fullmatch(origin) for origin in rules.embed_origins):
        raise Invalid("embed_origins: each is a scheme and a lower-case host with no path, such as https://example.com")
    return rules
