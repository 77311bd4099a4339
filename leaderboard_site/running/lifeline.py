"""Ends a child of `up` when `up` is gone, even by kill -9, so that no orphan keeps the port."""

import os
import signal
import threading
import time

VARIABLE = "LEADERBOARD_LIFELINE"
GRACE_SECONDS = 20


def hold() -> bool:
    """Watch the pipe that only `up` holds open. False if `up` did not start this process."""
    descriptor = os.environ.pop(VARIABLE, None)
    if descriptor is None:
        return False
    threading.Thread(target=_stop_when_closed, args=[int(descriptor)], name="lifeline", daemon=True).start()
    return True


def _stop_when_closed(descriptor: int) -> None:
    os.read(descriptor, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)
