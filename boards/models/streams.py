from django.db import models
from django.db.models.functions import Now

from boards.models.base import UNCHECKED, random_tag


class Stream(models.Model):
    """Something that Redis mirrors, a ranking or a game's directory of players, and its version."""

    # Names it in Redis. The id would not do, because a restored database hands ids out again.
    token = models.TextField(default=random_tag, unique=True)
    shards = models.SmallIntegerField(default=1)
    counter = models.BigIntegerField(default=0)
    tag = models.TextField(default="")
    size = models.BigIntegerField(default=0)


class StreamChange(models.Model):
    """What took a stream from one version to the next, kept for a while so that Redis can catch up."""

    pk = models.CompositePrimaryKey("stream_id", "counter")
    stream = models.ForeignKey(Stream, related_name="+", **UNCHECKED)
    counter = models.BigIntegerField()
    base_tag = models.TextField()
    tag = models.TextField()
    items = models.BinaryField()
    created_at = models.DateTimeField(db_default=Now())
