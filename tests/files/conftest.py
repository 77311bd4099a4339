from io import StringIO

import pytest
from django.core.management import call_command


@pytest.fixture
def board(game):
    return game.board(schedules=["all-time"])


@pytest.fixture
def load(tmp_path):
    """Runs import_scores on a text or on bytes, and returns what it printed. A refusal raises CommandError."""

    def run(board, content, *options, name="results.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        run.out = StringIO()
        call_command("import_scores", getattr(board, "slug", board), str(path), *map(str, options), stdout=run.out)
        return run.out.getvalue()

    return run
