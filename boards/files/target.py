"""The board that a file is meant for, which may not exist yet, and the imports that it has had."""

from dataclasses import dataclass

from django.db.models import Q
from msgspec import structs

from boards.files.report import Report, listed, quoted
from boards.models.imports import Import
from boards.models.specs import BoardSpec
from boards.rules import limits, text
from boards.rules.board import Rules, amend
from boards.rules.columns import Column
from boards.rules.errors import Conflict, Invalid, NotFound
from boards.rules.presets import PRESETS
from boards.standings import catalog

IN_EFFECT = (Import.State.RUNNING, Import.State.DONE)


@dataclass(frozen=True)
class Target:
    # A board or game that is still to be made has the id 0.
    board: BoardSpec
    game_slug: str
    file_name: str

    @property
    def is_new(self) -> bool:
        return not self.board.id


def find_target(slug: str, game_slug: str, preset: str, file_name: str) -> Target:
    """With no `game_slug`, the board's own game, or a new one named like the board."""
    known = catalog.refresh()
    file_name = quoted(file_name)[1:-1]
    if board := known.boards.get(slug):
        if game_slug not in ("", known.games[board.game_id].slug):
            raise Conflict(f"The slug {quoted(slug)} is taken by a board of another game.")
        return Target(board, known.games[board.game_id].slug, file_name)
    if preset not in PRESETS:
        raise NotFound(f"There is no board {quoted(slug)}. To make it, set --preset to one of {listed([*PRESETS])}.")
    rules = amend(Rules(text.slug("board", slug)), PRESETS[preset].fields)
    # A contest preset has no period yet, and the file needs one.
    rules = structs.replace(rules, schedules=rules.schedules or ("all-time",))
    game_slug = text.slug("game", game_slug or slug)
    game_id = next((game.id for game in known.games.values() if game.slug == game_slug), 0)
    return Target(BoardSpec(0, game_id, slug, "", rules, None, {}), game_slug, file_name)


def with_segments(rules: Rules, names: list[str], columns: tuple[Column, ...] | None = None) -> Rules:
    segments = tuple(dict.fromkeys([*rules.segments, *names]))
    if len(segments) > limits.SEGMENTS:
        raise Invalid(
            f"A board has at most {limits.SEGMENTS} segments, and this would give it {listed([*segments])}. "
            "Set --attribute for fewer columns."
        )
    if columns and len(columns) > limits.COLUMNS:
        raise Invalid(f"A board ranks by at most {limits.COLUMNS} columns. Set --score for fewer.")
    return structs.replace(rules, segments=segments, columns=columns or rules.columns)


def replaced_import(board: BoardSpec, number: int | None) -> Import | None:
    if number is None:
        return None
    if found := Import.objects.filter(board_id=board.id, id=number).exclude(state__in=Import.DRAFT).first():
        return found
    raise NotFound(f"This board has no import {number} to replace.")


def check_replaceable(earlier: Import | None) -> None:
    if earlier and earlier.state != Import.State.DONE:
        raise Conflict(f"Import {earlier.id} is {earlier.state}. Only one that is in effect can be replaced.")


def already_imported(board: BoardSpec, report: Report, replaced: int | None) -> Import | None:
    """An import that put the same results in one of the same periods."""
    same = Import.objects.filter(board_id=board.id, fingerprint=report.fingerprint, state__in=IN_EFFECT)
    overlaps = Q(only_period=report.period) | Q(periods__overlap=[*report.periods])
    return same.filter(overlaps).exclude(id=replaced or 0).first()
