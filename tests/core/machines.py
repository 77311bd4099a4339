import os

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

# MACHINE_RUNS=20 searches twenty times as long.
LONGER = int(os.environ.get("MACHINE_RUNS", "1"))


def run_machine(make, name, examples):
    """The same steps on every run. A failure is printed as found: shrinking it would take minutes."""
    options = settings(
        max_examples=examples * LONGER,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(name)(make), settings=options)
