import msgspec
import pytest

from boards.rules.board import Rules, amend
from boards.rules.presets import PRESETS
from tests.console.desk import last_audit, text, url


def rules_of(game, slug):
    return next(board.rules for board in game.spec.boards.values() if board.slug == slug)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_left_alone_makes_just_its_rules(game, admin, preset):
    following = admin.submit(url("new-board", game, preset), title="Finals", board="finals")
    assert rules_of(game, "finals") == amend(Rules("Finals"), PRESETS[preset].fields)
    assert ("Add its first contest" in following) == (preset in ("icpc", "golf"))


def test_a_board_by_hand(game, admin):
    admin.submit(
        url("new-board", game, "custom"),
        {"columns[1].name": "Lap", "columns[1].kind": "duration", "columns[1].order": "asc", "columns[1].places": 2},
        title="Rally",
        board="rally",
        timezone="America/New_York",
        schedules="league: 30 20 * * 3\nlast-7-days",
        first="other",
        segments="country, platform",
    )
    rules = rules_of(game, "rally")
    assert rules.schedules == ("league: 30 20 * * 3", "all-time", "weekly", "last-7-days")
    assert (rules.timezone, rules.segments) == ("America/New_York", ("country", "platform"))
    assert "highest score wins, then shortest lap" in admin.read(url("board", "rally"))


def test_the_sentence_follows_the_form_and_saves_nothing(game, admin):
    address = url("new-board", game, "golf")
    preview = admin.post(address, admin.shown(address) | {"keep": "latest"}, headers={"HX-Request": "true"})
    assert text(preview) == "Each player's latest result counts: lowest strokes wins. Tied players share a rank."
    assert not game.spec.boards


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [
        ("board", "No Spaces", "Short name must be"),
        ("columns[0].places", 2, "Decimals must be 0"),
        ("columns[0].min", "ten", "Minimum must be a number"),
        ("schedules", "yearly", "Other schedules: each is"),
        ("embed_origins", "example.com", "Sites that may embed it: each is"),
        ("grace_seconds", 10**12, "Grace time"),
    ],
)
def test_a_refusal_stands_beside_its_field(game, admin, field, value, said):
    errors = admin.refused(url("new-board", game, "custom"), {"title": "A", "board": "a", field: value})
    assert list(errors) == [field] and said in errors[field]


def test_a_new_board_never_overwrites_one(game, admin, board):
    before = board.spec.rules
    assert "taken" in admin.refused(url("new-board", game, "golf"), title="A", board=board.slug)["board"]
    assert board.spec.rules == before


@pytest.mark.parametrize("played", [False, True])
def test_saving_settings_changes_only_what_was_edited(game, admin, played):
    board = game.board(
        columns=[{"name": "Time", "kind": "duration", "places": 3, "min": "1.5", "max": 900}, {"min": 0}],
        schedules=["monthly", "last-7-days", "all-time"],
        timezone="Asia/Tokyo",
        screening={"max_gain": "2.5"},
        embed_origins=["https://example.com"],
        public_metadata=True,
    )
    if played:
        board.post("ann", "60", tiebreakers=[1])
    before = board.spec.rules
    admin.submit(url("settings", board), title="Renamed")
    assert board.spec.rules == msgspec.structs.replace(before, title="Renamed")


def test_dropping_a_schedule_asks_first(game, admin):
    board = game.board()
    board.post("ann", 1)
    assert "Drop weekly?" in text(admin.fill(url("settings", board), repeats=["all-time"]))
    assert board.spec.rules.schedules == ("all-time", "weekly")
    admin.submit(url("settings", board), repeats=["all-time"], drop="weekly")
    assert board.spec.rules.schedules == ("all-time",)


def test_deleting_a_board_needs_its_name_and_shows_progress(game, admin, board):
    board.change(title="Old board")
    board.post("ann", 1)
    assert "consent" in admin.refused(url("delete-board", board), consent="yes")
    overview = admin.submit(url("delete-board", board), consent=board.slug, reason="a trial")
    assert not game.spec.boards and last_audit() == (admin.name, "board.deleted", "a trial")
    assert "Deleting Old board" in overview and "<progress" in overview
    game.work()
    assert "<progress" not in admin.read(url("game", game))
