import itertools
import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.harness.site import RunningSite, wait_for
from tests.site.scores import Scores

names = (f"up-{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def abused(tmp_path_factory):
    with RunningSite(tmp_path_factory.mktemp("up")) as site:
        yield site


@pytest.fixture
def own(abused):
    """A site that a test may stop or kill."""
    if abused.process.poll() is not None:
        abused.start()
    abused.wait_until_ready()
    return abused


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def test_the_printed_curl_line_posts_a_score(site):
    (line,) = (line for line in site.output.splitlines() if line.strip().startswith("curl "))
    reply = subprocess.run(line, shell=True, capture_output=True, check=True, env={"PATH": os.environ["PATH"]})
    assert json.loads(reply.stdout)["standings"][0]["rank"] == 1


def test_the_printed_password_is_the_admins(site):
    code = f"print(User.objects.get(username='admin', is_superuser=True).check_password('{site.admin_password}'))"
    assert site.manage("shell", "-v0", "-c", code).stdout == "True\n"


def test_a_second_up_on_the_same_data_is_refused(site):
    result = site.manage("up", *site.args, check=False, timeout=60)
    assert "already running" in result.stderr
    assert site.is_ready()


def test_a_port_that_another_site_has_is_refused(site, tmp_path):
    result = RunningSite(tmp_path).manage("up", *site.args, check=False, timeout=60)
    assert f"Cannot listen on 127.0.0.1:{site.port}" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_everything(own, number):
    children = own.children()
    own.process.send_signal(number)
    assert own.process.wait(60) == 0
    assert not any(map(is_alive, children))
    assert not own.postgres.is_running()
    assert not own.redis.is_running()


def test_stopping_keeps_every_acknowledged_score_and_sends_sockets_away(own):
    board = next(names)
    scores, acknowledged = Scores(own, board), set()

    def write(player):
        try:
            for score in itertools.count(1):
                scores.post(player, score).raise_for_status()
                acknowledged.add((player, score))
        except httpx.TransportError:
            return

    with (
        connect(f"{own.ws_url}/ws/boards/{board}/", proxy=None, max_queue=None) as viewer,
        ThreadPoolExecutor() as pool,
    ):
        writers = [pool.submit(write, player) for player in "abcd"]
        wait_for(lambda: len(acknowledged) > 50)
        own.stop()
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                viewer.recv(10)
    assert closed.value.rcvd.code == 1012
    assert [writer.result() for writer in writers] == [None] * 4

    own.start()
    wait_for(scores.players)
    rows = scores.client.get(f"{scores.path}/top").json()["rows"]
    assert {row["player"]: int(row["score"]) for row in rows} == dict(sorted(acknowledged))
    assert own.output.count("Password:") == 1


@pytest.mark.parametrize("word", ["running.web", "leaderboard_site worker", "postgres", "redis-server"])
def test_a_child_that_dies_is_replaced(own, word):
    scores = Scores(own, next(names))
    scores.post("before", 2).raise_for_status()
    before = own.children(word)
    os.kill(before[0], signal.SIGKILL)
    wait_for(lambda: set(own.children(word)) - set(before))
    wait_for(lambda: scores.post("after", 1).is_success)
    scores.wait_for(["before", "after"])


def test_it_starts_again_after_kill_9(own):
    scores = Scores(own, next(names))
    scores.post("kept").raise_for_status()
    workers = own.children("leaderboard_site")
    own.kill()
    own.start()
    # Until they end, the old workers may be the ones that answer.
    wait_for(lambda: not any(map(is_alive, workers)))
    own.wait_until_ready()
    scores.wait_for(["kept"])
    own.stop()
    assert not own.postgres.is_running()


def test_a_command_works_before_the_first_start_and_leaves_nothing_running(tmp_path):
    fresh = RunningSite(tmp_path)
    assert fresh.create_key("early")
    assert not fresh.postgres.is_running()
    assert not fresh.redis.is_running()
