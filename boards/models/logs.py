from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from boards.models.base import UNCHECKED
from boards.models.boards import Board
from boards.models.games import Game
from boards.models.players import Player


class Event(models.Model):
    """The feed. Numbers are taken under the game's lock, so they commit in order and leave no gaps.

    A run of accepted results is one row: `data` has the first submission's number, and `count` of them follow.
    """

    pk = models.CompositePrimaryKey("game_id", "number")
    game = models.ForeignKey(Game, related_name="+", **UNCHECKED)
    number = models.BigIntegerField()
    count = models.IntegerField(default=1)
    # Tells this event from another with the same number in a restored database.
    tag = models.TextField()
    type = models.TextField()
    board = models.ForeignKey(Board, null=True, related_name="+", **UNCHECKED)
    data = models.JSONField()
    created_at = models.DateTimeField(db_default=Now())


class AuditRecord(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="audit", db_index=False)
    actor = models.TextField()
    action = models.TextField()
    board_slug = models.TextField(blank=True)
    # A reference and never a name, so that erasing the player leaves nothing here.
    player = models.ForeignKey(Player, null=True, related_name="+", **UNCHECKED)
    detail = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["game", "id"], name="audit_by_game")]


class Job(models.Model):
    """Work too big for a request, done in short resumable steps."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="jobs")
    board = models.ForeignKey(Board, models.SET_NULL, null=True, related_name="jobs")
    kind = models.TextField()
    title = models.TextField()
    data = models.JSONField(default=dict)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    error = models.TextField(blank=True)
    run_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["run_at"], condition=models.Q(finished_at=None), name="job_waiting")]

    @property
    def percent(self) -> int:
        return 100 if self.finished_at else min(99, 100 * self.done // max(self.total, 1))
