"""What the worker does for the feed."""

from collections.abc import Callable


def duties() -> list[tuple[Callable[[], bool | None], float]]:
    return []
