import subprocess
import sys

from boards.rpc import generate
from tests.api.client import Caller, Game
from tests.harness.site import ROOT, wait_for
from tests.rpc.client import Rpc, RpcSite, status_of

IMPORT_ALL_BUT_THE_EXTRA = """
import sys
import leaderboard_site.asgi
from django.core.management import get_commands, load_command_class
for name, app in get_commands().items():
    if app == "boards":
        load_command_class(app, name)
print([name for name in sys.modules if name.startswith(("grpc", "google.protobuf"))])
"""


def test_the_generated_code_is_that_of_the_proto(tmp_path):
    generate.generate(tmp_path)
    made = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert made == {file.name: file.read_text() for file in generate.HERE.glob("*_pb2*")}, generate.__doc__


def test_the_site_and_its_commands_never_import_grpc(site):
    imported = subprocess.check_output([sys.executable, "-c", IMPORT_ALL_BUT_THE_EXTRA], env=site.env, cwd=ROOT)
    assert imported.strip() == b"[]"


def test_a_port_that_is_taken_or_not_set_is_explained(site):
    for env in ({}, {"LEADERBOARD_GRPC_PORT": ""}):
        failed = site.manage("serve_grpc", check=False, env=env, timeout=60)
        assert failed.returncode == 1
        assert "LEADERBOARD_GRPC_PORT" in failed.stderr
        assert "Traceback" not in failed.stderr


def call_until_limited(rpc, board):
    return wait_for(lambda: dict([status_of(lambda: rpc("Top", board))]).get("RESOURCE_EXHAUSTED"))


def test_rate_limits_apply_and_stopping_tells_watchers_to_call_again(tmp_path):
    limits = {"LEADERBOARD_KEY_RATE_LIMIT": "3", "LEADERBOARD_ADDRESS_RATE_LIMIT": "2"}
    with RpcSite(tmp_path, env=limits) as site, site.client() as http, site.channel() as channel:
        game, rpc = Game(site, http), Rpc(site, channel)
        board = game.admin.board()
        frames = rpc("Watch", board)
        next(frames)
        assert "one key may make 3" in call_until_limited(rpc, board.by(game.read))
        assert "one address may make 2" in call_until_limited(rpc, board.by(Caller(http)))
        site.stop()
        assert status_of(frames.__next__) == ("UNAVAILABLE", "the server is stopping; call again")
        assert "Traceback" not in site.output
        assert game.read.credential not in site.output
