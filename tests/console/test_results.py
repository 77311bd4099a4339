from datetime import timedelta

import pytest

from boards.console import results
from boards.models import Player
from tests.console.desk import last_audit, text, url

HOUR = timedelta(hours=1)


def listed(desk, board, **query):
    return [(one["player"], one["score"]) for one in desk.get(url("history", board, **query)).context["results"]]


def test_a_result_by_hand_is_ranked_and_audited(game, scorekeeper):
    board = game.board(columns=[{"kind": "duration", "places": 3}, {"name": "Faults"}], segments=["club"])
    typed = {"player": "bib 3", "score": "1:29.179", "tiebreakers[0]": "0", "attributes.club": "Harriers"}
    assert "Saved: 1:29.179 for Ann. Rank 1" in scorekeeper.submit(
        url("enter", board), typed, name="Ann", country="GER"
    )
    [row] = board.rows(segment="club:Harriers")
    assert (row.player, row.score, row.tiebreakers, row.country) == ("bib 3", "89.179", ["0"], "DE")
    assert last_audit() == (scorekeeper.name, "result.entered", "")


def test_a_double_tap_counts_once_and_a_new_form_counts_again(game, scorekeeper):
    board = game.board(keep="sum")
    typed = scorekeeper.shown(url("enter", board)) | {"player": "ann", "score": "3"}
    scorekeeper.post(url("enter", board), typed)
    assert "Already saved" in text(scorekeeper.post(url("enter", board), typed, follow=True))
    scorekeeper.submit(url("enter", board), player="ann", score="3")
    assert board.scores() == {"ann": 6}


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [("score", "1.5", "whole number"), ("player", "ann@example.com", "e-mail"), ("country", "Atlantis", "ISO")],
)
def test_a_wrong_entry_is_explained_and_kept_in_the_form(scorekeeper, board, field, value, said):
    response = scorekeeper.fill(url("enter", board), {"player": "ann", "score": "1", field: value})
    assert said in response.context["form"].errors[field][0] and f'value="{value}"' in text(response)
    assert not Player.objects.exists()


def test_only_an_admin_replaces_a_result(admin, scorekeeper, board):
    board.post("ann", 9, match="round 1")
    typed = {"player": "ann", "score": "5", "match": "round 1", "replace": "on"}
    assert "already posted" in scorekeeper.refused(url("enter", board), typed)["match"]
    admin.submit(url("enter", board), typed)
    assert board.scores() == {"ann": 5} and last_audit()[1] == "result.replaced"


def test_suggestions_find_a_name_without_its_accents(game, scorekeeper, board):
    game.put("p1", name="Michał Nowak")
    game.put("p2", name="Michal Other")
    found = scorekeeper.get(url("enter", board, player="now micha"), headers={"HX-Request": "true"})
    assert text(found) == '<option value="p1">Michał Nowak</option>'


def test_history_filters_and_pages(admin, board, clock, monkeypatch):
    monkeypatch.setattr(results, "PAGE", 2)
    for player, score in (("ann", 1), ("bob", 2), ("ann", 3)):
        last = board.post(player, score)
        clock.shift(HOUR)
    board.void(last)
    assert listed(admin, board) == [("ann", "3"), ("bob", "2")]
    assert listed(admin, board, before=admin.get(url("history", board)).context["following"]) == [("ann", "1")]
    assert listed(admin, board, player="ann", state="counted") == [("ann", "1")]
    assert listed(admin, board, state="voided") == [("ann", "3")]
    assert listed(admin, board, until="2026-06-03T13:30") == [("bob", "2"), ("ann", "1")]
    assert admin.get(url("history", board, before="x")).status_code == 422


def test_void_and_restore_ask_first_and_need_a_reason(admin, board):
    board.post("ann", 1)
    wrong = board.post("ann", 9000)
    assert "Void the result 9,000 of ann?" in admin.read(url("void", board, wrong.id))
    assert "reason" in admin.refused(url("void", board, wrong.id))
    assert board.scores() == {"ann": 9000}
    assert "A typo" in admin.submit(url("void", board, wrong.id), reason="a typo")
    assert board.scores() == {"ann": 1} and last_audit() == (admin.name, "result.voided", "a typo")
    admin.submit(url("restore", board, wrong.id), reason="it was right")
    assert board.scores() == {"ann": 9000}


@pytest.mark.parametrize("elsewhere", ["https://example.com/", "//example.com/manage/", "/manage/\r\nX: y"])
def test_next_leads_only_to_the_console(admin, board, elsewhere):
    address = url("void", board, board.post("ann", 1).id, next=elsewhere)
    assert admin.fill(address, reason="r").url == url("history", board)


def test_anti_cheat_rules_hold_a_result_until_it_is_reviewed(game, admin, clock):
    board = game.board(schedules=[])
    board.contest(starts_at=-HOUR, ends_at=HOUR)
    assert (
        "must be a number"
        in admin.refused(url("anti-cheat", board), {"screening.max_score": "x"})["screening.max_score"]
    )
    admin.submit(url("anti-cheat", board), {"screening.max_score": "100", "screening.min_score": "0"})
    held, cheat = board.post("ann", 101), board.post("eve", -1)
    admin.submit(url("enter", board), player="bob", score="101")
    assert board.scores() == {"bob": 101}
    assert "Above the highest plausible score, 100" in admin.read(url("review", board))
    assert "2 to review" in admin.read(url("game", game))

    clock.shift(2 * HOUR)
    game.work()
    assert "waits for their review" in admin.read(url("periods", board))
    admin.post(url("approve", board, held.id))
    admin.submit(url("void", board, cheat.id), reason="impossible")
    assert "Nothing is waiting" in admin.read(url("review", board))
    game.work()
    assert board.is_final() and board.table() == [(1, "ann", 101), (2, "bob", 101)]

    admin.submit(url("anti-cheat", board), {"screening.max_score": "", "screening.min_score": ""})
    assert board.spec.rules.screening is None
