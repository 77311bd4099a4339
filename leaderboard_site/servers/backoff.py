import time
from dataclasses import dataclass

STEADY_SECONDS = 10
LONGEST_PAUSE_SECONDS = 5


@dataclass
class Backoff:
    """No pause after a steady run; a growing one while something keeps dying."""

    pause: float = 0
    last_try: float = 0

    def is_due(self) -> bool:
        return time.monotonic() >= self.last_try + self.pause

    def tried(self) -> None:
        now = time.monotonic()
        steady = now - self.last_try > STEADY_SECONDS
        self.pause = 0.5 if steady else min(self.pause * 2 + 0.5, LONGEST_PAUSE_SECONDS)
        self.last_try = now
