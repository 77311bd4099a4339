"""Compares the history with the entries, and the entries with Redis or the archive."""

from collections.abc import Iterator
from typing import Final

from boards.ledger.archive import blocks_of
from boards.ledger.write import writing
from boards.mirror import inspect, repair
from boards.models import ArchiveBlock, ArchiveSegment, Period, sql
from boards.models.loading import load_periods
from boards.models.players import player_key
from boards.models.specs import BoardSpec, GameSpec, StreamSpec
from boards.rules.errors import Unavailable

CHUNK = 500
NEXT_PLAYERS: Final = "SELECT id FROM boards_player WHERE id > $1 AND id < $2 ORDER BY id LIMIT $3"
STRAYS: Final = """
    SELECT count(*) FROM boards_entry e WHERE ranking_id = $1
    AND NOT EXISTS (SELECT FROM boards_player WHERE id = e.player_id)
"""


def board_faults(board: BoardSpec) -> Iterator[str]:
    yield from _entry_faults(board)
    for _, period in load_periods(Period.objects.filter(board_id=board.id)):
        for ranking in period.rankings:
            name = f"{board.slug}, {period.key}"
            if ranking.stream is None:
                yield from _archive_faults(name, ranking.id)
                continue
            if not period.final and (strays := sql.rows(STRAYS, ranking.id)[0][0]):
                yield f"{name}: {strays} entries belong to no player"
            yield from _mirror_faults(name, board.game_id, ranking.stream)


def directory_faults(game: GameSpec) -> Iterator[str]:
    return _mirror_faults(f"the players of {game.slug}", game.id, game.directory)


def _entry_faults(board: BoardSpec) -> Iterator[str]:
    """Folds every player again under the lock, a chunk at a time, and stores nothing."""
    after, end = player_key(board.game_id, 0), player_key(board.game_id + 1, 0)
    while ids := [id for (id,) in sql.rows(NEXT_PLAYERS, after, end, CHUNK)]:
        faults = []
        with writing(board.game_id) as write:
            for slot in write.entries.refold(write.board(board.id), write.players.with_ids(ids)):
                state = slot.target.ranking.state
                should_match = state == "ready" or (state == "building" and slot.stored is not None)
                if should_match and slot.row() != slot.stored:
                    where = f"{board.slug}, {slot.target.period.key}"
                    faults.append(f"{where}: the entry of {slot.person.profile.id!r} differs from the history")
            write.entries.discard()
        yield from faults
        after = ids[-1]


def _mirror_faults(name: str, game_id: int, stream: StreamSpec) -> Iterator[str]:
    try:
        wrong, sizes = inspect.differences(stream)
        if wrong or sizes:
            # Writes in flight look like differences, so a real one must show again while the game is locked.
            with writing(game_id):
                repair.follows_log(stream)
                wrong, sizes = inspect.differences(stream)
        if wrong or sizes:
            yield f"{name}: Redis differs from Postgres ({len(wrong)} values, {len(sizes)} key sizes)"
        # With no difference, one that is missing is empty, and the first reader makes it.
        elif inspect.exists(stream) and not repair.follows_log(stream):
            yield f"{name}: Redis has every value, but not under a valid version"
    except Unavailable as error:
        yield f"{name}: {error}"


def _archive_faults(name: str, ranking_id: int) -> Iterator[str]:
    totals: dict[str, int] = {}
    expected = set(map(_fingerprint, blocks_of(ranking_id, totals)))
    stored = set(map(_fingerprint, ArchiveBlock.objects.filter(ranking_id=ranking_id).iterator(100)))
    stored_totals = dict(ArchiveSegment.objects.filter(ranking_id=ranking_id).values_list("segment", "total"))
    if (stored, stored_totals) != (expected, totals):
        yield f"{name}: the archive differs from the entries"


def _fingerprint(block: ArchiveBlock) -> int:
    return hash((block.segment, block.start, block.ahead, block.better, bytes(block.first), bytes(block.members)))
