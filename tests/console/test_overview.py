from collections import Counter
from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.utils import timezone

from boards.mirror import connection as mirror
from boards.models import Stream, Submission, sql
from boards.rules.errors import Unavailable
from boards.standings import activity, audit, mirrors
from tests.console.desk import url
from tests.core.driver import Game

ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname = 'boards_submission'
        OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'boards_submission'::regclass)
"""


def results_read(function, *args):
    with transaction.atomic():
        [(before,)] = sql.rows(ROWS_READ)
        function(*args)
        return sql.rows(ROWS_READ)[0][0] - before


def test_the_chart_equals_a_count_of_the_history(game, admin, clock):
    boards, chance, posted = [game.board(), game.board()], Random(1), Counter()
    elsewhere = Game().board()
    for _ in range(40):
        clock.shift(timedelta(seconds=chance.choice([0, 1, 30, 60, 600])))
        board, count = chance.choice(boards), chance.randrange(1, 6)
        board.post_all([board.result(f"p{n}", n) for n in range(count)])
        posted[timezone.now().replace(second=0)] += count
    elsewhere.post("ann", 1)
    minutes = activity.per_minute(game.spec)
    assert len(minutes) == 60 and min(posted) < minutes[0].starts_at
    assert [minute.results for minute in minutes] == [posted[minute.starts_at] for minute in minutes]
    assert f"{sum(minute.results for minute in minutes)} in the last hour" in admin.read(url("game", game))


def test_no_page_reads_through_the_history(game, admin, board):
    for batch in range(20):
        board.post_all([board.result(f"p{n}", batch) for n in range(1000)])
    connection.cursor().execute("ANALYZE")
    pages = [
        url(name, board) for name in ("board", "enter", "history", "periods", "review", "settings", "delete-board")
    ]
    pages += [
        url("history", board, **query)
        for query in ({"player": "p1"}, {"state": "voided"}, {"until": "2020-01-01T00:00"})
    ]
    pages += [url(name, game, id="p1") for name in ("game", "players", "player", "erase", "audit")]
    assert results_read(Submission.objects.count) >= 20_000
    for address in pages:
        assert results_read(admin.read, address) < 2_000, address


def test_mirror_states(game, admin, board, monkeypatch):
    other = game.board()
    board.post("ann", 1)
    assert mirrors.states(game.spec) == ("in step", {board.id: "in step", other.id: "in step"})
    Stream.objects.filter(id=board.view().ranking.stream.id).update(counter=99)
    assert mirrors.states(game.spec) == ("in step", {board.id: "catching up", other.id: "in step"})
    mirror.client().flushall()
    assert "Rebuilding" in admin.read(url("game", game))

    def away(calls):
        raise Unavailable

    monkeypatch.setattr(mirror, "run_all", away)
    assert "Unreachable" in admin.read(url("game", game))


def test_the_audit_log_pages_through_one_game(game, admin, board, monkeypatch):
    monkeypatch.setattr(audit, "PAGE", 2)
    Game().board()
    game.put("ann", banned=True)
    first = admin.get(url("audit", game)).context
    second = admin.get(url("audit", game, before=first["following"])).context
    assert [line.action for line in first["lines"] + second["lines"]] == [
        "player banned",
        "board created",
        "game created",
    ]
    assert second["following"] is None


def test_a_key_is_shown_once_and_revoked(game, admin):
    made = admin.fill(url("keys", game), label="Server", scope="read")
    secret = made.context["secret"]
    assert secret in made.content.decode() and "no-store" in made["Cache-Control"]
    later = admin.read(url("keys", game))
    assert secret not in later and secret[:10] in later and "Never used" in later
    [key] = game.spec.keys.values()
    assert key.scope == "read"
    admin.submit(url("revoke-key", game, key.id))
    assert not game.spec.keys
