"""What the site has acknowledged, and the tables that a plain sort of it gives. None of the product's code is used."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

COUNTRIES = ["DE", "FR", "JP"]


class Result(NamedTuple):
    board: str
    match: str
    player: int
    score: int
    # No two are equal, so the order never depends on which request arrived first.
    at: datetime
    voided: bool = False

    @property
    def body(self):
        player = {"player": f"p{self.player}", "name": f"Player {self.player}", "country": country_of(self.player)}
        return {**player, "score": self.score, "match": self.match, "at": self.at.isoformat()}


class Table(NamedTuple):
    board: str
    period: str = "all-time"
    country: str = ""
    # A contest's start and end.
    window: tuple[datetime, datetime] | None = None

    @property
    def query(self):
        return {"period": self.period} | ({"segment": f"country:{self.country}"} if self.country else {})

    def holds(self, result):
        in_time = not self.window or self.window[0] <= result.at < self.window[1]
        return result.board == self.board and in_time and self.country in ("", country_of(result.player))


def country_of(player):
    return COUNTRIES[player % len(COUNTRIES)]


def essence(rows):
    return [(row["rank"], row["player"], row["name"], row["country"], int(row["score"])) for row in rows]


def sorted_table(results, table, rules):
    """The rows that `table` must have, as `essence` gives them."""
    by_player = defaultdict(list)
    for result in sorted((r for r in results if table.holds(r) and not r.voided), key=lambda result: result.at):
        by_player[result.player].append(result)
    entries = sorted((*_fold(own, rules.get("keep", "best")), player) for player, own in by_player.items())
    rows, first_with = [], {}
    for position, (negated, _, player) in enumerate(entries, 1):
        rank = first_with.setdefault(negated, position) if rules.get("ties") == "shared" else position
        rows.append((rank, f"p{player}", f"Player {player}", country_of(player), -negated))
    return rows


def _fold(results, keep):
    score, reached = results[0].score, results[0].at
    for result in results[1:]:
        after = {"best": max(score, result.score), "latest": result.score, "sum": score + result.score}[keep]
        if after != score:
            score, reached = after, result.at
    return -score, reached
