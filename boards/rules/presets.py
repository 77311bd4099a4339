"""Ready-made rules for common kinds of board."""

from typing import NamedTuple

from boards.rules.board import BoardFields, ColumnFields


class Preset(NamedTuple):
    title: str
    description: str
    fields: BoardFields


# The contest presets have no schedule: their results count only in the contests that an organiser adds.
PRESETS: dict[str, Preset] = {
    "high-score": Preset(
        "High score",
        "The best score of each player, all-time and week by week.",
        BoardFields(
            columns=[ColumnFields("Score", "desc")], keep="best", ties="first", schedules=("all-time", "weekly")
        ),
    ),
    "race-time": Preset(
        "Race time",
        "The fastest time of each player, to the millisecond. Equal times share a rank.",
        BoardFields(
            columns=[ColumnFields("Time", "asc", "duration", 3, min=0)],
            keep="best",
            ties="shared",
            schedules=("all-time",),
        ),
    ),
    "points-league": Preset(
        "Points league",
        "Points from every match added up, all-time and month by month.",
        BoardFields(
            columns=[ColumnFields("Points", "desc")], keep="sum", ties="shared", schedules=("all-time", "monthly")
        ),
    ),
    "icpc": Preset(
        "ICPC-style contest",
        "Most problems solved, then least penalty time. Each solved problem is one result.",
        BoardFields(
            columns=[ColumnFields("Solved", "desc", min=0), ColumnFields("Penalty", "asc", min=0)],
            keep="sum",
            ties="shared",
            schedules=(),
        ),
    ),
    "golf": Preset(
        "Golf tournament",
        "Strokes from every round added up, and the lowest total wins.",
        BoardFields(columns=[ColumnFields("Strokes", "asc")], keep="sum", ties="shared", schedules=()),
    ),
}
