"""Whether an id means the same person in the file as in the game, and ids that stand in for e-mail addresses."""

import hmac
from collections.abc import Callable
from functools import cache
from typing import Final

from boards.files.lines import Line
from boards.files.report import Report, counted, quoted
from boards.files.spool import Spool
from boards.models import GameCounter, sql
from boards.models.imports import ImportSecret
from boards.rules.keep import Keep
from boards.rules.selection import VOIDED
from boards.rules.text import search_words

EXAMPLES = 3
KEPT: dict[Keep, str] = {"best": "keeps the best", "latest": "keeps the latest", "sum": "adds them up"}
# A player whose results all came from imports that are undone, or about to be replaced, has no claim to the id.
OTHER_NAMES: Final = f"""
    SELECT x.id, p.name, x.name FROM json_each_text($2::json) AS x(id, name), LATERAL (
        SELECT id, name, name_locked FROM boards_player WHERE game_id = $1 AND external_id = x.id OFFSET 0
    ) AS p
    WHERE p.name NOT IN ('', x.name) AND NOT p.name_locked AND (
        SELECT bool_and(import_id IS NOT NULL AND (state = {VOIDED} OR import_id = $3))
        FROM boards_submission WHERE player_id = p.id
    ) IS NOT TRUE
"""


def disguiser(game_slug: str) -> Callable[[str], str]:
    """Keyed, so that nobody can test whether an address is on a board."""

    @cache
    def secret() -> bytes:
        return f"{ImportSecret.objects.get_or_create(id=1)[0].value} {game_slug}".encode()

    return lambda address: "u-" + hmac.digest(secret(), address.encode(), "sha256")[:10].hex()


class Clashes:
    """Ids that come with another name than they had."""

    def __init__(self, game_id: int, replaced: int) -> None:
        self._game_id, self._replaced = game_id, replaced
        self._anyone_known = GameCounter.objects.filter(game_id=game_id, players__gt=0).exists()
        self._count = 0
        self._examples: list[str] = []

    def look_up(self, lines: list[Line]) -> None:
        """Also takes off a line a name that is only its id, where the game has a better one."""
        if not (self._anyone_known and (names := {line.player: line.name for line in lines if line.name})):
            return
        named = set()
        for id, known, new in sql.rows(OTHER_NAMES, self._game_id, sql.json(names), self._replaced):
            if new == id:
                named.add(id)
            elif not _same(known, new):
                self._count += 1
                if len(self._examples) < EXAMPLES:
                    self._examples.append(f"{quoted(id)} is {quoted(known)}, and here {quoted(new)}")
        for line in lines if named else ():
            if line.player in named and line.name == line.player:
                line.name = None

    def tell(self, report: Report) -> None:
        if self._count:
            report.stops.append(
                f"The game knows {counted(self._count, 'id')} of this file by another name: "
                f"{'; '.join(self._examples)}. If these are other people, set --id-prefix to keep them apart. "
                "If not, use --same-people to rename them."
            )


def tell_repeats(report: Report, spool: Spool, keep: Keep, named_by_id: bool, same_people: bool) -> None:
    repeats = clashes = 0
    example = clash = ""
    for id, first, last, name, other in spool.repeated():
        repeats += 1
        example = example or f"{quoted(id)} in rows {first} and {last}"
        if name and other and name != other and not same_people and not _same(name, other):
            clashes += 1
            clash = clash or f"{quoted(id)} is {quoted(name)} and {quoted(other)}, between rows {first} and {last}"
    if clashes:
        report.stops.append(
            f"The file has {counted(clashes, 'id')} with more than one name: {clash}. "
            "Give each person their own id, or use --same-people if they changed their name."
        )
    elif repeats:
        notice = f"{counted(repeats, 'player')} with more than one row, such as {example}: the board {KEPT[keep]}."
        if named_by_id:
            notice += " The name serves as the id, so namesakes become one player; set --player to tell them apart."
        report.notices.append(notice)


def _same(name: str, other: str) -> bool:
    """'MÜLLER, Zoë' is 'Zoe Muller'."""
    return (search_words(name) or name) == (search_words(other) or other)
