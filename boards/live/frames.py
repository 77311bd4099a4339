"""What a watcher is sent: a snapshot first and after any gap, and diffs in between."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import msgspec

from boards.standings.rows import Row
from boards.standings.top import Page
from boards.standings.views import View


class Form[Frame](Protocol):
    """One way to spell a table. Each frame is built once, and shared by all who watch the view."""

    def snapshot(self, state: State[Frame]) -> Frame: ...

    def diff(self, before: State[Frame], after: State[Frame]) -> Frame | None:
        """None where nothing that this form shows has changed."""


@dataclass(eq=False)
class State[Frame]:
    form: Form[Frame]
    view: View
    page: Page
    # Counts the frames of this feed, so it says nothing of changes that a freeze hides.
    version: int
    # The frame that leads here from the version before, if a diff can.
    diff: Frame | None = field(default=None, repr=False)

    @cached_property
    def snapshot(self) -> Frame:
        return self.form.snapshot(self)

    @property
    def marks(self) -> dict[str, Any]:
        """A change to any of these is sent as a snapshot."""
        view = self.view
        return {"period": view.period.key, "final": view.period.final, "frozen": view.frozen, "stale": self.page.stale}

    def frame_after(self, version: int | None) -> Frame:
        return self.diff if self.diff is not None and version == self.version - 1 else self.snapshot


@dataclass(frozen=True)
class Changes:
    # Rows that are new or changed, each with its change of score (None for a new one).
    rows: list[tuple[Row, int | None]]
    # The players who have left.
    removed: list[str]


def changes(before: State[Any], after: State[Any]) -> Changes:
    column = after.view.board.rules.columns[0]
    old = {row.player: row for row in before.page.rows}
    rows: list[tuple[Row, int | None]] = []
    for row in after.page.rows:
        if (was := old.pop(row.player, None)) != row:
            rows.append((row, column.parse(row.score) - column.parse(was.score) if was else None))
    return Changes(rows, [player for player in old if player])


class JsonForm:
    def snapshot(self, state: State[str]) -> str:
        table = {"total": state.page.total, "rows": state.page.rows}
        return msgspec.json.encode({"type": "snapshot", "version": state.version, **state.marks, **table}).decode()

    def diff(self, before: State[str], after: State[str]) -> str | None:
        found, column = changes(before, after), after.view.board.rules.columns[0]
        if not (found.rows or found.removed):
            return None
        rows = [
            msgspec.structs.asdict(row) | {"delta": None if delta is None else column.text(delta)}
            for row, delta in found.rows
        ]
        frame = {"type": "diff", "base": before.version, "version": after.version, "total": after.page.total}
        return msgspec.json.encode(frame | {"rows": rows, "removed": found.removed}).decode()
