"""Schemathesis finds no server error and no reply that departs from the OpenAPI document.

For a longer run: FUZZ_EXAMPLES=200 FUZZ_SEED=2 pytest tests/api/test_fuzzing.py -s
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.api.client import Game

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "4")
SEED = os.environ.get("FUZZ_SEED", "1")


def test_generated_requests(site, http, tmp_path):
    admin = Game(site, http).admin
    board = admin.board()
    board.contest("spring-cup")
    board.contest("league")
    board.fill({"p-1042": 10, "0": 20}, country="DE")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "--config-file",
        Path(__file__).with_name("fuzzing.toml"),
    ]
    options = ["--checks=all", f"--max-examples={EXAMPLES}", f"--seed={SEED}", "--suppress-health-check=all"]
    environment = os.environ | {
        "KEY": admin.credential,
        "TOKEN": admin.as_player("regular").credential,
        "BOARD": board.slug,
        "RESULT": board.post("regular", 15)["id"],
        "no_proxy": "127.0.0.1",
    }
    run = subprocess.run([*command, "run", f"{site.url}/api/v1/openapi.json", *options], env=environment, cwd=tmp_path)
    assert run.returncode == 0
