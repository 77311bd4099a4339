"""A destructive step says what it will change, and asks first."""

from collections.abc import Callable, Sequence
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from boards.console.access import Request
from boards.console.forms import posted, reporting, text_field
from boards.console.responses import came_from, done
from boards.ledger.write import Actor
from boards.rules import limits


class OptionalReason(forms.Form):
    reason = text_field("Reason (optional)", limits.REASON, "Kept in the audit log.")


class Reason(forms.Form):
    reason = text_field("Reason", limits.REASON, "Kept in the audit log.", required=True, autofocus=True)


class TypedConsent(OptionalReason):
    """For what cannot be undone."""

    def __init__(self, data: Any, word: str) -> None:
        super().__init__(data)
        self.word = word.strip()
        self.fields["consent"] = text_field(
            f"Type {word} to confirm", limits.PLAYER_ID, required=bool(self.word), autocapitalize="off"
        )

    def clean_consent(self) -> None:
        if self.cleaned_data["consent"] != self.word:
            raise forms.ValidationError(f"That is not {self.word}.")


def confirm(
    request: Request,
    *,
    question: str,
    effects: Sequence[str],
    button: str,
    act: Callable[[Actor], object],
    message: str,
    back: str,
    then: str = "",
    form: forms.Form | None = None,
    danger: bool = True,
) -> HttpResponse:
    """Ask on a GET and `act` on a POST. Cancelling leads `back`, and so does success unless there is a `then`."""
    form, back = form or OptionalReason(posted(request)), came_from(request, back)
    if form.is_valid():
        with reporting(form):
            act(request.seat.actor(form.cleaned_data["reason"]))
            return done(request, message, then or back)
    context = {"question": question, "effects": effects, "button": button, "back": back, "danger": danger}
    return render(request, "console/confirm.html", {**context, "form": form})
