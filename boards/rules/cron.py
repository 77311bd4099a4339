"""When a cron rule fires in a time zone.

cronsim is given wall-clock times only: with a zone, it can miss a time or loop for ever where clocks change.
"""

from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from cronsim import CronSim

SECOND, MINUTE, DAY = timedelta(seconds=1), timedelta(minutes=1), timedelta(days=1)
# More than the minutes of a skipped day. It ends the search for a rule that names only times which never happen.
SEARCHED = 2_000


def firings_around(rule: str, at: datetime, zone: ZoneInfo) -> tuple[datetime, datetime] | None:
    """The last firing up to `at` and the first after it, in UTC."""
    at = at.astimezone(UTC)
    offsets = [(at + days * DAY).astimezone(zone).utcoffset() or timedelta() for days in (-1, 0, 1)]
    earliest, latest = (at.replace(tzinfo=None, microsecond=0) + offset for offset in (min(offsets), max(offsets)))
    # Either way, cronsim skips the time that it starts from.
    past = (_instants(rule, wall, zone) for wall in islice(CronSim(rule, earliest + SECOND, reverse=True), SEARCHED))
    near = next(filter(None, past), [])
    for wall in islice(CronSim(rule, earliest), SEARCHED):
        near += (instants := _instants(rule, wall, zone))
        if instants and wall > latest:
            break
    before, after = [time for time in near if time <= at], [time for time in near if time > at]
    return (max(before), min(after)) if before and after else None


def _instants(rule: str, wall: datetime, zone: ZoneInfo) -> list[datetime]:
    """As in Debian's cron, a fixed time fires once: the first time that it comes, or as the clocks jump past it.

    A rule whose minute or hour starts with * fires whenever the clock shows a time that fits.
    """
    if any(field.startswith("*") for field in rule.split()[:2]):
        return _showing(wall, zone)
    while not (instants := _showing(wall, zone)):
        wall += MINUTE
    return instants[:1]


def _showing(wall: datetime, zone: ZoneInfo) -> list[datetime]:
    instants = {wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(time for time in instants if time.astimezone(zone).replace(tzinfo=None) == wall)
