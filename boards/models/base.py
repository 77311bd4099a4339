import secrets
from typing import Any

from django.db import models, transaction


def random_tag() -> str:
    return secrets.token_hex(6)


class Watched(models.Model):
    """A model whose save reaches the boards through signals, which must share the save's transaction."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            super().save(*args, **kwargs)


# For the big tables: a foreign-key check on each row would slow every write, and a job deletes them in chunks.
UNCHECKED: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False, "db_index": False}
