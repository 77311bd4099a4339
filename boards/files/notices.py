"""The parts of a report that tell how a file was read, and what the user may not expect."""

from itertools import islice

from boards.files.landing import Landing
from boards.files.lines import Line, LineReader
from boards.files.report import Reading, Report, counted, listed, quoted
from boards.files.target import Target
from boards.models import Period
from boards.models.imports import Import
from boards.models.specs import BoardSpec

EXAMPLES = 3


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:] + ("" if message.endswith(".") else ".")


def tell_readings(report: Report, reader: LineReader, first: list[Line], board: BoardSpec) -> None:
    mapping, table = reader.mapping, reader.table
    wanted = {line.row for line in first}
    rows = [cells for _, cells in islice((row for row in table.rows() if row[0] in wanted), len(wanted))]

    def tell(role: str, indexes: list[int], values: list[str | None]) -> None:
        cells = [quoted(" ".join(row[index] for index in indexes))[1:-1] for row in rows]
        heading = " + ".join(table.headings[index] for index in indexes)
        report.readings.append(Reading(role, heading, [(c, v or "") for c, v in zip(cells, values, strict=True)]))

    tell("Player", mapping.player, [line.player for line in first])
    if mapping.names not in ([], mapping.player):
        tell("Name", mapping.names, [line.name for line in first])
    for n, (index, column) in enumerate(zip(mapping.scores, board.rules.columns, strict=True)):
        spell = column.display if column.kind == "duration" else column.text
        tell(column.name, [index], [spell(line.values[n]) for line in first])
    if mapping.country is not None:
        tell("Country", [mapping.country], [line.country for line in first])
    if mapping.at is not None:
        times = (line.at.astimezone(board.zone) for line in first if line.at)
        tell("Date", [mapping.at], [f"{time:%d %b %Y %H:%M %Z}" for time in times])
    for name, index in mapping.attributes.items():
        tell(name, [index], [(line.attributes or {}).get(name) for line in first])


def tell_cells(report: Report, reader: LineReader) -> None:
    for numbers in reader.numbers:
        report.notices += numbers.notices
    if unknown := [f"{quoted(cell)} ({counted(rows, 'row')})" for cell, rows in reader.unknown_countries.most_common()]:
        report.notices.append(
            " ".join([f"Unknown countries are left empty: {listed(unknown)}.", *reader.country_doubts])
        )
    if reader.disguised:
        report.notices.append(
            f"Ids are public, so the e-mail addresses in {counted(reader.disguised, 'row')} become opaque ids. "
            "An address gets the same id each time."
        )


def tell_board(report: Report, target: Target, lands: Landing, earlier: Import | None) -> None:
    board, notices = target.board, report.notices
    if target.is_new:
        notices.append(f"This makes the board {quoted(board.slug)} in the game {quoted(target.game_slug)}.")
    if added := [name for name in lands.board.rules.segments if name not in board.rules.segments]:
        notices.append(f"The board gains segments by {listed(added)}.")
    touched = {*lands.missed(), *report.periods, *(earlier.periods if earlier else ())}
    if final := [quoted(name) for name in final_periods(board.id, touched)]:
        notices.append(
            f"This reopens the final standings of {listed(final)}."
            if lands.reopen
            else f"The final standings of {listed(final)} stay as they are. Use --reopen to change them too."
        )
    for period in lands.periods.values():
        if period.attempts:
            notices.append(f"{quoted(period.key)} counts only the first {counted(period.attempts, 'row')} of a player.")
    same_name = Import.objects.filter(board_id=board.id, file_name=target.file_name, state=Import.State.DONE)
    if not earlier and (namesake := same_name.exclude(fingerprint=report.fingerprint).last()):
        notices.append(
            f"Import {namesake.id} had the same file name, and these rows are added to its rows. "
            f"If this file corrects it, set --replace to {namesake.id}."
        )


def final_periods(board_id: int, keys: set[str]) -> list[str]:
    found = Period.objects.filter(board_id=board_id, key__in=keys).exclude(state="open")
    return list(found.order_by("starts_at").values_list("key", flat=True))
