import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from boards.models.base import UNCHECKED, Watched
from boards.models.boards import Board, Ranking
from boards.models.players import Player
from boards.rules.selection import COUNTED, HELD, VOIDED


def random_nonce() -> int:
    return secrets.randbits(31)


def public_id(number: int, nonce: int) -> str:
    """The nonce keeps an id from naming another result after a restored database has reused the number."""
    return f"{nonce:08x}{number:010x}"


class Submission(Watched):
    """One result. Values are integers in their column's unit."""

    pk = models.CompositePrimaryKey("board_id", "number")
    board = models.ForeignKey(Board, related_name="submissions", **UNCHECKED)
    number = models.BigIntegerField(editable=False)
    player = models.ForeignKey(Player, related_name="submissions", **UNCHECKED)
    score = models.BigIntegerField()
    bonus = models.BigIntegerField(default=0)
    at = models.DateTimeField(default=timezone.now)
    # Never decreases with `number`, so a walk back through the history knows where to stop.
    received_at = models.DateTimeField(editable=False)
    nonce = models.IntegerField(default=random_nonce, editable=False)
    state = models.SmallIntegerField(
        choices=[(COUNTED, "counted"), (HELD, "held"), (VOIDED, "voided")], default=COUNTED
    )
    # 0 for an original, then one more for each replacement.
    revision = models.IntegerField(default=0)
    tiebreakers = ArrayField(models.BigIntegerField(), blank=True, default=list)
    match = models.TextField(null=True, blank=True, db_collation="C")
    metadata = models.TextField(null=True, blank=True)
    reason = models.TextField(null=True, blank=True)
    # A replacement takes the original's place in the order of arrival.
    place = models.BigIntegerField(null=True, blank=True)
    replaced_at = models.DateTimeField(null=True, blank=True)
    only_period = models.TextField(null=True, blank=True)
    import_id = models.BigIntegerField(null=True, blank=True)
    # The profile change that came with the result, while it waits for a freeze to lift or a hold to end.
    profile = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "board", "match", "revision"], name="submission_match_once")
        ]
        indexes = [
            models.Index(fields=["board", "state", "number"], condition=models.Q(state__gt=0), name="submission_state"),
            models.Index(
                fields=["board", "number"], condition=models.Q(profile__isnull=False), name="submission_profile"
            ),
        ]

    @property
    def public_id(self) -> str:
        return public_id(self.number, self.nonce)


class Entry(models.Model):
    """A player's results in one ranking, folded. Only the key is indexed, so an update touches no index."""

    pk = models.CompositePrimaryKey("ranking_id", "player_id")
    ranking = models.ForeignKey(Ranking, related_name="entries", **UNCHECKED)
    player = models.ForeignKey(Player, related_name="+", **UNCHECKED)
    results = models.IntegerField()
    # See rules/order.py; ORDER BY member is the order of the board.
    member = models.BinaryField()
    last = models.BinaryField(null=True)
    # The segments that it belongs to, such as country:DE, one to a line.
    segments = models.TextField()


class ArchiveSegment(models.Model):
    pk = models.CompositePrimaryKey("ranking_id", "segment")
    ranking = models.ForeignKey(Ranking, related_name="+", **UNCHECKED)
    segment = models.TextField(db_collation="C")
    total = models.IntegerField()


class ArchiveBlock(models.Model):
    """A run of final standings, with what stands before it, so that any depth is one index look-up away."""

    SIZE = 256

    pk = models.CompositePrimaryKey("ranking_id", "segment", "start")
    ranking = models.ForeignKey(Ranking, related_name="+", **UNCHECKED)
    segment = models.TextField(db_collation="C")
    start = models.IntegerField()
    ahead = models.IntegerField()
    better = models.IntegerField()
    first = models.BinaryField()
    members = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["ranking", "segment", "first"], name="archive_by_member")]


class Pace(models.Model):
    """When a player's latest results arrived, on a board that limits results a minute."""

    pk = models.CompositePrimaryKey("player_id", "board_id")
    player = models.ForeignKey(Player, related_name="+", **UNCHECKED)
    board = models.ForeignKey(Board, related_name="+", **UNCHECKED)
    times = ArrayField(models.DateTimeField())
