import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models

from boards.models.boards import Board
from boards.models.games import Game
from boards.models.logs import Job


class Import(models.Model):
    """A file on its way to a board, and afterwards the record by which it can be replaced or undone."""

    class State(models.TextChoices):
        CHECKING = "checking"
        READY = "ready", "Not imported yet"
        RUNNING = "running", "Importing"
        DONE = "done", "Imported"
        REPLACED = "replaced"
        UNDOING = "undoing"
        UNDONE = "undone"

    DRAFT = (State.CHECKING, State.READY)

    game = models.ForeignKey(Game, models.CASCADE, related_name="imports")
    # Null until a preset has made the board.
    board = models.ForeignKey(Board, models.CASCADE, null=True, related_name="imports")
    board_slug = models.TextField()
    file_name = models.TextField()
    actor = models.TextField()
    state = models.TextField(choices=State)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # Only a draft has these two, because they may hold names.
    choices = models.JSONField(default=dict)
    report = models.JSONField(default=dict)

    fingerprint = models.TextField(blank=True)
    only_period = models.TextField(blank=True)
    periods = ArrayField(models.TextField(), default=list)
    # The time of the rows that have none.
    at = models.DateTimeField(null=True)
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    rows = models.BigIntegerField(default=0)
    written = models.BigIntegerField(default=0)
    refused = models.BigIntegerField(default=0)
    # The first few, each a row's number and the reason.
    refusals = models.JSONField(default=list)
    # Its submissions have numbers in this range, among others; Submission.import_id has no index.
    after_number = models.BigIntegerField(default=0)
    last_number = models.BigIntegerField(default=0)


class ImportPart(models.Model):
    """A piece of an upload, or a chunk of checked rows. They are here so that a worker on any machine can go on."""

    class Kind(models.TextChoices):
        UPLOAD = "upload"
        ROWS = "rows"

    owner = models.ForeignKey(Import, models.CASCADE, related_name="parts", db_index=False)
    kind = models.TextField(choices=Kind)
    number = models.IntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "kind", "number"], name="import_part_once")]


class ImportSecret(models.Model):
    """One row: the key that turns e-mail addresses into ids. Unlike SECRET_KEY it never changes, and is in backups."""

    value = models.TextField(default=secrets.token_hex)
