"""A game's audit log, newest first. Synchronous."""

from typing import NamedTuple

from boards.models import AuditRecord, Player

PAGE = 50


class Line(NamedTuple):
    record: AuditRecord
    # None where the record names no player, or one who has been erased.
    player: Player | None

    @property
    def action(self) -> str:
        return self.record.action.replace(".", " ").replace("_", " ")


def page(game_id: int, before: int | None) -> tuple[list[Line], int | None]:
    """Some lines, and the `before` that gives the following page."""
    found = AuditRecord.objects.filter(game_id=game_id).order_by("-id")
    records = list((found if before is None else found.filter(id__lt=before))[: PAGE + 1])
    players = Player.objects.only("external_id", "name").in_bulk({record.player_id for record in records})
    lines = [Line(record, players.get(record.player_id)) for record in records[:PAGE]]
    return lines, lines[-1].record.id if len(records) > PAGE else None
