"""Scheduling a contest, and its entrant list."""

from datetime import timedelta

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone

from boards.console.access import Request, board_view
from boards.console.confirming import confirm
from boards.console.forms import lines, lines_field, number_in, posted, record, reporting, slug_field, text_field
from boards.console.local_time import LocalTimeField, LocalTimesForm
from boards.console.periods import is_freezing, timeline_url
from boards.console.responses import done, page
from boards.ledger import contests
from boards.ledger.contests import ContestFields
from boards.ledger.scheduling import stored_period
from boards.models.loading import find_period
from boards.models.members import Role
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules import limits, schedules
from boards.rules.errors import Conflict, NotFound
from boards.standings import people


class ContestForm(LocalTimesForm):
    title = text_field("Title", limits.TITLE, autofocus=True)
    period = slug_field("Names the contest in links and in the API.")
    starts_at = LocalTimeField(label="Start")
    ends_at = LocalTimeField(label="End")
    freezes_at = LocalTimeField(
        label="Freeze (optional)",
        required=False,
        help_text="From then on the public sees no new results on this board, until you lift the freeze.",
    )
    attempts = forms.IntegerField(label="Attempts per player (optional)", min_value=1, required=False)
    max_entrants = forms.IntegerField(
        label="Most entrants on the list (optional)", min_value=1, max_value=limits.ENTRANTS, required=False
    )
    entrants_only = forms.BooleanField(label="Only players on the entrant list take part", required=False)


class EntrantsForm(forms.Form):
    entrants = lines_field("Player ids", f"One to a line, up to {limits.BATCH:,} at a time.", rows=4, required=True)
    unofficial = forms.BooleanField(label="Unofficial: shown in the table, but holding no rank", required=False)


@board_view(Role.ADMIN)
def new(request: Request, board: BoardSpec) -> HttpResponse:
    start = timezone.now().replace(second=0, microsecond=0)
    form = ContestForm(posted(request), initial={"starts_at": start, "ends_at": start + timedelta(hours=2)})
    if form.is_valid():
        with reporting(form):
            values = dict(form.cleaned_data)
            if find_period(board, key := schedules.contest_slug(values.pop("period"))):
                raise Conflict(f"period '{key}' is taken on this board")
            contests.put_contest(board.game_id, board.id, key, record(ContestFields, values), request.seat.actor())
            return done(request, "The contest is scheduled.", timeline_url(board))
    return page(request, "contest_form", form=form)


@board_view(Role.ADMIN)
def edit(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest = _contest(board, key)
    form = ContestForm(
        posted(request), initial={name: getattr(contest, name) for name in ContestFields.__struct_fields__}
    )
    del form.fields["period"]
    if is_freezing(contest):
        # Moving a freeze that has begun would reveal results, which takes a step of its own.
        del form.fields["freezes_at"]
        form.fields.pop("freezes_at_fold", None)
    if form.is_valid():
        with reporting(form):
            fields = record(ContestFields, form.cleaned_data)
            contests.put_contest(board.game_id, board.id, key, fields, request.seat.actor())
            return done(request, "The contest is changed.", timeline_url(board))
    return page(request, "contest_form", form=form, contest=contest)


@board_view(Role.ADMIN)
def entrants(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest, form = _contest(board, key), EntrantsForm(posted(request))
    if form.is_valid():
        with reporting(form):
            wanted = dict.fromkeys(lines(form.cleaned_data["entrants"]), not form.cleaned_data["unofficial"])
            count = contests.set_entrants(board.game_id, board.id, key, wanted, request.seat.actor())
            return done(request, f"The list now has {count:,}.", request.get_full_path())
    listed, following = people.entrants(contest, number_in(request, "after"))
    return page(request, "entrants", form=form, contest=contest, entrants=listed, following=following)


@board_view(Role.ADMIN)
def remove_entrant(request: Request, board: BoardSpec, key: str) -> HttpResponse:
    contest, player = _contest(board, key), people.find(board.game_id, request.GET.get("id", ""))
    return confirm(
        request,
        question=f"Take {player} off the entrant list?",
        effects=[
            "They leave this contest's table, and their results stay in the history."
            if contest.entrants_only
            else "This contest is open to all, so their results still count in it, with a rank."
        ],
        button="Take off the list",
        act=lambda actor: contests.set_entrants(board.game_id, board.id, key, {player.external_id: None}, actor),
        message=f"{player} is off the list.",
        back=reverse("console:entrants", args=[board.slug, key]),
    )


def _contest(board: BoardSpec, key: str) -> PeriodSpec:
    if (period := stored_period(board, key)).is_contest:
        return period
    raise NotFound("this period is made by a schedule, and is not a contest")
