"""Finds the players of a view by the words of their names, or by their exact id."""

import asyncio
from typing import Final, NamedTuple

from boards.models import sql
from boards.models.players import NUMBER_MASK
from boards.rules import limits, text
from boards.rules.errors import Invalid
from boards.standings import friends, top
from boards.standings.career import standing_if_any
from boards.standings.lookups import look_up
from boards.standings.rows import Row
from boards.standings.views import View

RESULTS = 20
WORDS = 4
# However common a name is, a search reads this many entries of the index for each word, and this many profiles.
SCANNED = 10_000
CANDIDATES = 300

# Words are a-z and 0-9, all of which sort before "{".
STARTING: Final = """
    SELECT player_id FROM boards_nameword WHERE game_id = $1 AND word >= $2 AND word < $2 || '{'
    ORDER BY word, player_id LIMIT $3
"""
COUNT: Final = f"SELECT count(*) FROM ({STARTING}) AS w"
# OFFSET 0 keeps each check a single probe of an index, whatever the planner guesses.
RANKED: Final = f"""
    SELECT w.player_id FROM ({STARTING}) AS w
    WHERE CASE WHEN NOT EXISTS (
        SELECT FROM unnest($4::text[]) AS other(word) WHERE NOT EXISTS (
            SELECT FROM boards_nameword n
            WHERE (n.game_id, n.word, n.player_id) = ($1, other.word, w.player_id) OFFSET 0
        )
    ) THEN EXISTS (
        SELECT FROM boards_entry e WHERE (e.ranking_id, e.player_id) = ($5, w.player_id)
            AND ($6 = '' OR $6 = ANY(string_to_array(e.segments, E'\\n'))) OFFSET 0
    ) END
    LIMIT $7
"""


class Found(NamedTuple):
    rows: list[Row]
    more: bool


async def search(view: View, query: str) -> Found:
    """The exact id first, then whole words before the beginnings of words, each by rank."""
    if len(query) > limits.NAME:
        raise Invalid(f"a search is at most {limits.NAME} characters")
    words = text.search_words(query)
    players = [query] if query and query.isprintable() else []
    if words and view.ranking:
        numbers = await look_up(_candidates, view, view.ranking.id, sorted(words, key=len)[-WORDS:])
        profiles = filter(None, await view.directory.profiles(numbers))
        players += [profile.id for profile in profiles if _matches(words, profile.look_on(view.board.id).name)]
        # The index is cut short for a common name, which must not hide the leaders.
        players += [row.player for row in (await top.top(view)).rows if row.player and _matches(words, row.name)]
    rows = await friends.among(view, players)
    rows.sort(key=lambda row: (row.player != query, not words <= text.search_words(row.name)))
    standings = await asyncio.gather(*(standing_if_any(view, row.player or "") for row in rows[:RESULTS]))
    return Found([standing.me for standing in standings if standing], len(rows) > RESULTS)


def _matches(words: set[str], name: str) -> bool:
    own = text.search_words(name)
    return all(any(one.startswith(word) for one in own) for word in words)


def _candidates(view: View, ranking_id: int, words: list[str]) -> list[int]:
    """Ranked players who have the rarest of the words. Where that is too many, also those with the others in full."""

    def ranked(whole: list[str]) -> list[int]:
        others = "{" + ",".join(f'"{word}"' for word in whole) + "}"
        found = sql.rows(RANKED, view.game.id, rarest, SCANNED, others, ranking_id, view.segment, CANDIDATES)
        return [id & NUMBER_MASK for (id,) in found]

    if len(words) > 1:
        words.sort(key=lambda word: sql.rows(COUNT, view.game.id, word, SCANNED))
    rarest, *rest = words
    numbers = ranked([])
    return numbers + ranked(rest) if rest and len(numbers) == CANDIDATES else numbers
