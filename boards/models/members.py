"""Who may use the console, and for which games."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from boards.models.games import Game


class Role(models.IntegerChoices):
    """Each role can do all that the ones before it can."""

    SCOREKEEPER = 1
    ADMIN = 2
    OWNER = 3


class Member(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.SmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="member_once")]


class Invitation(models.Model):
    """A link that makes one person a member. It is deleted when used, and only its digest is stored."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="invitations")
    role = models.SmallIntegerField(choices=Role)
    label = models.TextField(blank=True)
    digest = models.TextField(unique=True)
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class SignInAttempt(models.Model):
    """A recent try of a password that is under way or has failed. In Postgres, so that all workers count alike."""

    username = models.TextField(db_index=True)
    address = models.TextField(db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
