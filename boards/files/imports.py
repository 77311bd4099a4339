"""Starting an import from checked rows, and undoing one. jobs.py does the work of both."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Final

from django.db import transaction
from django.utils import timezone

from boards.files import landing
from boards.files.choices import Choices
from boards.files.notices import final_periods
from boards.files.report import Report, counted, listed, quoted
from boards.files.target import IN_EFFECT, Target, already_imported, check_replaceable, replaced_import, with_segments
from boards.ledger import boards, contests, games, jobs
from boards.ledger.write import Actor, writing
from boards.models import Job, sql
from boards.models.imports import Import, ImportPart
from boards.models.specs import BoardSpec
from boards.rules.board import BoardFields, Rules, describe
from boards.rules.errors import Conflict, Invalid

HEAD_START = timedelta(seconds=2)
ADD_PART: Final = "INSERT INTO boards_importpart (owner_id, kind, number, data) VALUES ($1, $2, $3, $4)"


def store_parts(owner: Import, kind: ImportPart.Kind, parts: Iterable[bytes]) -> None:
    for number, data in enumerate(parts):
        sql.rows(ADD_PART, owner.id, kind.value, number, data)


@transaction.atomic
def start_checked(target: Target, choices: Choices, report: Report, chunks: Iterable[bytes], actor: Actor) -> Import:
    """For a file that needs no draft, because nobody has to confirm it."""
    game_id = target.board.game_id or games.create_game(target.game_slug, actor).id
    new = Import.objects.create(
        game_id=game_id,
        board_id=target.board.id or None,
        board_slug=target.board.slug,
        file_name=target.file_name,
        state=Import.State.READY,
    )
    store_parts(new, ImportPart.Kind.ROWS, chunks)
    start(new, choices, report, actor)
    # The caller gets the first turn, so that the site's worker stays free for other jobs.
    Job.objects.filter(id=new.job_id or 0).update(run_at=timezone.now() + HEAD_START)
    return new


@transaction.atomic
def start(draft: Import, choices: Choices, report: Report, actor: Actor) -> None:
    """The board may have changed since the check, so what depends on it is checked again under the game's lock."""
    if report.stops or report.rules is None:
        raise Invalid(" ".join(report.stops))
    board = _prepare_board(draft, report.rules, actor)
    if twin := already_imported(board, report, choices.replace):
        raise Conflict(f"These rows are already on the board, as import {twin.id}.")
    earlier = replaced_import(board, choices.replace)
    check_replaceable(earlier)
    if choices.reopen:
        _reopen(board, {*report.periods, *(earlier.periods if earlier else ())}, actor)
    elif closed := final_periods(board.id, {*report.periods}):
        raise Conflict(f"{listed([*map(quoted, closed)])} became final meanwhile. Use --reopen to change it.")
    with writing(board.game_id) as write:
        draft.at = landing.undated_time(landing.find_period(board, report.period), earlier, timezone.now())
        draft.board_id, draft.actor, draft.replaces, draft.rows = board.id, actor.name, earlier, report.rows
        draft.fingerprint, draft.only_period, draft.periods = report.fingerprint, report.period, [*report.periods]
        draft.state, draft.choices, draft.report = Import.State.RUNNING, {}, {}
        draft.after_number = draft.last_number = write.count(board.id).submissions
        data = {"import": draft.id, "part": 0, "earlier": earlier.after_number if earlier else 0}
        draft.job = jobs.enqueue(board.game_id, "import", f"Importing {draft.file_name}", board.id, data, report.rows)
        draft.save()
        detail = f"import {draft.id}: {draft.file_name}, {counted(report.rows, 'row')}"
        if earlier:
            Import.objects.filter(id=earlier.id).update(state=Import.State.REPLACED)
            detail += f", in place of import {earlier.id}"
        write.audit(actor, "import.started", board, detail=detail)


@transaction.atomic
def undo(board: BoardSpec, number: int, actor: Actor, reopen: bool = False) -> Import:
    """Void all that an import wrote, even one that is under way. If it replaced another, that one counts again."""
    with writing(board.game_id) as write:
        done = Import.objects.filter(board_id=board.id, id=number).exclude(state__in=Import.DRAFT).first()
        if done is None:
            raise Invalid(f"This board has no import {number}.")
        if done.state == Import.State.UNDOING:
            return done
        if done.state not in IN_EFFECT:
            raise Conflict(f"Import {number} is already {done.state}.")
        earlier = done.replaces
        data = {"import": done.id, "own": done.after_number, "earlier": earlier.after_number if earlier else 0}
        span = done.last_number - done.after_number
        done.job = jobs.enqueue(board.game_id, "import", f"Undoing {done.file_name}", board.id, data, span)
        done.state = Import.State.UNDOING
        done.save()
        write.audit(actor, "import.undone", board, detail=f"import {done.id}: {done.file_name}")
    if reopen:
        _reopen(board, {*done.periods, *(earlier.periods if earlier else ())}, actor)
    return done


def _prepare_board(draft: Import, rules: Rules, actor: Actor) -> BoardSpec:
    """Makes the board, or adds segments to it. The game stays locked until the caller's transaction ends."""
    with writing(draft.game_id) as write:
        board = next((board for board in write.game.boards.values() if board.slug == draft.board_slug), None)
    if (board and board.id) != draft.board_id or (board and board.rules.columns != rules.columns):
        raise Conflict("The board has changed since the file was checked. Check the file again.")
    fields = BoardFields(segments=with_segments(board.rules, [*rules.segments]).segments) if board else describe(rules)
    return boards.put_board(draft.game_id, draft.board_slug, fields, actor)[0]


def _reopen(board: BoardSpec, keys: set[str], actor: Actor) -> None:
    for key in final_periods(board.id, keys):
        contests.reopen(board.game_id, board.id, key, actor)
