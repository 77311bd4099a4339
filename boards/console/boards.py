"""Creating, changing and deleting a board."""

from django.http import HttpResponse
from django.urls import reverse
from msgspec import structs

from boards.console.access import Request, board_view, game_view
from boards.console.board_form import BoardForm
from boards.console.confirming import TypedConsent, confirm
from boards.console.forms import posted, reporting
from boards.console.responses import done, page
from boards.ledger import boards
from boards.models.members import Role
from boards.models.specs import BoardSpec, GameSpec
from boards.rules.board import BoardFields, Rules, amend
from boards.rules.errors import Conflict, NotFound
from boards.rules.presets import PRESETS
from boards.rules.sentence import sentence
from boards.standings import activity, catalog

BY_HAND = "custom"


@game_view(Role.ADMIN)
def presets(request: Request, game: GameSpec) -> HttpResponse:
    return page(request, "presets", presets=PRESETS, by_hand=BY_HAND)


@game_view(Role.ADMIN)
def new(request: Request, game: GameSpec, preset: str) -> HttpResponse:
    if preset != BY_HAND and preset not in PRESETS:
        raise NotFound("there is no such preset")
    rules = amend(Rules("New board"), PRESETS[preset].fields if preset in PRESETS else BoardFields())
    form = BoardForm(posted(request), structs.replace(rules, title=""), new=True)
    if request.htmx:
        return _preview(request, form, rules)
    if form.is_valid():
        with reporting(form):
            if (slug := form.cleaned_data["board"]) in catalog.refresh().boards:
                raise Conflict(f"board '{slug}' is taken")
            board, _ = boards.put_board(game.id, slug, form.change(), request.seat.actor())
            if board.schedules:
                return done(request, "The board is ready for results.", reverse("console:board", args=[slug]))
            return done(
                request, "The board is ready. Add its first contest.", reverse("console:new-contest", args=[slug])
            )
    return page(request, "board_form", form=form, sentence=sentence(rules), preset=PRESETS.get(preset))


@board_view(Role.ADMIN)
def settings(request: Request, board: BoardSpec) -> HttpResponse:
    form, dropped = BoardForm(posted(request), board.rules, new=False, has_results=bool(_received(board))), ""
    if request.htmx:
        return _preview(request, form, board.rules)
    if form.is_valid():
        with reporting(form):
            change = form.change()
            kept = amend(board.rules, change).schedules
            dropped = ", ".join(one for one in board.rules.schedules if one not in kept and form.has_results)
            if dropped in ("", request.POST.get("drop")):
                boards.put_board(board.game_id, board.slug, change, request.seat.actor())
                return done(request, "The settings are saved.", request.path)
    return page(request, "board_form", form=form, sentence=sentence(board.rules), dropped=dropped)


@board_view(Role.ADMIN)
def delete(request: Request, board: BoardSpec) -> HttpResponse:
    return confirm(
        request,
        question=f"Delete {board.rules.title}?",
        effects=[
            f"Its results ({_received(board):,}), contests and final standings are deleted for good.",
            "Its page and embeds stop working, and results posted to it are refused.",
            "The game's players and its other boards stay.",
        ],
        button="Delete board",
        act=lambda actor: boards.delete_board(board.game_id, board.id, actor),
        message=f"{board.rules.title} is deleted.",
        back=reverse("console:settings", args=[board.slug]),
        then=reverse("console:game", args=[request.seat.game.slug]),
        form=TypedConsent(posted(request), board.slug),
    )


def _received(board: BoardSpec) -> int:
    return activity.totals([board])[board.id].received


def _preview(request: Request, form: BoardForm, rules: Rules) -> HttpResponse:
    """The rules in a sentence, while the form is still being filled in."""
    if form.is_bound and not form.errors.keys() - {"title", "board"}:
        with reporting(form):
            return page(request, "board_form", sentence=sentence(amend(rules, form.change(ignoring=("title",)))))
    problems = (errors[0] for name, errors in form.errors.items() if name not in ("title", "board"))
    return page(request, "board_form", problem=next(problems, ""))
