"""The timeline of a board's periods, and the steps that an admin takes on one."""

from typing import NamedTuple

from django.db import transaction
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone

from boards.console.access import Request, board_view
from boards.console.confirming import Reason, confirm
from boards.console.forms import number_in, posted
from boards.console.local_time import LocalTimeField, LocalTimesForm
from boards.console.progress import jobs_under_way
from boards.console.responses import page
from boards.ledger import clock, contests, jobs
from boards.ledger.contests import ContestFields
from boards.ledger.scheduling import stored_period
from boards.ledger.write import Actor
from boards.models.members import Role
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules import limits
from boards.rules.errors import Conflict
from boards.standings import periods

PAGE = 20


class Stage(NamedTuple):
    info: periods.PeriodInfo
    archiving: bool
    # Whether the board's freeze is this contest's own.
    freezing: bool
    waits_for_review: bool


class ReopenForm(LocalTimesForm, Reason):
    ends_at = LocalTimeField(label="New end (optional)", required=False, help_text="In the board's time zone.")


def timeline_url(board: BoardSpec) -> str:
    return reverse("console:periods", args=[board.slug])


def is_freezing(period: PeriodSpec) -> bool:
    return not period.final and period.freezes_at is not None and period.freezes_at <= timezone.now()


@board_view(Role.SCOREKEEPER)
def timeline(request: Request, board: BoardSpec) -> HttpResponse:
    offset = min(number_in(request, "offset") or 0, limits.OFFSET)
    listed, stages = periods.listed(board, PAGE + 1, offset), []
    for period in listed[:PAGE]:
        info = periods.info(board, period)
        held = info.phase == "ended" and clock.held_results(board, period)
        stages.append(Stage(info, period.state == "closing", is_freezing(period), held))
    following = offset + PAGE if len(listed) > PAGE else None
    return page(request, "periods", stages=stages, following=following, jobs=jobs_under_way(request.seat))


@board_view(Role.ADMIN)
def freeze(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest = _running(board, key)
    if is_freezing(contest):
        raise Conflict("this contest is already frozen")
    return confirm(
        request,
        question=f"Freeze {_title(contest)} now?",
        effects=[
            "Every public table of this board stops where it is, in all of its periods.",
            "Results are still taken. Admins see the live table, and players their own score.",
            "Nothing becomes final until you lift the freeze.",
        ],
        button="Freeze now",
        act=lambda actor: _change(board, key, ContestFields(freezes_at=timezone.now()), actor),
        message="The board is frozen.",
        back=timeline_url(board),
        danger=False,
    )


@board_view(Role.ADMIN)
def reveal(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest = stored_period(board, key)
    if not is_freezing(contest):
        raise Conflict("this period has no freeze to lift")
    others = [_title(other) for other in board.contests if other.key != key and is_freezing(other)]
    return confirm(
        request,
        question=f"Lift the freeze of {_title(contest)}?",
        effects=[
            f"The board stays frozen until you also lift the freeze of {', '.join(others)}."
            if others
            else "Everyone sees the hidden results at once, and open pages show the rows move.",
            "Periods that are past their grace time then become final, so void any wrong result first.",
        ],
        button="Lift the freeze",
        act=lambda actor: _change(board, key, ContestFields(freezes_at=None), actor),
        message="The freeze is lifted.",
        back=timeline_url(board),
        danger=False,
    )


@board_view(Role.ADMIN)
def end(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest = _running(board, key)
    if is_freezing(contest):
        kept, after = contest.freezes_at, "It stays frozen, and becomes final only after you lift the freeze."
    else:
        kept, after = None, "It becomes final after the grace time, with no freeze. Until then you can extend it."
    return confirm(
        request,
        question=f"End {_title(contest)} now?",
        effects=["Results dated from now on do not count in it.", after],
        button="End now",
        act=lambda actor: _change(board, key, ContestFields(ends_at=timezone.now(), freezes_at=kept), actor),
        message=f"{_title(contest)} has ended.",
        back=timeline_url(board),
    )


@board_view(Role.ADMIN)
def reopen(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    period = stored_period(board, key)
    form = ReopenForm(posted(request)) if period.is_contest else Reason(posted(request))

    def act(actor: Actor) -> None:
        # One transaction, so that a board with no grace time does not close it again in between.
        with transaction.atomic():
            contests.reopen(board.game_id, board.id, key, actor)
            if ends_at := form.cleaned_data.get("ends_at"):
                _change(board, key, ContestFields(ends_at=ends_at), actor)
        jobs.hurry(board.id)

    return confirm(
        request,
        question=f"Reopen {_title(period)}?",
        effects=[
            "It is ranked again from the history, so voids, bans and late results since then can move its final ranks.",
            f"It takes results for the grace time ({board.rules.grace_seconds:,} seconds from now, or from a later "
            f"end), and then becomes final as revision {period.revision + 1}.",
        ],
        button="Reopen",
        act=act,
        message=f"{_title(period)} is open again.",
        back=timeline_url(board),
        form=form,
    )


@board_view(Role.ADMIN)
def delete(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest = stored_period(board, key)
    effects = ["Its standings and entrant list are deleted. Its results stay in the history and in other periods."]
    if is_freezing(contest):
        effects.append("Its freeze goes with it, so other periods of this board show the hidden results.")
    return confirm(
        request,
        question=f"Delete {_title(contest)}?",
        effects=effects,
        button="Delete contest",
        act=lambda actor: contests.delete_contest(board.game_id, board.id, key, actor),
        message=f"{_title(contest)} is deleted.",
        back=timeline_url(board),
    )


def _running(board: BoardSpec, key: str) -> PeriodSpec:
    period = stored_period(board, key)
    if not period.is_contest or periods.phase(period, timezone.now()) != "running":
        raise Conflict("this is only for a contest that is running")
    return period


def _change(board: BoardSpec, key: str, fields: ContestFields, actor: Actor) -> None:
    contests.put_contest(board.game_id, board.id, key, fields, actor)


def _title(period: PeriodSpec) -> str:
    return period.title or period.key
