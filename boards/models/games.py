from django.db import models

from boards.models.base import Watched, random_tag
from boards.models.streams import Stream


class Site(models.Model):
    """One row. Its name starts every Redis key, so that two installations can share a Redis."""

    name = models.TextField(default=random_tag)


class Game(Watched):
    slug = models.TextField(unique=True)
    title = models.TextField()
    is_demo = models.BooleanField(default=False)
    directory = models.OneToOneField(Stream, models.PROTECT, related_name="directory_of")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title


class GameCounter(models.Model):
    """The row that every write to a game locks. It is apart from Game so that a stale save() cannot wind it back."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="counter")
    players = models.IntegerField(default=0)
    events = models.BigIntegerField(default=0)
    # Changes with any of the game's keys, boards or periods, which tells processes to load them again.
    revision = models.TextField(default=random_tag)


class ApiKey(Watched):
    class Scope(models.TextChoices):
        READ = "read"
        SUBMIT = "submit"
        ADMIN = "admin"

    game = models.ForeignKey(Game, models.CASCADE, related_name="keys")
    label = models.TextField(blank=True)
    scope = models.TextField(choices=Scope)
    digest = models.TextField(unique=True)
    # The first characters of the key, enough to recognise it in a list.
    hint = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
