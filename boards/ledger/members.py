"""A game's team: invitations and roles."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from boards.ledger.write import Actor, Write, writing
from boards.models.members import Invitation, Member, Role
from boards.models.specs import key_digest
from boards.rules import limits, text
from boards.rules.errors import Conflict, NotFound

INVITATION_DAYS = 7
OPEN_INVITATIONS = 100


def invite(game_id: int, role: Role, label: str, by: User) -> str:
    """The token of a new invitation, which is returned this once."""
    token = secrets.token_urlsafe(24)
    with writing(game_id) as write:
        invitations = Invitation.objects.filter(game_id=game_id)
        invitations.filter(expires_at__lte=write.now).delete()
        if invitations.count() >= OPEN_INVITATIONS:
            raise Conflict(f"a game has at most {OPEN_INVITATIONS} open invitations; withdraw one first")
        invitation = invitations.create(
            game_id=game_id,
            role=role,
            label=text.line("label", label, limits.TITLE),
            digest=key_digest(token),
            invited_by=by,
            expires_at=write.now + timedelta(days=INVITATION_DAYS),
        )
        write.audit(Actor(by.get_username()), "invitation.created", detail=_described(invitation))
    return token


def find_invitation(token: str) -> Invitation:
    for invitation in Invitation.objects.filter(digest=key_digest(token), expires_at__gt=timezone.now()):
        return invitation
    raise NotFound("this invitation has been used, has expired or was withdrawn; ask for a new link")


def accept(token: str, user: User) -> None:
    """`user` may be new: they are saved only if the invitation still stands."""
    with writing(find_invitation(token).game_id) as write:
        # Found again under the lock, so that two people cannot share one link.
        invitation = find_invitation(token)
        invitation.delete()
        if user.pk is None:
            user.save()
        member, _ = Member.objects.get_or_create(game_id=write.game.id, user=user, defaults={"role": invitation.role})
        member.role = max(member.role, invitation.role)
        member.save()
        write.audit(Actor(user.get_username()), "member.joined", detail=_described(invitation))


def withdraw(game_id: int, invitation_id: int, actor: Actor) -> None:
    with writing(game_id) as write:
        if not (invitation := Invitation.objects.filter(game_id=game_id, id=invitation_id).first()):
            raise NotFound("this invitation has already been used or withdrawn")
        invitation.delete()
        write.audit(actor, "invitation.withdrawn", detail=_described(invitation))


def find_member(game_id: int, member_id: int) -> Member:
    for member in Member.objects.filter(game_id=game_id, id=member_id).select_related("user"):
        return member
    raise NotFound("there is no such member")


def set_role(game_id: int, member_id: int, role: Role, actor: Actor) -> None:
    with writing(game_id) as write:
        member = find_member(game_id, member_id)
        if role != member.role:
            _step_down(write, member)
            member.role = role
            member.save()
            write.audit(actor, "member.changed", detail=f"{member.user}: {role.label.lower()}")


def remove(game_id: int, member_id: int, actor: Actor) -> None:
    with writing(game_id) as write:
        member = find_member(game_id, member_id)
        _step_down(write, member)
        member.delete()
        write.audit(actor, "member.removed", detail=str(member.user))


def _step_down(write: Write, member: Member) -> None:
    owners = Member.objects.filter(game_id=write.game.id, role=Role.OWNER)
    if member.role == Role.OWNER and not owners.exclude(id=member.id).exists():
        raise Conflict(f"{member.user} is the team's only owner; make someone else an owner first")
    # Otherwise a former owner could come back through a link of their own.
    Invitation.objects.filter(game_id=write.game.id, invited_by=member.user).delete()


def _described(invitation: Invitation) -> str:
    role = invitation.get_role_display().lower()
    return f"{invitation.label}: {role}" if invitation.label else role
