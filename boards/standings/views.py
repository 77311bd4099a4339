"""A view is one table that a viewer may see: a board's period and segment, with any freeze applied."""

from datetime import UTC, datetime
from functools import lru_cache

from msgspec import Struct, structs

from boards.mirror import replicas
from boards.mirror.directory import Directory
from boards.mirror.ranking import RankingReader
from boards.models import loading, sql
from boards.models.countries import country_code
from boards.models.specs import BoardSpec, GameSpec, PeriodSpec, RankingSpec
from boards.rules import limits, text
from boards.rules.errors import Forbidden, Invalid, NotFound, Unavailable
from boards.rules.ranks import Extent
from boards.rules.schedules import Window
from boards.standings.access import Viewer
from boards.standings.archive import ArchiveReader


class View(Struct, frozen=True):
    """Two views are equal while they show the same table under the same settings."""

    game: GameSpec
    board: BoardSpec
    period: PeriodSpec
    # None where no result has opened the period yet.
    ranking: RankingSpec | None
    segment: str
    frozen: bool
    live: bool
    # Whether the period's baseline is today's, so that rows can show their movement.
    moving: bool
    relaxed: bool

    @property
    def source(self) -> RankingReader | ArchiveReader:
        if self.ranking and self.ranking.stream:
            return RankingReader(self.ranking.stream, self.relaxed)
        return ArchiveReader(self.game.id, self.ranking.id if self.ranking else None)

    @property
    def directory(self) -> Directory:
        return Directory(self.game.directory, self.relaxed)

    def extent(self, before: int, count: int, fill: bool = False) -> Extent:
        return Extent(self.segment, before, count, fill, self.board.rules.ties == "shared")

    def through_freeze(self) -> View:
        ranking = self.board.ranking(self.period, datetime.now(UTC), live=True)
        return structs.replace(self, ranking=ranking or self.ranking, live=True)


# A board without schedules has no period until its first contest.
NO_PERIOD = PeriodSpec("", "none", None, None)


async def open_view(viewer: Viewer, board: BoardSpec, period: str = "", segment: str = "", live: bool = False) -> View:
    """`board` comes from `access.find_board`. With `live`, an admin sees through a freeze."""
    if live and not viewer.can("admin", board.game_id):
        raise Forbidden("live=true needs a key with the admin scope")
    now = datetime.now(UTC)
    chosen = _known_period(board, period, now) or await _other_period(board, period)
    ranking = board.ranking(chosen, now, live)
    if ranking is None and chosen.rankings:
        raise Unavailable("this period is being ranked; try again in a moment")
    moving = not segment and chosen.baseline_day is not None and chosen.baseline_day.isoformat() == board.today(now).key
    relaxed = viewer.game_id is None and replicas.configured()
    segment = _segment(ranking.segments if ranking else board.rules.segments, segment) if segment else ""
    frozen = board.frozen(now) and not chosen.final
    return View(viewer.catalog.games[board.game_id], board, chosen, ranking, segment, frozen, live, moving, relaxed)


async def find_period(board: BoardSpec, name: str) -> PeriodSpec:
    return _known_period(board, name, datetime.now(UTC)) or await _other_period(board, name)


async def version(view: View) -> bytes:
    """Changes whenever the view's rows may have. Never show it: it also changes with what a freeze hides."""
    return await view.source.version() + await view.directory.version()


async def segments(view: View) -> dict[str, int]:
    """The size of each segment that has entries, such as {"country:DE": 12}."""
    return dict(sorted((await view.source.segments()).items()))


def _known_period(board: BoardSpec, name: str, now: datetime) -> PeriodSpec | None:
    if not name:
        if running := next((contest for contest in board.contests if contest.holds(now)), None):
            return running
        if not board.schedules:
            started = (contest for contest in board.contests if contest.starts_at and contest.starts_at <= now)
            return next(started, board.contests[-1] if board.contests else NO_PERIOD)
        name = next(iter(board.schedules))
    if schedule := board.schedules.get(name):
        window = board.window(schedule, now)
        return board.periods.get(window.key) or _unopened(name, window)
    return board.periods.get(name)


async def _other_period(board: BoardSpec, key: str) -> PeriodSpec:
    if len(key) <= 64 and text.SLUG.fullmatch(key.lower()):
        if stored := await sql.in_thread(_stored, board, key):
            return stored
        for schedule in board.schedules.values():
            if window := schedule.window_named(key, board.zone):
                return _unopened(schedule.name, window)
    forms = ", ".join([*board.schedules, "a key such as 2027-W01, or a contest's slug"])
    raise NotFound(f"period: this board has no such period; use {forms}")


_stored = lru_cache(maxsize=256)(loading.find_period)


@lru_cache(maxsize=1024)
def _unopened(schedule: str, window: Window) -> PeriodSpec:
    return PeriodSpec(window.key, schedule, window.starts_at, window.ends_at)


def _segment(names: tuple[str, ...], spelling: str) -> str:
    name, _, value = spelling.partition(":")
    if name not in names or not value:
        allowed = " or ".join(f"{name}:VALUE" for name in names) or "absent, as this board has no segments"
        raise Invalid(f"segment must be {allowed}")
    if name == "country":
        return f"country:{country_code(value, 'segment: the country')}"
    return f"{name}:{text.line('segment', value, limits.ATTRIBUTE_VALUE)}"
