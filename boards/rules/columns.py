"""A column's values: read exactly into integers in the column's unit, and written back out."""

import re
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from boards.rules.errors import Invalid

type Order = Literal["asc", "desc"]
type Kind = Literal["integer", "decimal", "duration"]

LOWEST, HIGHEST = -(2**63), 2**63 - 1
NUMBER = re.compile(r"[+-]?(\d{1,60}(\.\d{0,60})?|\.\d{1,60})([eE][+-]?\d{1,6})?", re.ASCII)
CLOCK = re.compile(r"([+-]?)(\d{1,18})(?::([0-5]\d))?:([0-5]\d)(\.\d{1,60})?", re.ASCII)


class Column(Struct, frozen=True):
    name: str = "Score"
    order: Order = "desc"
    kind: Kind = "integer"
    places: int = 0
    min: int | None = None
    max: int | None = None

    def parse(self, value: object, field: str = "score") -> int:
        """The value in the column's unit (1.5 with two places is 150). Never rounds."""
        units = value * 10**self.places if type(value) is int else self._scale(self._decimal(value, field), field)
        if not LOWEST <= units <= HIGHEST:
            raise self._out_of_range(field)
        return int(units)

    def check_bounds(self, units: int, field: str = "score") -> int:
        if self.min is not None and units < self.min:
            raise Invalid(f"{field} must be at least {self.text(self.min)}")
        if self.max is not None and units > self.max:
            raise Invalid(f"{field} must be at most {self.text(self.max)}")
        return units

    def text(self, units: int) -> str:
        """For programs: exactly `places` decimals, a duration in seconds."""
        if not self.places:
            return str(units)
        sign, whole, fraction = self._split(units)
        return f"{sign}{whole}{fraction}"

    def display(self, units: int) -> str:
        """For people: 1,234.50 or 1:29.179."""
        if self.kind == "integer":
            return f"{units:,}"
        sign, whole, fraction = self._split(units)
        if self.kind != "duration":
            return f"{sign}{whole:,}{fraction}"
        minutes, seconds = divmod(whole, 60)
        lead = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
        return f"{sign}{lead}:{seconds:02}{fraction}"

    def _split(self, units: int) -> tuple[str, int, str]:
        whole, fraction = divmod(abs(units), 10**self.places)
        return "-" if units < 0 else "", whole, f".{fraction:0{self.places}}" if self.places else ""

    def _decimal(self, value: object, field: str) -> Decimal:
        if isinstance(value, Decimal) and value.is_finite():
            return value
        if isinstance(value, str):
            if NUMBER.fullmatch(value):
                return Decimal(value)
            if self.kind == "duration" and (clock := CLOCK.fullmatch(value)):
                sign, lead, middle, seconds, fraction = clock.groups()
                minutes = int(lead) * 60 + int(middle) if middle else int(lead)
                return Decimal(f"{sign}{minutes * 60 + int(seconds)}{fraction or ''}")
        forms = "seconds, or a time such as 1:29.179 or 2:05:11" if self.kind == "duration" else "a number"
        raise Invalid(f"{field} must be {forms}")

    def _scale(self, number: Decimal, field: str) -> int:
        if not number:
            return 0
        # Checked by exponent first, so that 1e999999 is never expanded.
        if number.adjusted() > 19:
            raise self._out_of_range(field)
        if number.adjusted() >= -self.places and len(number.as_tuple().digits) <= 200:
            numerator, denominator = number.as_integer_ratio()
            units, rest = divmod(numerator * 10**self.places, denominator)
            if not rest:
                return int(units)
        allowed = f"have at most {self.places} decimal places" if self.places else "be a whole number"
        raise Invalid(f"{field} must {allowed}; values are never rounded")

    def _out_of_range(self, field: str) -> Invalid:
        return Invalid(f"{field} must be between {self.text(LOWEST)} and {self.text(HIGHEST)}")
