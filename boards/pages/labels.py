"""What periods and segments are called on a page."""

from datetime import UTC, datetime

from django.utils.text import capfirst

from boards.models import countries
from boards.models.specs import BoardSpec, PeriodSpec
from boards.rules.schedules import Schedule

CURRENT = {"all-time": "All time", "daily": "Today", "weekly": "This week", "monthly": "This month"}
PAST = {"daily": "%-d %B %Y", "weekly": "Week %-V, %G", "monthly": "%B %Y"}


def words(name: str) -> str:
    return str(capfirst(name.replace("-", " ").replace("_", " ")))


def schedule(rule: Schedule) -> str:
    return CURRENT.get(rule.name) or words(rule.name)


def period(board: BoardSpec, spec: PeriodSpec) -> str:
    if spec.is_contest:
        return spec.title or words(spec.key) if spec.id else "No contest yet"
    if (rule := board.schedules.get(spec.schedule)) and board.window(rule, datetime.now(UTC)).key == spec.key:
        return schedule(rule)
    if spec.starts_at is None or spec.ends_at is None:
        return CURRENT.get(spec.schedule) or words(spec.schedule)
    return spec.starts_at.astimezone(board.zone).strftime(
        PAST.get(spec.schedule) or f"{words(spec.schedule)}, %-d %b %Y, %H:%M"
    )


def segment(spelling: str) -> str:
    name, _, value = spelling.partition(":")
    return countries.names().get(value, value) if name == "country" else value


def players(total: int) -> str:
    return f"{total:,} player{'' if total == 1 else 's'}"


def top_percent(percent: float) -> str:
    """Rounded up, and only as finely as is worth reading."""
    return f"Top {percent if percent < 1 else -(-percent // 1):g}%"
