"""Whether Redis is in step with Postgres, for each of a game's mirrors. Synchronous."""

from contextlib import suppress
from typing import Literal

from boards.mirror import repair
from boards.models.specs import GameSpec, StreamSpec
from boards.rules.errors import Unavailable

type State = Literal["in step", "catching up", "rebuilding", "unreachable"]

WORST_LAST: list[State] = ["in step", "catching up", "rebuilding", "unreachable"]


def states(game: GameSpec) -> tuple[State, dict[int, State]]:
    """The state of the players' profiles, and by board id that of each board's worst ranking."""
    streams = {
        board.id: [r.stream for period in board.periods.values() for r in period.rankings if r.stream]
        for board in game.boards.values()
    }
    found: dict[StreamSpec, State] = {}
    with suppress(Unavailable):
        for standing in repair.compare([game.directory, *(stream for some in streams.values() for stream in some)]):
            lagging: State = "catching up" if standing.behind else "rebuilding"
            found[standing.stream] = "in step" if standing.in_step else lagging

    def worst(some: list[StreamSpec]) -> State:
        return max((found.get(stream, "unreachable") for stream in some), key=WORST_LAST.index, default="in step")

    return worst([game.directory]), {id: worst(some) for id, some in streams.items()}
