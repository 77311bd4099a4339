"""A whole table, as one moment of Postgres has it. Synchronous."""

from collections.abc import Iterator
from typing import Final

from django.db import connection

from boards.models import Ranking, people
from boards.rules import ranks
from boards.rules.errors import Unavailable
from boards.rules.profiles import Profile
from boards.rules.ranks import Slice
from boards.standings.rows import Row, rows_of
from boards.standings.views import View

BATCH = 1_000
ENTRIES: Final = """
    FROM boards_entry LEFT JOIN boards_player ON id = player_id
    WHERE ranking_id = %(ranking)s AND (%(segment)s = '' OR %(segment)s = ANY(string_to_array(segments, E'\\n')))
"""


def count(view: View) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) {ENTRIES}", _which(view))
        return int(cursor.fetchone()[0])


def batches(view: View) -> Iterator[list[tuple[Row, dict[str, str]]]]:
    """Each row, with the player's values in the board's segments. The first batch is empty, and comes at once.

    One statement reads it all. Postgres keeps the answer for the cursor, so a slow reader holds no transaction open.
    """
    names = [name for name in view.board.rules.segments if name != "country"]
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {people.COLUMNS}, member {ENTRIES} ORDER BY member", _which(view))
        if view.ranking and not Ranking.objects.filter(id=view.ranking.id).exists():
            raise Unavailable("this period has just been ranked again; try again in a moment")
        yield []
        last = ranks.EMPTY
        while found := cursor.fetchmany(BATCH):
            members = tuple(bytes(row[-1]) for row in found)
            both = Slice(0, last.start, (*last.members, *members), last.ahead, last.better)
            last = ranks.merge([both], members[0], 0, len(members))
            profiles = [people.person(row).profile if row[0] else None for row in found]
            rows = rows_of(view, last, profiles, moving=False)
            yield [(row, _segments(view, profile, names)) for row, profile in zip(rows, profiles, strict=True)]


def _segments(view: View, profile: Profile | None, names: list[str]) -> dict[str, str]:
    if not names or profile is None or profile.banned:
        return {}
    attributes = profile.look_on(view.board.id).attributes
    return {name: attributes[name] for name in names if name in attributes}


def _which(view: View) -> dict[str, int | str]:
    return {"ranking": view.ranking.id if view.ranking else 0, "segment": view.segment}
