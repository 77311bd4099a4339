"""API keys."""

from django import forms
from django.http import HttpResponse
from django.urls import reverse

from boards.console.access import Request, game_view
from boards.console.confirming import confirm
from boards.console.forms import posted, reporting, text_field
from boards.console.responses import page
from boards.ledger import games
from boards.models import ApiKey
from boards.models.members import Role
from boards.models.specs import GameSpec
from boards.rules import limits
from boards.rules.errors import NotFound

SCOPES = {
    "read": "Read: sees private boards, friends and events",
    "submit": "Submit: also posts results and updates players",
    "admin": "Admin: also changes boards and moderates",
}


class KeyForm(forms.Form):
    label = text_field("What is it for?", limits.TITLE, required=True, placeholder="Game server")
    scope = forms.ChoiceField(choices=SCOPES, initial="submit", widget=forms.RadioSelect)


@game_view(Role.ADMIN)
def listing(request: Request, game: GameSpec) -> HttpResponse:
    form, secret = KeyForm(posted(request)), None
    if form.is_valid():
        with reporting(form):
            secret = games.create_key(game.id, actor=request.seat.actor(), **form.cleaned_data)
            form = KeyForm()
    keys = ApiKey.objects.filter(game_id=game.id, revoked_at=None).order_by("-id")
    return page(request, "keys", form=form, secret=secret, keys=keys)


@game_view(Role.ADMIN)
def revoke(request: Request, game: GameSpec, id: int) -> HttpResponse:
    key = ApiKey.objects.filter(game_id=game.id, id=id, revoked_at=None).first()
    if key is None:
        raise NotFound("there is no such key, or it is already revoked")
    return confirm(
        request,
        question=f"Revoke the key {key.label or key.hint}?",
        effects=[
            f"Anything that uses {key.hint}… is refused within two seconds.",
            "The results that it posted stay.",
            "A revoked key cannot be brought back; make a new one instead.",
        ],
        button="Revoke key",
        act=lambda actor: games.revoke_key(game.id, id, actor),
        message="The key is revoked.",
        back=reverse("console:keys", args=[game.slug]),
    )
