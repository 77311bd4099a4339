import pytest
from msgspec import structs

from boards.events import duties, webhooks
from tests.events.steps import HOUR, MINUTE, deliver, log, subscribe


@pytest.fixture(autouse=True)
def public_address(settings):
    settings.PUBLIC_URL_IS_SET = True


def said(endpoint):
    return [body["embeds"][0]["description"] for body in endpoint.bodies]


def cup(game, **rules):
    board = game.board(**{"title": "Sprint", "schedules": []} | rules)
    board.contest(title="Spring cup", starts_at=-HOUR, ends_at=HOUR)
    return board


def test_it_announces_a_new_leader_and_final_results(game, endpoint, clock, settings):
    subscribe(game, endpoint, format="discord")
    board = cup(game)
    board.post_all([board.result(name, 4000 - 1000 * n) for n, name in enumerate(["Ada", "Bob", "Cy", "Di"])])
    deliver()
    clock.shift(2 * HOUR)
    game.work()
    deliver()
    assert said(endpoint) == [
        "**Ada** takes the lead with **4,000**.",
        "**Final results**\n🥇 Ada · 4,000\n🥈 Bob · 3,000\n🥉 Cy · 2,000\n4\\. Di · 1,000",
    ]
    [embed] = endpoint.bodies[0]["embeds"]
    assert (embed["title"], embed["url"]) == (
        "Sprint · Spring cup",
        f"{settings.PUBLIC_URL}/b/{board.slug}/?period=cup",
    )


def test_no_message_can_ping_and_a_name_stays_text(game, endpoint):
    webhooks.send_test(subscribe(game, endpoint, format="discord"))
    cup(game).post("x", 1, name="@everyone <@&1> [a](https://b.example) **")
    deliver()
    assert [body["allowed_mentions"] for body in endpoint.bodies] == [{"parse": []}] * 2
    assert said(endpoint)[1].startswith(r"**\@everyone \<\@&1\> \[a\]\(https\://b.example\) \*\*** takes")


def test_the_longest_names_and_titles_fit_discords_limits(game, endpoint, clock):
    subscribe(game, endpoint, format="discord")
    board = cup(game, title="t" * 120)
    board.contest(title="c" * 120)
    board.post_all([board.result(f"p{n}", -(2**63), name="*" * 128) for n in range(11)])
    clock.shift(2 * HOUR)
    game.work()
    deliver()
    [embed] = endpoint.bodies[-1]["embeds"]
    assert embed["description"].count("\n") == 10
    assert len(embed["title"]) <= 256 and len(embed["description"]) <= 4096


def test_it_says_nothing_during_a_freeze_not_even_what_was_queued_before(game, endpoint, clock):
    webhook, board = subscribe(game, endpoint, format="discord"), cup(game)
    board.contest(freezes_at=MINUTE)
    board.post("Ada", 1)
    duties.notice_leaders()
    clock.shift(2 * MINUTE)
    board.post("Bob", 2)
    deliver()
    clock.shift(3 * HOUR)
    game.work()
    deliver()
    assert endpoint.connections == 0
    board.contest(freezes_at=None)
    deliver()
    assert said(endpoint) == ["**Bob** takes the lead with **2**."]
    assert log(webhook)[0] == ("skipped", "The player no longer leads")


def test_an_imported_leader_is_not_announced(game, endpoint):
    webhook, board = subscribe(game, endpoint, format="discord"), cup(game)
    board.post_all([structs.replace(board.result("Ada", 1), import_id=1)])
    deliver()
    assert (log(webhook), endpoint.connections) == ([("skipped", "The result was imported")], 0)


def test_a_board_that_is_not_public_is_announced_only_by_a_webhook_of_its_own(game, new_endpoint):
    everything, own, board = new_endpoint(), new_endpoint(), cup(game, visibility="private")
    subscribe(game, everything, format="discord")
    subscribe(game, own, format="discord", board=board)
    board.post("Ada", 1)
    cup(game, visibility="unlisted").post("Bob", 1)
    deliver()
    assert (said(everything), said(own)) == ([], ["**Ada** takes the lead with **1**."])
    assert "url" not in own.bodies[0]["embeds"][0]
