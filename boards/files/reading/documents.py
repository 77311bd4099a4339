"""JSON and JSON Lines, read a record at a time. Nested fields become columns such as player.name."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ijson

from boards.files import limits
from boards.files.reading.decoding import text_of
from boards.files.reading.source import Exact, Row, Source, long_cell
from boards.files.report import FileProblem, quoted

type Event = tuple[str, Any]
# The keys that lead to the list of records. None is the file itself, as in JSON Lines.
type Place = tuple[str, ...] | None

SURVEYED_EVENTS = 100_000
# ijson's C parser does not survive a number of more than 4,300 digits, which two reads may share.
ENDLESS_NUMBER = re.compile(r"[0-9]{2000}")
LISTS = ("rows", "results", "scores", "entries", "standings", "leaderboard")
STARTS, ENDS = ("start_map", "start_array"), ("end_map", "end_array")


def open_document(path: Path, encoding: str) -> Source:
    place = _find_records(_events(path, encoding))
    fields: dict[str, None] = {}
    size = 0
    for size, record in _records(_events(path, encoding), place):
        if not record.keys() <= fields.keys():
            fields |= dict.fromkeys(record)
            if len(fields) > limits.COLUMNS:
                raise _too_wide(size)

    def rows() -> Iterator[Row]:
        for number, record in _records(_events(path, encoding), place):
            yield number, [record.get(name, "") for name in fields]

    # Records that are lists have numbers for names, and the first of them may be a header.
    headings = None if all(name.isdigit() for name in fields) else list(fields)
    where = f", under {quoted('.'.join(place))}" if place else ""
    return Source("JSON Lines" if place is None else f"JSON{where}", rows, size, headings=headings)


def _events(path: Path, encoding: str) -> Iterator[Event]:
    with text_of(path, encoding) as file:

        def read(size: int) -> bytes:
            if ENDLESS_NUMBER.search(text := file.read(size)):
                raise OverflowError
            return text.encode()

        try:
            yield from ijson.basic_parse(SimpleNamespace(read=read), multiple_values=True, allow_comments=True)
        except (ijson.JSONError, ValueError, ArithmeticError, SystemError) as error:
            if isinstance(error, UnicodeDecodeError) and error.encoding != "utf-8":
                raise
            detail = error.args[0] if isinstance(error, ijson.JSONError) else "a number or text is out of range"
            cause, *near = (detail.decode(errors="replace") if isinstance(detail, bytes) else detail).split("\n")
            where = f", near {quoted(near[0].strip())}" if near and near[0].strip() else ""
            raise FileProblem(f"The file is not valid JSON: {cause.rstrip('.')}{where}.") from None


def _find_records(events: Iterator[Event]) -> Place:
    """The list with a usual name or the most records, or else an object whose keys are the players."""
    sizes: Counter[tuple[bool, tuple[str, ...]]] = Counter()
    # For each open object its current key, and None for each open list.
    keys: list[str | None] = []
    documents, only_numbers = 0, True
    for event, value in islice(events, SURVEYED_EVENTS):
        if event == "map_key":
            keys[-1] = value
        elif event in ENDS:
            keys.pop()
        elif event in STARTS:
            documents += not keys
            if keys and None not in keys[:-1] and (keys[-1] is None or event == "start_map"):
                sizes[keys[-1] is None, tuple(map(str, keys[:-1]))] += 1
            keys.append("" if event == "start_map" else None)
            _check_depth(keys)
        only_numbers &= event in ("map_key", "number") or (event in ("start_map", "end_map") and len(keys) <= 1)
    if only_numbers and documents == 1:
        return ()
    found = [
        (is_list and bool(path) and path[-1] in LISTS, size, is_list, path)
        for (is_list, path), size in sizes.items()
        if is_list or size > 1
    ]
    return max(found)[-1] if found and documents == 1 else None


def _records(events: Iterator[Event], place: Place) -> Iterator[tuple[int, dict[str, str]]]:
    if place is not None:
        _enter(events, place)
    number, name = 0, None
    for event, value in events:
        if event in ENDS:
            break
        if event == "map_key":
            name = value
        elif event != "null":
            number += 1
            record = {} if name is None else {"key": name}
            if event in STARTS:
                _flatten(events, record, [], number)
            else:
                record["1"] = Exact(value) if event == "number" else str(value)[: limits.CELL]
            yield number, record
    # What follows the list must be whole too.
    for _ in events:
        pass


def _enter(events: Iterator[Event], place: tuple[str, ...]) -> None:
    keys: list[str | None] = []
    for event, value in events:
        if event == "map_key":
            keys[-1] = value
        elif event in ENDS:
            keys.pop()
        elif event in STARTS:
            if tuple(keys) == place:
                return
            keys.append(None)


def _flatten(events: Iterator[Event], record: dict[str, str], path: list[str], number: int) -> None:
    _check_depth(path)
    prefix, name, position = "".join(path), None, 0
    for event, value in events:
        if event == "map_key":
            name = value[:100]
            continue
        if event in ENDS:
            return
        position += 1
        field = str(position) if name is None else name
        if event in STARTS:
            _flatten(events, record, [*path, f"{field}."], number)
        else:
            cell = record[prefix + field] = Exact(value) if event == "number" else "" if value is None else str(value)
            if len(cell) > limits.CELL:
                raise long_cell(number)
            if len(record) > limits.COLUMNS:
                raise _too_wide(number)


def _check_depth(path: list[Any]) -> None:
    if len(path) > limits.JSON_DEPTH:
        raise FileProblem(f"The JSON is nested more than {limits.JSON_DEPTH} deep, the most allowed.")


def _too_wide(number: int) -> FileProblem:
    return FileProblem(f"By record {number} the JSON has more than {limits.COLUMNS:,} fields, the most allowed.")
