"""Entering a result by hand."""

import secrets
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.text import capfirst

from boards.console.access import Request, board_view
from boards.console.board_form import VALUE_LENGTH
from boards.console.forms import posted, record, reporting, text_field
from boards.console.local_time import LocalTimeField, LocalTimesForm
from boards.console.responses import done, page
from boards.console.results import BY_HAND, readable
from boards.ledger import by_hand
from boards.ledger.receipts import Receipt
from boards.ledger.results import Result
from boards.models.members import Role
from boards.models.specs import BoardSpec
from boards.rules import limits
from boards.rules.columns import Column
from boards.standings import history, people

RECENT = 5


class EntryForm(LocalTimesForm):
    player = text_field(
        "Player",
        limits.PLAYER_ID,
        "Type an id, or pick a name from the suggestions. A new id adds a player.",
        required=True,
        autofocus=True,
        autocapitalize="off",
        enterkeyhint="next",
        list="players",
    )
    name = text_field("Name", limits.NAME, "Shown in place of the id.")
    country = text_field("Country", 100, "A code or a name, such as DE or Germany.")
    at = LocalTimeField(label="When", required=False, help_text="In the board's time zone. Empty means now.")
    bonus = text_field("Bonus", VALUE_LENGTH, "Added to the score.")
    match = text_field("Match", limits.MATCH_ID, "A round or a problem. A player has one result for each.")
    replace = forms.BooleanField(label="Replace the player's earlier result for this match", required=False)
    # Stands in for a match, so that a double tap or a resent form counts once.
    once = forms.CharField(widget=forms.HiddenInput, max_length=32, initial=lambda: secrets.token_hex(8))

    def __init__(self, data: Any, board: BoardSpec, may_replace: bool) -> None:
        super().__init__(data)
        self.values = ["score", *(f"tiebreakers[{n}]" for n in range(len(board.rules.columns) - 1))]
        self.attributes = [name for name in board.rules.segments if name != "country"]
        self.fields |= dict(zip(self.values, map(_value_field, board.rules.columns), strict=True))
        for name in self.attributes:
            self.fields[f"attributes.{name}"] = text_field(capfirst(name), limits.ATTRIBUTE_VALUE)
        if not may_replace:
            del self.fields["replace"]

    def scores(self) -> list[forms.BoundField]:
        return [self[name] for name in self.values]

    def extras(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in ("player", *self.values)]

    def extras_in_use(self) -> bool:
        return any(field.value() or field.errors for field in self.extras())

    def result(self) -> Result:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        values = {name: given[name] for name in Result.__struct_fields__ if name in given}
        values["tiebreakers"] = [given[name] for name in self.values[1:]]
        values["attributes"] = {name: given[key] for name in self.attributes if (key := f"attributes.{name}") in given}
        if not given.get("replace"):
            values.setdefault("match", BY_HAND + given["once"])
        return record(Result, values)


@board_view(Role.SCOREKEEPER)
def enter(request: Request, board: BoardSpec) -> HttpResponse:
    seat = request.seat
    if request.htmx:
        typed = request.GET.get("player", "").strip()[: limits.NAME]
        return page(request, "enter", players=people.search(board.game_id, typed) if typed.isprintable() else [])
    form = EntryForm(posted(request), board, seat.is_admin)
    if form.is_valid():
        with reporting(form):
            result = form.result()
            receipt = by_hand.enter(board, result, seat.actor(), seat.is_admin)
            return done(request, _saved(board, result, receipt), request.path)
    return page(request, "enter", form=form, results=readable(board, history.page(board, RECENT, live=True).results))


def _value_field(column: Column) -> forms.CharField:
    if column.kind == "duration":
        return text_field(column.name, VALUE_LENGTH, required=True, placeholder=column.display(89 * 10**column.places))
    # A phone's number pad has no minus sign, so it is not offered where scores below zero are to be expected.
    signed = column.min < 0 if column.min is not None else column.order == "asc"
    return text_field(column.name, VALUE_LENGTH, required=True, inputmode="text" if signed else "decimal")


def _saved(board: BoardSpec, result: Result, receipt: Receipt) -> str:
    player = people.find(board.game_id, result.player)
    said = f"{'Already saved' if receipt.duplicate else 'Saved'}: {result.score} for {player}."
    if player.banned:
        return f"{said} They are banned, so it is not shown."
    first = next(iter(receipt.standings), None)
    return f"{said} Rank {first.rank:,} in {first.period}." if first and first.rank else said
