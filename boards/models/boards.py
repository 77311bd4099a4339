from django.contrib.postgres.fields import ArrayField
from django.db import models

from boards.models.base import UNCHECKED, Watched, random_tag
from boards.models.games import Game
from boards.models.players import Player
from boards.models.streams import Stream


class Board(Watched):
    game = models.ForeignKey(Game, models.PROTECT, related_name="boards")
    # Null once the board is deleted, which frees the slug while a job removes the results.
    slug = models.TextField(unique=True, null=True)
    rules = models.JSONField()
    revision = models.TextField(default=random_tag)
    # Results up to this time predate one of the schedules, so a new period that reaches back here folds the history.
    unscheduled_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.slug or "a deleted board"


class BoardCounter(models.Model):
    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="counter")
    submissions = models.BigIntegerField(default=0)
    # The latest `at` of any result or time of any replacement: no window that starts after it holds anything yet.
    latest_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField(null=True)
    # Results up to this number have had their metadata dropped for age.
    metadata_dropped = models.BigIntegerField(db_default=0)


class Period(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        CLOSING = "closing"
        FINAL = "final"

    board = models.ForeignKey(Board, models.CASCADE, related_name="periods", db_index=False)
    key = models.TextField()
    # The name of the schedule that made it; empty for a contest.
    schedule = models.TextField(blank=True)
    title = models.TextField(blank=True)
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    freezes_at = models.DateTimeField(null=True)
    attempts = models.IntegerField(null=True)
    entrants_only = models.BooleanField(default=False)
    max_entrants = models.IntegerField(null=True)
    has_entrants = models.BooleanField(default=False)
    state = models.TextField(choices=State, default=State.OPEN)
    # When it was made or last reopened: the grace time runs from here if that is after the end.
    opened_at = models.DateTimeField()
    # Made after its end, to hold old results; it announces nothing.
    backfilled = models.BooleanField(default=False)
    revision = models.IntegerField(default=1)
    # The last event that the feed has told of it.
    announced = models.TextField(blank=True)
    # The top of the table as the day began, from which rank movement is counted.
    baseline = models.BinaryField(null=True)
    baseline_day = models.DateField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "key"], name="period_key")]
        indexes = [models.Index(fields=["board", "state", "ends_at"], name="period_by_end")]


class Ranking(models.Model):
    """One folding of a period. A period has several during a freeze, or while a new one is built to take over."""

    class State(models.TextChoices):
        BUILDING = "building"
        READY = "ready"
        # Still shown while its successor is built.
        OUTGOING = "outgoing"
        ARCHIVED = "archived"

    period = models.ForeignKey(Period, models.CASCADE, related_name="rankings")
    stream = models.OneToOneField(Stream, models.SET_NULL, null=True, related_name="ranking")
    state = models.TextField(choices=State)
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    cutoff = models.DateTimeField(null=True)
    attempts = models.IntegerField(null=True)
    entrants_only = models.BooleanField()
    segments = ArrayField(models.TextField())


class Entrant(models.Model):
    period = models.ForeignKey(Period, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(Player, related_name="+", **UNCHECKED | {"db_index": True})
    official = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["period", "player"], name="entrant_once")]
