from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from boards.events import dispatch, outbox, sending, webhooks
from boards.models import Event
from boards.models.consumers import Delivery, Webhook, new_secret
from boards.rules.errors import Conflict, Invalid
from tests.core.driver import ADMIN, Game
from tests.events.steps import DAY, HOUR, MINUTE, deliver, events, log, subscribe
from tests.harness.site import wait_for


def players(endpoint):
    return [body["data"]["player"] for body in endpoint.bodies]


def test_events_arrive_in_order_signed_as_the_standards_library_expects(game, endpoint):
    board = game.board()
    board.post("before", 1)
    webhook = subscribe(game, endpoint)
    board.post_all([board.result(f"Łukasz {n}", n) for n in range(120)])
    deliver()
    verified = [Verifier(webhook.secret).verify(request.body, request.headers) for request in endpoint.received]
    assert verified == events(game, "result")[1:]
    assert [request.headers["webhook-id"] for request in endpoint.received] == [event["id"] for event in verified]
    assert log(webhook) == [("delivered", "200 OK")] * 120
    with pytest.raises(WebhookVerificationError):
        Verifier(new_secret()).verify(endpoint.received[0].body, endpoint.received[0].headers)


def test_a_webhook_gets_only_its_game_board_and_types(game, endpoint):
    mine, other = game.board(), game.board()
    subscribe(game, endpoint, ["result.voided", "player.banned"], board=mine)
    for board in (mine, other, Game().board()):
        board.void(board.post("ada", 1))
    game.put("ada", banned=True)
    deliver()
    assert [(body["type"], body["board"]) for body in endpoint.bodies] == [
        ("result.voided", mine.slug),
        ("player.banned", None),
    ]


def test_a_failure_is_retried_ever_later_with_the_same_id_then_given_up_and_can_be_resent(game, endpoint, clock):
    webhook, endpoint.status = subscribe(game, endpoint), 500
    game.board().post("ada", 1)
    deliver()
    for attempts, seconds in enumerate(outbox.RETRY_SECONDS, 1):
        clock.shift(timedelta(seconds=seconds - 1))
        deliver()
        assert len(endpoint.received) == attempts
        clock.move_to(webhook.deliveries.get().due_at)
        deliver()
    assert log(webhook) == [("failed", "500 Internal Server Error")]
    endpoint.status = 204
    endpoint.reply = b""
    assert webhooks.resend(webhook) == 1
    deliver()
    assert log(webhook) == [("delivered", "204 No Content")]
    assert len(endpoint.received) == len(outbox.RETRY_SECONDS) + 2
    assert len({request.headers["webhook-id"] for request in endpoint.received}) == 1
    assert Verifier(webhook.secret).verify(endpoint.received[-1].body, endpoint.received[-1].headers)


def test_retry_after_rests_the_whole_endpoint(game, endpoint, clock):
    subscribe(game, endpoint)
    endpoint.status, endpoint.headers = 429, {"Retry-After": "600"}
    board = game.board()
    board.post_all([board.result("ada", 1), board.result("bob", 2)])
    deliver()
    endpoint.status = 200
    clock.shift(9 * MINUTE)
    deliver()
    assert players(endpoint) == ["ada"]
    clock.shift(MINUTE)
    deliver()
    assert players(endpoint) == ["ada", "ada", "bob"]


def test_endpoints_that_hang_delay_no_other(game, new_endpoint, monkeypatch):
    monkeypatch.setattr(sending, "ANSWER_SECONDS", 600)
    dead, alive, board = new_endpoint(), new_endpoint(), game.board()
    dead.answering.clear()
    stuck = [subscribe(game, dead) for _ in range(12)]
    subscribe(game, alive)
    for count in (1, 2, 3):
        board.post("ada", count)
        wait_for(lambda: dispatch.send_webhooks() and len(alive.received) == count)  # noqa: B023
    assert {state for webhook in stuck for state, _ in log(webhook)} == {"pending"}
    dead.answering.set()
    deliver()
    assert len(dead.received) == 36


def test_an_endpoint_that_never_answers_is_logged_as_such(game, endpoint, clock, monkeypatch):
    monkeypatch.setattr(sending, "ANSWER_SECONDS", 0.2)
    webhook = subscribe(game, endpoint)
    endpoint.answering.clear()
    webhooks.send_test(webhook)
    deliver()
    assert log(webhook) == [("failed", "No answer in time")]


def test_a_huge_reply_is_neither_read_nor_kept(game, endpoint):
    webhook, endpoint.reply = subscribe(game, endpoint), b"x" * 5_000_000
    board = game.board()
    board.post_all([board.result("ada", 1), board.result("bob", 2)])
    deliver()
    assert log(webhook) == [("delivered", "200 OK")] * 2
    assert endpoint.connections == 2


def test_a_backlog_waits_in_the_feed_and_none_of_it_is_lost(game, endpoint, clock, monkeypatch):
    monkeypatch.setattr(outbox, "QUEUED", 3)
    webhook, board, endpoint.status = subscribe(game, endpoint), game.board(), 503
    for n in range(8):
        board.post(f"p{n}", n)
    deliver()
    assert webhook.deliveries.count() == 3
    endpoint.status = 200
    clock.shift(MINUTE)
    wait_for(lambda: deliver() or len(endpoint.received) == 9)
    assert players(endpoint)[1:] == [f"p{n}" for n in range(8)]


@pytest.mark.parametrize(("status", "wait", "why"), [(410, MINUTE, "410 Gone"), (500, 6 * DAY, "5 days")])
def test_a_gone_or_long_dead_endpoint_is_paused_and_resumes_where_it_was(game, endpoint, clock, status, wait, why):
    webhook, board, endpoint.status = subscribe(game, endpoint), game.board(), status
    board.post("ada", 1)
    deliver()
    clock.shift(wait)
    deliver()
    assert why in Webhook.objects.get().paused
    with pytest.raises(Conflict, match="paused"):
        webhooks.send_test(webhook)
    endpoint.status, endpoint.received = 200, []
    board.post("bob", 1)
    clock.shift(HOUR)
    deliver()
    assert endpoint.received == []
    webhooks.resume(webhook, ADMIN)
    deliver()
    assert players(endpoint) == ["ada", "bob"]


def test_what_a_dead_worker_had_claimed_is_sent_by_another(game, endpoint, clock):
    subscribe(game, endpoint)
    game.board().post("ada", 1)
    Webhook.objects.update(claimed_until=timezone.now() + dispatch.CLAIM)
    dispatch.send_webhooks()
    assert endpoint.connections == 0
    clock.shift(dispatch.CLAIM)
    deliver()
    assert players(endpoint) == ["ada"]


def test_a_result_that_a_freeze_hides_is_sent_whole_when_it_lifts(game, endpoint):
    frozen, other = game.board(), game.board()
    frozen.contest(starts_at=-HOUR, ends_at=HOUR, freezes_at=-MINUTE)
    webhook = subscribe(game, endpoint)
    frozen.post("hidden", 1)
    other.post("shown", 1)
    deliver()
    deliver()
    assert players(endpoint) == ["shown"]
    assert log(webhook)[0] == ("frozen", "Waits for the freeze to lift")
    frozen.contest(freezes_at=None)
    deliver()
    assert players(endpoint) == ["shown", "hidden"]


def test_a_resend_holds_nothing_of_a_player_erased_since(game, endpoint):
    webhook = subscribe(game, endpoint, ["leader.changed"])
    game.board(schedules=["all-time"]).post("u-17", 1, name="Ada Byron")
    deliver()
    game.erase("u-17")
    webhooks.resend(webhook, webhook.deliveries.get().id)
    deliver()
    assert [body["data"]["name"] for body in endpoint.bodies] == ["Ada Byron", "Removed player"]


def test_a_delivery_whose_event_was_pruned_fails_and_old_ones_leave_the_log(game, endpoint, clock):
    webhook = subscribe(game, endpoint)
    game.board().post("ada", 1)
    outbox.fill()
    Event.objects.all().delete()
    deliver()
    outbox.prune()
    assert log(webhook) == [("failed", "The event is too old to be kept")]
    clock.shift(31 * DAY)
    outbox.prune()
    assert log(webhook) == []


def test_events_pruned_during_a_pause_are_named_in_the_log(game, endpoint):
    webhook, board = subscribe(game, endpoint), game.board()
    webhooks.pause(webhook, ADMIN)
    for player in ("ada", "bob", "cy"):
        board.post(player, 1)
    Event.objects.filter(number__lte=2).delete()
    webhooks.resume(webhook, ADMIN)
    deliver()
    assert log(webhook) == [
        ("failed", "Events 1 to 2 were pruned before they could be queued"),
        ("delivered", "200 OK"),
    ]
    assert webhooks.resend(webhook) == 0


def test_a_webhook_can_be_deleted_while_it_is_being_sent_to(game, endpoint):
    webhook = subscribe(game, endpoint)
    endpoint.answering.clear()
    webhooks.send_test(webhook)
    wait_for(lambda: dispatch.send_webhooks() and endpoint.received)
    webhooks.delete(webhook, ADMIN)
    endpoint.answering.set()
    wait_for(lambda: not dispatch._ended.empty())
    deliver()
    assert not Webhook.objects.exists() and not Delivery.objects.exists()


@pytest.mark.parametrize(
    "url",
    ["", "localhost/hook", "ftp://localhost/", "http://", "http://a:b@localhost/", "http://localhost:99999/", "\n"],
)
def test_a_bad_address_is_refused(game, url):
    with pytest.raises(Invalid, match="url must be"):
        webhooks.create(game.id, ADMIN, url, "discord")


def test_a_game_has_a_limited_number_of_webhooks(game, endpoint, monkeypatch):
    monkeypatch.setattr(webhooks, "PER_GAME", 1)
    subscribe(game, endpoint)
    with pytest.raises(Conflict, match="at most 1 webhooks"):
        subscribe(game, endpoint)
