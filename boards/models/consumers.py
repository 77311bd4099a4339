"""What the feed's producers and consumers remember: leaders, webhooks with their deliveries, and the Kafka relay."""

import secrets
from base64 import b64encode
from urllib.parse import urlsplit

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from boards.models.boards import Board, Period
from boards.models.games import Game


def new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(24)).decode()}"


class Leader(models.Model):
    """Who led a period's public table when the worker last looked."""

    period = models.OneToOneField(Period, models.CASCADE, primary_key=True, related_name="+")
    player_id = models.BigIntegerField(null=True)


class Relay(models.Model):
    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="relay")
    # The number of the last event that Kafka has acknowledged.
    position = models.BigIntegerField(default=0)


class Webhook(models.Model):
    class Format(models.TextChoices):
        STANDARD = "standard", "Signed JSON"
        DISCORD = "discord", "Discord"

    game = models.ForeignKey(Game, models.CASCADE, related_name="webhooks")
    # Null for every board of the game.
    board = models.ForeignKey(Board, models.CASCADE, null=True, related_name="+")
    url = models.TextField()
    format = models.TextField(choices=Format)
    types = ArrayField(models.TextField())
    secret = models.TextField(default=new_secret)
    # The number of the last event that has been made into a delivery or passed over.
    position = models.BigIntegerField()
    # Why it is paused; empty while it is not.
    paused = models.TextField(blank=True)
    # Failed attempts since the last success.
    failures = models.IntegerField(default=0)
    failing_since = models.DateTimeField(null=True)
    rests_until = models.DateTimeField(default=timezone.now)
    # A worker is sending to it, and no other may before this time.
    claimed_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        # The rest of the address may hold a token, as Discord's does.
        return urlsplit(self.url).netloc


class Delivery(models.Model):
    """One event for one webhook. The body is made at each attempt, so an erased player's name is in no log."""

    class State(models.TextChoices):
        PENDING = "pending"
        FROZEN = "frozen"
        DELIVERED = "delivered"
        SKIPPED = "skipped"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    # Null for a test.
    number = models.BigIntegerField(null=True)
    event_id = models.TextField()
    type = models.TextField()
    board_id = models.BigIntegerField(null=True)
    state = models.TextField(choices=State, default=State.PENDING)
    attempts = models.IntegerField(default=0)
    outcome = models.TextField(blank=True)
    due_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["webhook", "id"], name="delivery_by_webhook"),
            models.Index(fields=["webhook", "due_at"], condition=models.Q(state="pending"), name="delivery_pending"),
            models.Index(fields=["board_id"], condition=models.Q(state="frozen"), name="delivery_frozen"),
        ]
