"""A user's games, and the overview of one."""

from typing import Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from boards.console.access import Request, game_view, roles_of, user_view
from boards.console.forms import number_in, posted, reporting, slug_field, text_field
from boards.console.progress import jobs_under_way
from boards.console.responses import done, page
from boards.ledger import games
from boards.ledger.write import Actor
from boards.models.members import Role
from boards.models.specs import GameSpec
from boards.rules import limits
from boards.rules.errors import Forbidden, NotFound
from boards.rules.sentence import sentence
from boards.standings import activity, audit, catalog, mirrors

CHART_HEIGHT = 100


class GameForm(forms.Form):
    title = text_field("Title", limits.TITLE, "A game, a contest series or a club.", required=True, autofocus=True)
    game = slug_field("Names the game in addresses and commands.")


class Bar(NamedTuple):
    minute: activity.Minute
    height: int


@user_view
def home(request: Request) -> HttpResponse:
    roles = roles_of(request.user)
    mine = [(game, roles[game.id]) for game in catalog.refresh().games.values() if game.id in roles]
    if len(mine) == 1 and not request.user.is_superuser:
        return redirect("console:game", mine[0][0].slug)
    return page(request, "home", games=mine)


@user_view
def new(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise Forbidden("only an administrator of the whole site can add a game")
    form = GameForm(posted(request))
    if form.is_valid():
        with reporting(form):
            slug, title = form.cleaned_data["game"], form.cleaned_data["title"]
            games.create_game(slug, Actor(request.user.get_username()), title)
            return done(request, f"{title} is ready for its first board.", reverse("console:game", args=[slug]))
    return page(request, "form", title="New game", form=form, button="Create game", back=reverse("console:home"))


@game_view(Role.SCOREKEEPER)
def overview(request: Request, game: GameSpec) -> HttpResponse:
    boards, now = list(game.boards.values()), timezone.now()
    totals, (profiles, states) = activity.totals(boards), mirrors.states(game)
    rows = [(b, sentence(b.rules), b.frozen(now), totals.get(b.id), states[b.id]) for b in boards]
    return page(
        request,
        "overview",
        rows=rows,
        profiles=profiles,
        held_counted=activity.HELD_COUNTED,
        jobs=jobs_under_way(request.seat),
        chart=_chart(activity.per_minute(game)),
    )


@game_view(Role.ADMIN)
def audit_log(request: Request, game: GameSpec) -> HttpResponse:
    lines, following = audit.page(game.id, number_in(request, "before"))
    return page(request, "audit", lines=lines, following=following)


@user_view
def missing(request: Request, rest: str) -> HttpResponse:
    raise NotFound("the console has no such page")


def _chart(minutes: list[activity.Minute]) -> dict[str, Any]:
    peak = max(minute.results for minute in minutes)
    # Rounded up, so that a minute with any result at all shows.
    bars = [Bar(minute, -(-CHART_HEIGHT * minute.results // max(peak, 1))) for minute in minutes]
    return {"bars": bars, "peak": peak, "total": sum(minute.results for minute in minutes)}
