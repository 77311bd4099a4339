"""Standings and histories as files. Downloads and export_standings both end here."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from itertools import batched, chain
from typing import Any, Literal, NamedTuple

from django.utils.text import slugify
from msgspec import Raw, Struct

from boards.files import limits
from boards.files.writing.sheet import Cell, Sheet, Value
from boards.files.writing.text import write_csv, write_json
from boards.files.writing.workbook import write_xlsx
from boards.models.specs import BoardSpec
from boards.rules.board import describe
from boards.rules.columns import Column
from boards.standings import everything, history
from boards.standings.history import Record
from boards.standings.views import View

type Format = Literal["csv", "xlsx", "json"]


class Writer(NamedTuple):
    media_type: str
    write: Callable[[Sheet[Any]], Iterator[bytes]]


WRITERS: dict[Format, Writer] = {
    "csv": Writer("text/csv; charset=utf-8", write_csv),
    "xlsx": Writer("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx),
    "json": Writer("application/json", write_json),
}


class ExportedRow(Struct, gc=False):
    """The fields have the order of the other formats' columns, by which an import knows an export."""

    rank: int | None
    player: str | None
    name: str
    country: str | None
    score: str
    tiebreakers: list[str]
    attributes: dict[str, str]
    display: str
    reached_at: datetime


class ExportedResult(Struct, gc=False):
    result_id: str
    player: str
    name: str
    score: str
    tiebreakers: list[str]
    of_which_bonus: str
    at: datetime
    received_at: datetime
    state: str
    reason: str | None
    match: str | None
    metadata: Raw


def write(sheet: Sheet[Any], format: Format) -> Generator[bytes]:
    """Whatever can refuse the export does so before the first piece."""
    with closing(sheet.batches) as batches:
        sheet.batches = (batch for batch in chain([next(batches, [])], batches))
        yield from WRITERS[format].write(sheet)


def standings(view: View) -> Sheet[ExportedRow]:
    rules = view.board.rules
    segments = [name for name in rules.segments if name != "country"]

    def cells(row: ExportedRow) -> list[Cell]:
        values = _values(rules.columns, [row.score, *row.tiebreakers])
        return [
            row.rank,
            row.player,
            row.name,
            row.country,
            *values,
            *map(row.attributes.get, segments),
            row.reached_at,
        ]

    def batches() -> Generator[Sequence[ExportedRow]]:
        for batch in everything.batches(view):
            yield [
                ExportedRow(r.rank, r.player, r.name, r.country, r.score, r.tiebreakers, own, r.display, r.reached_at)
                for r, own in batch
            ]

    about = {"period": view.period.key, "segment": view.segment or None, "final": view.period.final}
    return Sheet(
        "-".join(filter(None, [view.board.slug, view.period.key, slugify(view.segment.replace(":", "-"))])),
        _about(view.board) | about | {"frozen": view.frozen and not view.live},
        [
            "Rank",
            "Player",
            "Name",
            "Country",
            *(column.name for column in rules.columns),
            *segments,
            "Reached at (UTC)",
        ],
        lambda: everything.count(view),
        batches(),
        cells,
    )


def results(board: BoardSpec, live: bool) -> Sheet[ExportedResult]:
    """The board's history, oldest first."""
    columns, found = board.rules.columns, history.visible(board, live)

    def exported(r: Record) -> ExportedResult:
        total = columns[0].text(sum(value.units for value in _values([columns[0]] * 2, [r.score, r.bonus])))
        told = (r.at, r.received_at, "replaced" if r.replaced else r.state, r.reason, r.match, r.metadata)
        return ExportedResult(r.id, r.player, r.name, total, r.tiebreakers, r.bonus, *told)

    def cells(r: ExportedResult) -> list[Cell]:
        values = _values([*columns, columns[0]], [r.score, *r.tiebreakers, r.of_which_bonus])
        metadata = None if bytes(r.metadata) == b"null" else bytes(r.metadata).decode()
        return [r.result_id, r.player, r.name, *values, r.at, r.received_at, r.state, r.reason, r.match, metadata]

    def batches() -> Generator[Sequence[ExportedResult]]:
        with closing(found.order_by("number").iterator(limits.CHUNK)) as submissions:  # type: ignore[type-var]
            for batch in batched(submissions, limits.CHUNK, strict=False):
                yield [*map(exported, history.records(board, list(batch)))]

    headings = ["Result id", "Player", "Name", *(column.name for column in columns), "Of which bonus"]
    headings += ["At (UTC)", "Received at (UTC)", "State", "Reason", "Match", "Metadata"]
    return Sheet(f"{board.slug}-history", _about(board), headings, found.count, batches(), cells)


def _about(board: BoardSpec) -> dict[str, Any]:
    return {"board": board.slug, "title": board.rules.title, "columns": describe(board.rules).columns}


def _values(columns: Sequence[Column], texts: list[str]) -> list[Value]:
    """Each text has exactly its column's places, so without the point it is the number of units."""
    return [Value(column, int(text.replace(".", ""))) for column, text in zip(columns, texts, strict=True)]
