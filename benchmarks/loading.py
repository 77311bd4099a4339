"""Fills a site's tables directly, much faster than posting. The site then finds Redis behind, and rebuilds it."""

import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import batched

import psycopg

from boards.rules import order
from boards.rules.columns import Column
from tests.harness.site import RunningSite, wait_for

COUNTRIES = ("US", "US", "US", "BR", "BR", "DE", "JP", "KR", "GB", "FR", "PL", "SE", "CA", "AU", "IN", "MX", "TR")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
CHUNK = 100_000


def player(n):
    return f"p{n}"


def name(n):
    first, last = SYLLABLES[n % 67] + SYLLABLES[n // 67 % 23], [SYLLABLES[n // 7**k % 70] for k in (1, 3, 5)]
    return f"{first} {''.join(last)}".title()


def score(n):
    """Scattered and skewed, from 0 to a million, with many ties at the low end."""
    return (n * 2_654_435_761 % 1_000_003) ** 3 // 10**12


@contextmanager
def running_site(directory=None, **options):
    """A site as `up` starts it. In a directory that is named, its data is kept for the next run."""
    with tempfile.TemporaryDirectory() as scratch, RunningSite(directory or scratch, **options) as site:
        yield site


def run_sql(url, query, params):
    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(query, params or None)
        return cursor.fetchall() if cursor.description else []


class Game:
    def __init__(self, site, slug):
        self.site, self.key = site, site.create_key(slug)
        self.client = site.client(self.key)
        self.client.timeout = 120
        [(self.id,)] = self.sql("SELECT id FROM boards_game WHERE slug = %s", slug)

    def sql(self, query, *params):
        return run_sql(self.site.database_url, query, params)

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", params=query).raise_for_status().json()

    def add_players(self, count, names=True):
        """Players p1, p2… up to this count."""
        [(have,)] = self.sql("SELECT players FROM boards_gamecounter WHERE game_id = %s", self.id)
        base, game = self.id << 32, self.id
        columns = "id, game_id, external_id, name, country, avatar, attributes, banned, name_locked, token_epoch"
        for some in batched(range(have + 1, count + 1), CHUNK, strict=False):
            with psycopg.connect(self.site.database_url) as database:
                rows = (
                    f'{base + n},{game},p{n},{name(n) if names else '""'},{_country(n)},"",{{}},f,f,0' for n in some
                )
                _copy(database, f"boards_player ({columns})", rows)
                words = sorted((word, n) for n in some for word in set(name(n).lower().split())) if names else ()
                _copy(
                    database, "boards_nameword (game_id, word, player_id)", (f"{game},{w},{base + n}" for w, n in words)
                )
                database.execute("UPDATE boards_gamecounter SET players = %s WHERE game_id = %s", (some[-1], game))
        if have < count:
            self._announce("SELECT directory_id FROM boards_game WHERE id = %s", game, count)

    def add_board(self, slug, count, score=score, contest=None, **rules):
        """A one-column board where each of the first `count` players has one result, in every open period."""
        self.client.put(f"/api/v1/boards/{slug}", json=rules).raise_for_status()
        if contest:
            self.client.put(f"/api/v1/boards/{slug}/periods/contest", json=contest).raise_for_status()
        [(board, have, keep)] = self.sql(
            "SELECT id, submissions, rules->>'keep' FROM boards_board, boards_boardcounter"
            " WHERE board_id = id AND slug = %s",
            slug,
        )
        of_board = (
            "FROM boards_ranking r, boards_period p WHERE p.id = period_id AND p.state = 'open' AND board_id = %s"
        )
        rankings = self.sql(f"SELECT r.id, 'country' = ANY(segments) {of_board}", board)
        for some in batched(range(have + 1, count + 1), CHUNK, strict=False):
            with psycopg.connect(self.site.database_url) as database:
                self._add_results(database, board, rankings, keep, [(n, score(n)) for n in some])
        if have < count:
            self._announce(f"SELECT stream_id {of_board}", board, count)
        wait_for(lambda: self._is_mirrored(slug, count), 120 + count // 5_000, f"Redis to hold {slug}")

    def _add_results(self, database, board, rankings, keep, scores):
        now, base, columns = datetime.now(UTC), self.id << 32, [Column()]
        at, start = now.isoformat(), order.moment(now, 0)
        fields = (
            "board_id, number, player_id, score, bonus, at, received_at, nonce, state, revision, tiebreakers, match"
        )
        rows = (f"{board},{n},{base + n},{value},0,{at},{at},0,0,0,{{}},first" for n, value in scores)
        _copy(database, f"boards_submission ({fields})", rows)
        folded = []
        for n, value in scores:
            member = order.member_of(order.encode_values(columns, [value]), start + n, n).hex()
            last = f"\\x{start + n:024x}" if keep == "latest" or (keep == "sum" and value) else ""
            folded.append((n, f"{base + n},1,\\x{member},{last}"))
        for ranking, by_country in rankings:
            rows = (f"{ranking},{row},{'country:' + _country(n) if by_country else '""'}" for n, row in folded)
            _copy(database, "boards_entry (ranking_id, player_id, results, member, last, segments)", rows)
        database.execute(
            "UPDATE boards_boardcounter SET submissions = %s, latest_at = %s, received_at = %s WHERE board_id = %s",
            (scores[-1][0], now, now, board),
        )

    def _announce(self, streams, owner, size):
        """A version that the log does not lead to."""
        change = "counter = counter + 1, tag = md5(random()::text), size = %s"
        self.sql(f"UPDATE boards_stream SET {change} WHERE id IN ({streams})", size, owner)
        self.sql("VACUUM ANALYZE")

    def _is_mirrored(self, slug, count):
        periods = [period["period"] for period in self.get(f"/boards/{slug}/periods")["periods"] if not period["final"]]
        path = f"/api/v1/boards/{slug}/rank"
        return all(self.client.get(path, params={"player": player(count), "period": key}).is_success for key in periods)


def _country(n):
    return COUNTRIES[n % len(COUNTRIES)]


def _copy(database, table, rows):
    with database.cursor().copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
        for some in batched(rows, 2_000, strict=False):
            copy.write("\n".join(some) + "\n")
