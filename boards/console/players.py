"""Finding a player, and renaming, banning or erasing them. An id may hold any character, so it travels as ?id=."""

from django import forms
from django.http import HttpResponse
from django.urls import reverse

from boards.console.access import Request, game_view
from boards.console.confirming import OptionalReason, Reason, TypedConsent, confirm
from boards.console.forms import posted, text_field
from boards.console.responses import page
from boards.ledger import players
from boards.ledger.players import PlayerFields
from boards.models import Player
from boards.models.countries import names
from boards.models.members import Role
from boards.models.specs import GameSpec
from boards.rules import limits
from boards.standings import people


class SearchForm(forms.Form):
    q = text_field("Name or id", limits.NAME, type="search", autocapitalize="off")


class RenameForm(OptionalReason):
    name = text_field("Name", limits.NAME, "With no name, boards show the id.", autofocus=True)
    name_locked = forms.BooleanField(label="Keep this name when the game sends another", initial=True, required=False)
    field_order = ["name", "name_locked"]


@game_view(Role.SCOREKEEPER)
def listing(request: Request, game: GameSpec) -> HttpResponse:
    form = SearchForm(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    found = people.search(game.id, query) if query else people.newest(game.id)
    return page(request, "players", form=form, query=query, players=found, more=len(found) == people.PAGE)


@game_view(Role.SCOREKEEPER)
def show(request: Request, game: GameSpec) -> HttpResponse:
    player = _asked(request)
    details = {"country": names().get(player.country), "attributes": sorted(player.attributes.items())}
    return page(request, "player", player=player, boards=people.boards_played(game, player), **details)


@game_view(Role.ADMIN)
def rename(request: Request, game: GameSpec) -> HttpResponse:
    player = _asked(request)
    form = RenameForm(posted(request), initial={"name": player.name})

    def fields() -> PlayerFields:
        return PlayerFields(name=form.cleaned_data["name"], name_locked=form.cleaned_data["name_locked"])

    return confirm(
        request,
        question=f"Rename {player}?",
        effects=["Every board of this game shows the new name. A frozen board does so once its freeze is lifted."],
        button="Rename",
        act=lambda actor: players.put_player(game.id, player.external_id, fields(), actor),
        message="The name is saved.",
        back=_url(game, player),
        form=form,
        danger=False,
    )


@game_view(Role.ADMIN)
def ban(request: Request, game: GameSpec) -> HttpResponse:
    player = _asked(request)
    return confirm(
        request,
        question=f"Ban {player}?",
        effects=[
            f"They leave every open table of this game, frozen ones too. {_played(game, player)}",
            "Final standings keep their place, as “Removed player”.",
            "Their results are kept, and count again if you lift the ban.",
        ],
        button="Ban player",
        act=lambda actor: players.put_player(game.id, player.external_id, PlayerFields(banned=True), actor),
        message=f"{player} is banned.",
        back=_url(game, player),
        form=Reason(posted(request)),
    )


@game_view(Role.ADMIN)
def unban(request: Request, game: GameSpec) -> HttpResponse:
    player = _asked(request)
    return confirm(
        request,
        question=f"Lift the ban of {player}?",
        effects=["Their results count again in every open period, those sent during the ban too."],
        button="Lift the ban",
        act=lambda actor: players.put_player(game.id, player.external_id, PlayerFields(banned=False), actor),
        message=f"{player} is no longer banned.",
        back=_url(game, player),
        danger=False,
    )


@game_view(Role.ADMIN)
def erase(request: Request, game: GameSpec) -> HttpResponse:
    player = _asked(request)
    return confirm(
        request,
        question=f"Erase {player}?",
        effects=[
            f"Their profile and all their results are deleted for good. {_played(game, player)}",
            "Final standings keep their place, as “Removed player”.",
            "A later result with the same id starts a new player, who is not banned.",
            "The reason is kept, so leave their name out of it.",
        ],
        button="Erase player",
        act=lambda actor: players.erase(game.id, player.external_id, actor),
        message="The player is erased.",
        back=_url(game, player),
        then=reverse("console:players", args=[game.slug]),
        form=TypedConsent(posted(request), player.external_id),
    )


def _asked(request: Request) -> Player:
    return people.find(request.seat.game.id, request.GET.get("id", ""))


def _url(game: GameSpec, player: Player) -> str:
    return reverse("console:player", args=[game.slug], query={"id": player.external_id})


def _played(game: GameSpec, player: Player) -> str:
    titles = ", ".join(board.rules.title for board in people.boards_played(game, player))
    return f"They have results on {titles}." if titles else "They have no results."
