from django.contrib.postgres.fields import ArrayField
from django.db import models

from boards.models.base import UNCHECKED, Watched
from boards.models.games import Game

NUMBER_MASK = 0xFFFFFFFF


def player_key(game_id: int, number: int) -> int:
    return game_id << 32 | number


class Player(Watched):
    # The game's id and a number that is dense within the game, which lets Redis pack players tightly.
    id = models.BigIntegerField(primary_key=True, editable=False)
    game = models.ForeignKey(Game, related_name="players", **UNCHECKED)
    external_id = models.TextField(db_collation="C")
    name = models.TextField(blank=True, default="")
    country = models.TextField(blank=True, default="")
    avatar = models.TextField(blank=True, default="")
    attributes = models.JSONField(blank=True, default=dict)
    friends = ArrayField(models.TextField(), blank=True, default=list, db_default=[])
    banned = models.BooleanField(default=False)
    # Set by a moderator's rename, so that the next score does not undo it.
    name_locked = models.BooleanField(default=False)
    token_epoch = models.IntegerField(default=0)
    # How the player looked when a board froze, by board id; that board keeps showing it.
    pins = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "external_id"], name="player_external_id")]
        indexes = [models.Index(fields=["id"], condition=models.Q(pins__isnull=False), name="player_pinned")]

    def __str__(self) -> str:
        return self.name or self.external_id


class NameWord(models.Model):
    """The search index: each word of each name, without case or accents."""

    pk = models.CompositePrimaryKey("game_id", "word", "player_id")
    game = models.ForeignKey(Game, related_name="+", **UNCHECKED)
    word = models.TextField(db_collation="C")
    player = models.ForeignKey(Player, related_name="+", **UNCHECKED)


class AttributeValue(models.Model):
    """The values seen for each attribute. Each can become a sorted set, so their number is capped."""

    pk = models.CompositePrimaryKey("game_id", "name", "value")
    game = models.ForeignKey(Game, related_name="+", **UNCHECKED)
    name = models.TextField()
    value = models.TextField()
