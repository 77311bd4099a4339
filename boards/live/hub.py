"""This process's feeds: who may watch, and how many. A view that nobody watches has no feed."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from boards import metrics, throttle
from boards.live import hints
from boards.live.feeds import Feed, Subject, Watcher
from boards.rules import limits
from boards.rules.errors import RateLimited, Unavailable
from boards.standings import access


class Hub:
    def __init__(self) -> None:
        self.feeds: dict[Subject, Feed] = {}
        self._openers: dict[Feed, str] = {}
        self._addresses: Counter[str] = Counter()
        self._watchers = 0
        self._listening: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def watching(self, subject: Subject, credential: str | None, address: str) -> AsyncIterator[Watcher[Any]]:
        """Raises a Refusal unless the credential may see the subject. Iterate over the watcher for its frames."""
        viewer = await throttle.admit(credential, address)
        view = await subject.open(viewer)
        # Callers with a key are limited by the process alone.
        caller = "" if viewer.key else address
        subject = subject._replace(segment=view.segment)
        self._check_room(subject, caller)
        feed = self.feeds.get(subject) or self._open(subject, viewer, caller)
        watcher: Watcher[Any] = Watcher(feed, credential)
        self._count(caller, 1)
        feed.watchers.add(watcher)
        try:
            yield watcher
        finally:
            feed.watchers.remove(watcher)
            self._count(caller, -1)
            if not feed.watchers:
                feed.task.cancel()
                self._forget(feed)

    def _check_room(self, subject: Subject, caller: str) -> None:
        if self._watchers >= limits.SOCKETS:
            raise Unavailable(f"this process already serves {limits.SOCKETS:,} sockets")
        if caller and self._addresses[caller] >= limits.SOCKETS_PER_ADDRESS:
            raise RateLimited(f"one address may hold {limits.SOCKETS_PER_ADDRESS:,} sockets")
        if subject not in self.feeds:
            if len(self.feeds) >= limits.WATCHED_VIEWS:
                raise Unavailable(f"this process already watches {limits.WATCHED_VIEWS:,} different views")
            if caller and list(self._openers.values()).count(caller) >= limits.VIEWS_PER_ADDRESS:
                raise RateLimited(f"one address may watch {limits.VIEWS_PER_ADDRESS} different views")

    def _open(self, subject: Subject, viewer: access.Viewer, caller: str) -> Feed:
        self._listening = self._listening or asyncio.create_task(hints.listen(self._hint))
        feed = self.feeds[subject] = Feed(subject, access.find_board(viewer, subject.board), self._forget)
        self._openers[feed] = caller
        return feed

    def _forget(self, feed: Feed) -> None:
        if self._openers.pop(feed, None) is not None:
            del self.feeds[feed.subject]

    def _count(self, caller: str, step: int) -> None:
        self._watchers += step
        metrics.SOCKETS.inc(step)
        self._addresses[caller] += step
        if not self._addresses[caller]:
            del self._addresses[caller]

    def _hint(self, streams: list[int]) -> None:
        changed = set(streams)
        for feed in self.feeds.values():
            if feed.stream_id in changed:
                feed.hinted.set()


watching = Hub().watching
