"""A feed reads one watched view for all of its watchers in this process, at most ten times a second."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from boards.live.frames import Form, State
from boards.models.specs import BoardSpec
from boards.rules.errors import NotFound, Refusal, Unavailable
from boards.standings import access, catalog, top, views
from boards.standings.access import Viewer

log = logging.getLogger(__name__)

SHORTEST_PAUSE = 0.1
POLL_SECONDS = 0.5
RECHECK_SECONDS = 1
# All feeds together read this often at most, so that many busy views cannot starve the process's requests.
READS_A_SECOND = 400

_next_read = 0.0


class Subject(NamedTuple):
    form: Form[Any]
    board: str
    # As it was asked for, so that "weekly" moves on with the week.
    period: str = ""
    segment: str = ""
    limit: int = 100
    live: bool = False

    async def open(self, viewer: Viewer) -> views.View:
        return await views.open_view(
            viewer, access.find_board(viewer, self.board), self.period, self.segment, self.live
        )


class Watcher[Frame]:
    """Yields frames. It holds no queue: a watcher who falls behind gets one fresh snapshot."""

    def __init__(self, feed: Feed, credential: str | None) -> None:
        self.feed, self.credential = feed, credential
        self._version: int | None = None
        self._refusal: Refusal | None = None
        self._waiting: asyncio.Future[None] | None = None

    def __aiter__(self) -> Watcher[Frame]:
        return self

    async def __anext__(self) -> Frame:
        """Raises a Refusal once the view is gone, or no longer theirs to see."""
        while not self._refusal:
            state: State[Frame] | None = self.feed.state
            if state and state.version != self._version:
                known, self._version = self._version, state.version
                return state.frame_after(known)
            self._waiting = asyncio.get_running_loop().create_future()
            await self._waiting
        raise self._refusal

    def wake(self, refusal: Refusal | None = None) -> None:
        self._refusal = self._refusal or refusal
        if self._waiting and not self._waiting.done():
            self._waiting.set_result(None)


class Feed:
    def __init__(self, subject: Subject, board: BoardSpec, ended: Callable[[Feed], None]) -> None:
        self.subject, self.board_id, self.game_id = subject, board.id, board.game_id
        self.watchers: set[Watcher[Any]] = set()
        self.state: State[Any] | None = None
        self.stream_id: int | None = None
        self.hinted = asyncio.Event()
        self._seen: tuple[views.View, bytes] | None = None
        self._checked: tuple[catalog.Catalog, float] | None = None
        self._ended = ended
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while True:
            self.hinted.clear()
            try:
                await self._refresh()
            except Unavailable:
                pass
            except Exception as error:
                if not isinstance(error, Refusal):
                    log.exception("A live feed failed; its viewers will reconnect")
                for watcher in self.watchers:
                    watcher.wake(error if isinstance(error, Refusal) else Unavailable("the live feed failed"))
                return self._ended(self)
            await asyncio.sleep(SHORTEST_PAUSE)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS - SHORTEST_PAUSE):
                    await self.hinted.wait()

    async def _refresh(self) -> None:
        known = await catalog.current()
        view = await self.subject.open(Viewer(known, self.game_id, "admin"))
        if view.board.id != self.board_id:
            raise NotFound("board: there is no such board")
        if self.subject.live or view.board.rules.visibility == "private":
            await self._recheck_watchers(known)
        self.stream_id = view.ranking.stream.id if view.ranking and view.ranking.stream else None
        seen = None
        with suppress(Unavailable):
            seen = view, await views.version(view)
        if seen is None or seen != self._seen:
            await _take_turn()
            page = await top.top(view, self.subject.limit)
            self._seen = None if page.stale else seen
            self._show(view, page)

    def _show(self, view: views.View, page: top.Page) -> None:
        before, form = self.state, self.subject.form
        if before and before.page is page:
            return
        after = State(form, view, page, before.version + 1 if before else 1)
        if before and before.marks == after.marks:
            # A diff names rows by player, which a removed player's row cannot be.
            if all(row.player for row in (*before.page.rows, *page.rows)):
                after.diff = form.diff(before, after)
                quiet = after.diff is None
            else:
                quiet = before.page.rows == page.rows
            if quiet:
                self.state = State(form, view, page, before.version, before.diff)
                return
        self.state = after
        for watcher in self.watchers:
            watcher.wake()

    async def _recheck_watchers(self, known: catalog.Catalog) -> None:
        """A key may have been revoked, a token may have expired, or the board may have become private."""
        if self._checked and self._checked[0] is known and time.monotonic() - self._checked[1] < RECHECK_SECONDS:
            return
        credentials = list({watcher.credential for watcher in self.watchers})
        refusals = dict(zip(credentials, await asyncio.gather(*map(self._refusal, credentials)), strict=True))
        for watcher in self.watchers:
            if refusal := refusals.get(watcher.credential):
                watcher.wake(refusal)
        self._checked = known, time.monotonic()

    async def _refusal(self, credential: str | None) -> Refusal | None:
        try:
            await self.subject.open(await access.identify(credential))
        except Refusal as refusal:
            return refusal
        return None


async def _take_turn() -> None:
    global _next_read
    now = time.monotonic()
    turn = max(now, _next_read)
    _next_read = turn + 1 / READS_A_SECOND
    await asyncio.sleep(turn - now)
