"""A site with two workers, a broker and an endpoint, set up through the console."""

import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook as Verifier

from tests.events.broker import Broker
from tests.events.endpoint import Endpoint
from tests.harness.site import RunningSite, wait_for

PATIENCE = 30_000


@pytest.fixture(scope="module")
def broker():
    with Broker() as running:
        yield running


@pytest.fixture(scope="module")
def connected(tmp_path_factory, broker):
    env = {"LEADERBOARD_WEBHOOKS_ALLOW_PRIVATE": "true", "LEADERBOARD_KAFKA_BROKERS": broker.address}
    with (
        RunningSite(tmp_path_factory.mktemp("connected"), env=env, workers=1) as site,
        subprocess.Popen([*site.command, "worker"], env=site.env) as second,
    ):
        yield site
        second.terminate()


@pytest.fixture
def endpoint():
    with closing(Endpoint()) as running:
        yield running


def open_webhooks(page, site, game):
    page.goto(f"{site.url}/manage/games/{game}/webhooks/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", site.admin_password)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Add a webhook").click()


def relayed(broker, board):
    return [event for key, _, event in broker.read()[1] if key == board]


def test_an_admin_adds_tests_resends_pauses_and_deletes_a_webhook(connected, page, endpoint):
    connected.create_key("hooks")
    open_webhooks(page, connected, "hooks")
    page.get_by_label("Address").fill("ftp://localhost/")
    page.get_by_role("button", name="Add webhook").click()
    expect(page.locator(".errorlist")).to_contain_text("Address must be an http or https address")
    page.get_by_label("Address").fill(endpoint.url)
    page.get_by_role("button", name="Add webhook").click()

    endpoint.status = 500
    page.get_by_role("button", name="Send a test").click()
    expect(page.locator("#log tbody")).to_contain_text("500 Internal Server Error", timeout=PATIENCE)
    endpoint.status = 200
    page.get_by_role("button", name="Resend").click()
    expect(page.locator("#log tbody")).to_contain_text("Delivered", timeout=PATIENCE)
    verifier = Verifier(page.locator("#secret").text_content())
    assert [verifier.verify(sent.body, sent.headers)["type"] for sent in endpoint.received] == ["webhook.test"] * 2

    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#log")).to_contain_text("Paused by admin")
    page.get_by_role("button", name="Resume").click()
    connected.create_key("others")
    assert page.request.get(page.url.replace("/hooks/", "/others/")).status == 404
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete webhook").click()
    expect(page.locator(".empty")).to_contain_text("No webhooks yet")


def test_two_workers_give_the_webhook_and_kafka_each_event_of_the_feed_once(connected, page, endpoint, broker):
    with connected.client(connected.create_key("arcade")) as api:
        open_webhooks(page, connected, "arcade")
        page.get_by_label("Address").fill(endpoint.url)
        page.get_by_label("A result counts").check()
        page.get_by_label("A period has a new leader").check()
        page.get_by_role("button", name="Add webhook").click()
        page.get_by_role("button", name="Send a test").wait_for()
        api.put("/api/v1/boards/pinball", json={"schedules": ["all-time"]}).raise_for_status()
        for top in (1, 2, 3):
            scores = [{"player": f"p{top}-{n}", "score": top * 100 - n} for n in range(60)]
            api.post("/api/v1/boards/pinball/scores/batch", json={"scores": scores}).raise_for_status()
            wait_for(lambda top=top: len(endpoint.received) >= top * 61, 60)
        feed = api.get("/api/v1/events").json()["events"]
    assert [event["data"]["player"] for event in feed if event["type"] == "leader.changed"] == ["p1-0", "p2-0", "p3-0"]
    assert endpoint.bodies == feed
    wait_for(lambda: len(relayed(broker, "pinball")) >= len(feed), 60)
    assert relayed(broker, "pinball") == feed
    assert "Traceback" not in connected.output


def test_a_restart_during_an_outage_is_clean_and_loses_nothing(tmp_path):
    with (
        Broker() as broker,
        RunningSite(tmp_path, env={"LEADERBOARD_KAFKA_BROKERS": broker.address}, workers=1) as site,
        site.client(site.create_key("pub")) as api,
    ):
        with broker.stopped():
            api.put("/api/v1/boards/darts", json={"schedules": ["all-time"]}).raise_for_status()
            receipt = api.post("/api/v1/boards/darts/scores", json={"player": "ada", "score": 180}).json()
            wait_for(lambda: "not yet acknowledged" in site.output, 60)
            site.stop()
        assert site.process.returncode == 0 and "Traceback" not in site.output
        site.start()
        wait_for(lambda: receipt["id"] in [event["data"].get("id") for event in relayed(broker, "darts")], 60)
