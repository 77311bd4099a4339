"""Creating, changing and deleting boards."""

import msgspec
from django.db import IntegrityError, transaction

from boards.ledger import jobs, rankings, scheduling
from boards.ledger.write import Actor, Write, writing
from boards.models import Board, BoardCounter, Period
from boards.models.specs import BoardSpec
from boards.rules import schedules, text
from boards.rules.board import BoardFields, Rules, amend
from boards.rules.errors import Conflict


def put_board(game_id: int, slug: str, fields: BoardFields, actor: Actor) -> tuple[BoardSpec, bool]:
    """The board, and whether it is new."""
    text.slug("board", slug)
    with writing(game_id) as write:
        old = next((board for board in write.game.boards.values() if board.slug == slug), None)
        rules = amend(old.rules if old else Rules(slug), fields)
        board = change_rules(write, old, rules, actor) if old else _create(write, slug, rules, actor)
    jobs.hurry(board.id)
    return board, old is None


def delete_board(game_id: int, board_id: int, actor: Actor) -> None:
    """The board is gone at once; a job removes its results and final standings."""
    with writing(game_id) as write:
        board = write.board(board_id)
        rankings.drop_periods(game_id, Period.objects.filter(board_id=board_id).exclude(state="final"))
        total = BoardCounter.objects.get(board_id=board_id).submissions
        jobs.enqueue(game_id, "purge_board", f"Deleting {board.rules.title}", None, {"id": board_id}, total)
        Board.objects.filter(id=board_id).update(slug=None)
        write.audit(actor, "board.deleted", board)
        write.settings_changed(board_id)


def _create(write: Write, slug: str, rules: Rules, actor: Actor) -> BoardSpec:
    try:
        with transaction.atomic():
            [board] = Board.objects.bulk_create(
                [Board(game_id=write.game.id, slug=slug, rules=msgspec.to_builtins(rules))]
            )
    except IntegrityError:
        raise Conflict(f"board: the slug '{slug}' is taken by another game") from None
    BoardCounter.objects.create(board=board)
    write.audit(actor, "board.created", write.reload(board.id))
    scheduling.open_current(write, board.id)
    return write.board(board.id)


def change_rules(write: Write, old: BoardSpec, rules: Rules, actor: Actor) -> BoardSpec:
    changed = [name for name in rules.__struct_fields__ if getattr(rules, name) != getattr(old.rules, name)]
    if not changed:
        return old
    count = write.count(old.id)
    if count.submissions:
        _check_history_fits(old.rules, rules)
    names = [schedules.parse(spelling).name for spelling in rules.schedules]
    if contest := Period.objects.filter(board_id=old.id, schedule="", key__in=names).first():
        raise Conflict(f"schedules: '{contest.key}' is the slug of one of the board's contests")
    row = Board.objects.filter(id=old.id)
    row.update(rules=msgspec.to_builtins(rules))
    if set(rules.schedules) - set(old.rules.schedules):
        row.update(unscheduled_until=count.latest_at)
    kept = {schedules.parse(spelling).name for spelling in rules.schedules if spelling in old.rules.schedules}
    if rules.timezone != old.rules.timezone:
        kept = set()
    unscheduled = Period.objects.filter(board_id=old.id, state="open").exclude(schedule__in=["", *kept])
    rankings.drop_periods(old.game_id, unscheduled)
    write.audit(actor, "board.changed", write.reload(old.id), detail=", ".join(changed))
    rankings.reconcile(write, old.id)
    scheduling.open_current(write, old.id)
    return write.board(old.id)


def _check_history_fits(old: Rules, new: Rules) -> None:
    """Stored values and final standings mean something only under the rules that they were posted to."""
    shapes = [[(column.order, column.kind, column.places) for column in rules.columns] for rules in (old, new)]
    fixed = {
        "columns (their number, order, kind or places)": shapes[0] != shapes[1],
        "keep": old.keep != new.keep,
        "ties": old.ties != new.ties,
        "timezone": old.timezone != new.timezone,
    }
    if changed := [name for name, differs in fixed.items() if differs]:
        raise Conflict(
            f"{' and '.join(changed)} cannot change once a board has results, because it would change what they "
            "and any final standings mean; make a new board instead"
        )
