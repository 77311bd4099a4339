"""A download gives its turn back, however it ends."""

import pytest

from boards.background import wait
from boards.files import downloads, limits
from boards.files.writing.sheet import Sheet
from boards.rules.errors import Unavailable
from tests.harness.site import wait_for


@pytest.fixture
def start(transactional_db):
    """Starts a download that would never end. `ended` has one item for each that has."""

    def endless():
        try:
            while True:
                yield [1]
        finally:
            begin.ended.append(True)

    def begin():
        return wait(downloads.respond(Sheet("x", {}, ["n"], int, endless(), lambda n: [n]), "csv", False))

    begin.ended = []
    return begin


async def drain(response):
    return [piece async for piece in response]


def test_a_reader_who_leaves_frees_a_turn(start, monkeypatch):
    monkeypatch.setattr(limits, "EXPORT_WAIT_SECONDS", 0.2)
    running = [start() for _ in range(limits.EXPORTS)]
    with pytest.raises(Unavailable, match="too many exports"):
        start()
    monkeypatch.setattr(limits, "EXPORT_WAIT_SECONDS", 30)
    running.pop().close()
    for response in [*running, start()]:
        response.close()
    wait_for(lambda: len(start.ended) == limits.EXPORTS + 1)


@pytest.mark.parametrize("limit", ["EXPORT_STALL_SECONDS", "EXPORT_SECONDS"])
def test_a_slow_reader_is_cut_off_and_can_tell(start, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    response = start()
    wait_for(lambda: start.ended)
    with pytest.raises(Unavailable, match="cut short"):
        wait(drain(response))
