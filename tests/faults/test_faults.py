"""The short fault run: each fault once, on one site. `python -m tests.faults` is the long one, and holds the times."""

import pytest

from tests.faults.faults import FAULTS
from tests.faults.stage import staged


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("faults"), seed=1, pause=0.05) as running:
        yield running
        running.verify()


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_nothing_is_lost_and_everything_heals(stage, fault):
    stage.suffer(fault)
