"""A board's history: browsing it, and voiding and restoring a result."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from msgspec import structs

from boards.console.access import Request, board_view
from boards.console.confirming import Reason, confirm
from boards.console.forms import number_in, posted, text_field
from boards.console.local_time import LocalTimeField, LocalTimesForm
from boards.console.responses import page
from boards.ledger import moderation
from boards.ledger.history import find
from boards.models.members import Role
from boards.models.specs import BoardSpec
from boards.rules import limits
from boards.standings import activity, history

PAGE = 50
# Starts the match of a result that was entered with none.
BY_HAND = "by-hand-"
FINAL_STAYS = "Final standings stay as they are, unless you reopen their period."


class Filters(LocalTimesForm):
    player = text_field("Player id", limits.PLAYER_ID, autocapitalize="off")
    state = forms.ChoiceField(
        choices={"": "Any"} | {state: state.title() for state in history.STATES.values()}, required=False
    )
    until = LocalTimeField(label="Received before", required=False)


@board_view(Role.SCOREKEEPER)
def browse(request: Request, board: BoardSpec) -> HttpResponse:
    form, before = Filters(request.GET), number_in(request, "before")
    if not form.is_valid():
        return page(request, "history", form=form)
    asked = form.cleaned_data
    if before is None and asked["until"]:
        before = activity.received_before([board.id], [asked["until"]])[0] + 1
    found = history.page(board, PAGE, before, asked["player"] or None, asked["state"] or None, live=True)
    return page(request, "history", form=form, results=readable(board, found.results), following=found.next)


@board_view(Role.SCOREKEEPER)
def void(request: Request, board: BoardSpec, id: str) -> HttpResponse:
    return confirm(
        request,
        question=f"Void {_described(board, id)}?",
        effects=[
            "It stops counting at once, in a frozen table too, and the player is ranked by their other results.",
            FINAL_STAYS,
            "It stays in the history, where an admin can restore it.",
        ],
        button="Void result",
        act=lambda actor: moderation.void(board.game_id, board.id, id, actor),
        message="The result is voided.",
        back=reverse("console:history", args=[board.slug]),
        form=Reason(posted(request)),
    )


@board_view(Role.ADMIN)
def restore(request: Request, board: BoardSpec, id: str) -> HttpResponse:
    return confirm(
        request,
        question=f"Restore {_described(board, id)}?",
        effects=["It counts again, at its original time.", FINAL_STAYS],
        button="Restore result",
        act=lambda actor: moderation.restore(board.game_id, board.id, id, actor),
        message="The result counts again.",
        back=reverse("console:history", args=[board.slug]),
        form=Reason(posted(request)),
        danger=False,
    )


def readable(board: BoardSpec, results: list[history.Record]) -> list[dict[str, Any]]:
    """Results as templates/console/parts/results.html shows them."""
    return [
        structs.asdict(result)
        | {
            "tiebreakers": [
                column.display(column.parse(value))
                for column, value in zip(board.rules.columns[1:], result.tiebreakers, strict=True)
            ],
            "match": None if (result.match or "").startswith(BY_HAND) else result.match,
            "metadata": bytes(result.metadata).decode().removeprefix("null"),
        }
        for result in results
    ]


def _described(board: BoardSpec, id: str) -> str:
    [result] = history.records(board, [find(board.id, id)])
    return f"the result {result.display} of {result.name}"
