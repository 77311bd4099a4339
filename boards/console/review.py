"""A board's anti-cheat rules, and the queue of results that they hold."""

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST
from msgspec import structs

from boards.console.access import Request, board_view
from boards.console.board_form import VALUE_LENGTH
from boards.console.forms import number_in, posted, record, reporting, text_field
from boards.console.responses import came_from, done, page
from boards.console.results import PAGE, readable
from boards.ledger import boards, moderation
from boards.models.members import Role
from boards.models.specs import BoardSpec
from boards.rules import limits
from boards.rules.board import BoardFields, ScreeningFields, describe
from boards.standings import history

PREFIX = "screening."


def _fields() -> dict[str, forms.Field]:
    return {
        "min_score": text_field("Lowest plausible score", VALUE_LENGTH),
        "max_score": text_field("Highest plausible score", VALUE_LENGTH),
        "max_gain": text_field("Largest gain", VALUE_LENGTH, "How far one result may improve a player's score."),
        "max_per_minute": forms.IntegerField(
            label="Most results a minute", min_value=1, required=False, help_text="From one player."
        ),
        "hold_top": forms.IntegerField(
            label="Hold whatever would enter the top",
            min_value=1,
            max_value=limits.PAGE_ROWS,
            required=False,
            help_text="With 10, nobody reaches the top ten of any period until you approve.",
        ),
    }


@board_view(Role.ADMIN)
def rules(request: Request, board: BoardSpec) -> HttpResponse:
    stored = structs.asdict(describe(board.rules).screening or ScreeningFields())
    form = forms.Form(posted(request), initial={PREFIX + name: value for name, value in stored.items()})
    form.fields = {PREFIX + name: field for name, field in _fields().items()}
    if form.is_valid():
        with reporting(form):
            screening = {name.removeprefix(PREFIX): value or None for name, value in form.cleaned_data.items()}
            boards.put_board(
                board.game_id, board.slug, record(BoardFields, {"screening": screening}), request.seat.actor()
            )
            return done(request, "The rules are saved. They apply to results from now on.", request.path)
    return page(request, "anti_cheat", form=form)


@board_view(Role.ADMIN)
def queue(request: Request, board: BoardSpec) -> HttpResponse:
    found = history.page(board, PAGE, number_in(request, "before"), state="held", live=True)
    waiting = readable(board, found.results)
    return page(request, "review", results=waiting, following=found.next)


@board_view(Role.ADMIN)
@require_POST
def approve(request: Request, board: BoardSpec, id: str) -> HttpResponse:
    moderation.approve(board.game_id, board.id, id, request.seat.actor())
    back = came_from(request, reverse("console:review", args=[board.slug]))
    return done(request, "The result is approved, and ranks at its original time.", back)
