"""Who works on a game, in which role."""

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from boards.console.access import Request, game_view
from boards.console.confirming import OptionalReason, confirm
from boards.console.forms import posted, reporting, text_field
from boards.console.responses import done, page
from boards.ledger import members
from boards.models.members import Invitation, Member, Role
from boards.models.specs import GameSpec
from boards.rules import limits

ROLES = {
    Role.SCOREKEEPER.value: "Scorekeeper: enters results and voids mistakes",
    Role.ADMIN.value: "Admin: also runs boards, contests, players and keys",
    Role.OWNER.value: "Owner: also manages the team",
}


def _role_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        choices=ROLES, coerce=lambda value: Role(int(value)), initial=Role.SCOREKEEPER.value, widget=forms.RadioSelect
    )


class InvitationForm(forms.Form):
    label = text_field("Who is it for?", limits.TITLE, "A note for you. No e-mail is sent.")
    role = _role_field()


class RoleForm(OptionalReason):
    role = _role_field()
    field_order = ["role"]


@game_view(Role.OWNER)
def listing(request: Request, game: GameSpec) -> HttpResponse:
    form, link = InvitationForm(posted(request)), None
    if form.is_valid():
        with reporting(form):
            token = members.invite(game.id, by=request.user, **form.cleaned_data)
            form, link = InvitationForm(), settings.PUBLIC_URL + reverse("console:join", args=[token])
    return page(
        request,
        "team",
        form=form,
        link=link,
        days=members.INVITATION_DAYS,
        members=Member.objects.filter(game_id=game.id).select_related("user").order_by("-role", "user__username"),
        invitations=Invitation.objects.filter(game_id=game.id, expires_at__gt=timezone.now()).order_by("-id"),
    )


@game_view(Role.OWNER)
@require_POST
def withdraw(request: Request, game: GameSpec, id: int) -> HttpResponse:
    members.withdraw(game.id, id, request.seat.actor())
    return done(request, "That link no longer works.", reverse("console:members", args=[game.slug]))


@game_view(Role.OWNER)
def change(request: Request, game: GameSpec, id: int) -> HttpResponse:
    member = members.find_member(game.id, id)
    form = RoleForm(posted(request), initial={"role": member.role})
    return confirm(
        request,
        question=f"Change the role of {member.user}?",
        effects=["The new role applies at once.", "Any open invitations that they made are withdrawn."],
        button="Change role",
        act=lambda actor: members.set_role(game.id, id, form.cleaned_data["role"], actor),
        message="The role is changed.",
        back=reverse("console:members", args=[game.slug]),
        then=reverse("console:home") if member.user == request.user else "",
        form=form,
        danger=False,
    )


@game_view(Role.OWNER)
def remove(request: Request, game: GameSpec, id: int) -> HttpResponse:
    member = members.find_member(game.id, id)
    return confirm(
        request,
        question=f"Remove {member.user} from the team?",
        effects=[
            f"They lose {game.title} in the console at once, and any open invitations that they made are withdrawn.",
            "API keys that they have seen still work until you revoke them.",
        ],
        button="Remove",
        act=lambda actor: members.remove(game.id, id, actor),
        message=f"{member.user} is no longer on the team.",
        back=reverse("console:members", args=[game.slug]),
        then=reverse("console:home") if member.user == request.user else "",
    )
