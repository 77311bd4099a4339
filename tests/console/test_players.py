from tests.console.desk import last_audit, url

ODD_ID = "../a b?c#d&é"
MARKUP = "<img src=x onerror=alert(1)>"


def test_the_next_score_does_not_undo_a_rename(game, admin, board):
    board.post(ODD_ID, 1, name="Rude")
    admin.submit(url("rename", game, id=ODD_ID), name="Polite")
    board.post(ODD_ID, 2, name="Rude")
    assert [row.name for row in board.rows()] == ["Polite"]
    assert last_audit()[:2] == (admin.name, "player.renamed")


def test_ban_and_unban(game, admin, board):
    board.post(ODD_ID, 1)
    assert board.slug in admin.read(url("ban", game, id=ODD_ID))
    assert "Banned" in admin.submit(url("ban", game, id=ODD_ID), reason="speed hack")
    assert board.scores() == {} and last_audit() == (admin.name, "player.banned", "speed hack")
    assert "Banned" in admin.read(url("players", game, q="../a"))
    admin.submit(url("unban", game, id=ODD_ID))
    assert board.scores() == {ODD_ID: 1}


def test_erasing_needs_the_id_and_leaves_no_name_in_the_log(game, admin, board):
    admin.submit(url("enter", board), player="secret-id", score="1", name="Secret Name")
    assert "Secret Name" in admin.read(url("audit", game))
    address = url("erase", game, id="secret-id")
    assert "consent" in admin.refused(address, consent="yes")
    admin.submit(address, consent="secret-id")
    log = admin.read(url("audit", game))
    assert board.scores() == {} and "Removed player" in log and "secret" not in log.lower()
    assert admin.get(address).status_code == 404


def test_users_text_stays_text(game, admin, board):
    board.change(title=MARKUP, columns=[{"name": MARKUP}])
    result = board.post(MARKUP, 1, name=MARKUP, match=MARKUP, attributes={"club": MARKUP}, metadata={"a": MARKUP})
    admin.submit(url("void", board, result.id), reason=MARKUP)
    board.post(MARKUP, 2)
    pages = [url(name, board) for name in ("board", "enter", "history", "settings", "delete-board")]
    pages += [url(name, game, id=MARKUP) for name in ("game", "audit", "players", "player", "ban", "erase")]
    for address in pages:
        html = admin.get(address).content.decode()
        assert "&lt;img src=x" in html and MARKUP not in html, address
