"""What the user has said about a file. Messages name each choice by its command-line option."""

from typing import Literal

from msgspec import Struct

type Mark = Literal["point", "comma"]
type DateOrder = Literal["dmy", "mdy"]


class Choices(Struct, kw_only=True, omit_defaults=True):
    """A column is its heading or its number, such as #3. None is guessed; an empty value means no column."""

    player: str | None = None
    scores: list[str] | None = None
    names: list[str] | None = None
    country: str | None = None
    at: str | None = None
    attributes: dict[str, str] | None = None
    where: dict[str, str] = {}

    sheet: str = ""
    encoding: str = ""
    decimal: Mark | None = None
    date_order: DateOrder | None = None

    period: str = ""
    date: str = ""
    reopen: bool = False
    id_prefix: str = ""
    same_people: bool = False
    skip_bad_rows: bool = False
    replace: int | None = None
    preset: str = ""
