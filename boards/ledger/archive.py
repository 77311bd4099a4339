"""The job that moves a closed period's standings from Redis to blocks in Postgres."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched

from msgspec.msgpack import decode

from boards.ledger import jobs, rankings
from boards.ledger.write import writing
from boards.mirror.items import pack
from boards.models import ArchiveBlock, ArchiveSegment, Entry, Job, Period, Ranking
from boards.models.players import player_key
from boards.models.specs import BoardSpec
from boards.rules import order, ranks
from boards.rules.ranks import Slice

ROWS_PER_FETCH = 20_000
BLOCKS_PER_STEP = 200
WINNERS = 10


class _Blocks:
    """Cuts one segment's members, which arrive in order, into blocks."""

    def __init__(self) -> None:
        self.before = ranks.EMPTY
        self.members: list[bytes] = []

    def cut(self, ranking_id: int, segment: str) -> ArchiveBlock:
        last, first = self.before, self.members[0]
        here = ranks.merge([Slice(0, last.start, (*last.members, first), last.ahead, last.better)], first, 0, 1)
        self.before, self.members = Slice(0, here.start, tuple(self.members), here.ahead, here.better), []
        return ArchiveBlock(
            ranking_id=ranking_id,
            segment=segment,
            start=here.start,
            ahead=here.ahead,
            better=here.better,
            first=first,
            members=pack(self.before.members),
        )


@jobs.handler("archive")
def archive(job: Job) -> bool:
    """Takes no lock until the end: a closed period's entries no longer change. Readers stay on Redis meanwhile."""
    ranking_id, key = job.data["ranking"], job.data["period"]
    if Ranking.objects.filter(id=ranking_id, state="archived").exists():
        return True
    _write_blocks(job, ranking_id)
    first = ArchiveBlock.objects.filter(ranking_id=ranking_id, segment="", start=0).first()
    top = tuple(decode(first.members)[:WINNERS]) if first else ()
    with writing(job.game_id) as write:
        board = write.game.boards.get(job.board_id or 0)
        period = board.periods.get(key) if board else None
        if not (board and period and [ranking.id for ranking in period.rankings] == [ranking_id]):
            # Deleted meanwhile, perhaps before the last blocks were written.
            jobs.enqueue(job.game_id, "purge_ranking", "Removing an old ranking", None, {"id": ranking_id})
            return True
        rankings.release_stream(board.game_id, period.rankings[0])
        Ranking.objects.filter(id=ranking_id).update(state="archived")
        Period.objects.filter(id=period.id).update(state="final", baseline=None, baseline_day=None)
        if not period.backfilled:
            write.emit(
                "period.final", board.id, {"period": key, "revision": period.revision, "top": _winners(board, top)}
            )
        write.settings_changed(board.id)
    return True


def blocks_of(ranking_id: int, totals: dict[str, int]) -> Iterator[ArchiveBlock]:
    """The archive that a ranking's entries make. `totals` counts each segment's entries as it goes."""
    segments: defaultdict[str, _Blocks] = defaultdict(_Blocks)

    def cut(name: str) -> ArchiveBlock:
        totals[name] = totals.get(name, 0) + len(segments[name].members)
        return segments[name].cut(ranking_id, name)

    entries = Entry.objects.filter(ranking_id=ranking_id).order_by("member").values_list("member", "segments")
    for member, names in entries.iterator(ROWS_PER_FETCH):
        for name in ("", *names.split("\n")) if names else ("",):
            members = segments[name].members
            members.append(bytes(member))
            if len(members) == ArchiveBlock.SIZE:
                yield cut(name)
    yield from (cut(name) for name, blocks in segments.items() if blocks.members)


def _write_blocks(job: Job, ranking_id: int) -> None:
    """Blocks that an interrupted run wrote are the same, and are kept."""
    totals: dict[str, int] = {}
    for blocks in batched(blocks_of(ranking_id, totals), BLOCKS_PER_STEP, strict=False):
        ArchiveBlock.objects.bulk_create(blocks, ignore_conflicts=True)
        job.done = totals[""]
        jobs.checkpoint(job)
    segments = [ArchiveSegment(ranking_id=ranking_id, segment=name, total=total) for name, total in totals.items()]
    ArchiveSegment.objects.bulk_create(segments, ignore_conflicts=True)


def _winners(board: BoardSpec, top: tuple[bytes, ...]) -> list[dict[str, object]]:
    columns = board.rules.columns
    return [
        {
            "rank": rank,
            "player_id": player_key(board.game_id, order.player_of(member)),
            "values": [
                column.text(value) for column, value in zip(columns, order.decode_values(columns, member), strict=True)
            ],
        }
        for member, rank in zip(top, ranks.ranks(Slice(0, 0, top, 0, 0), board.rules.ties), strict=True)
    ]
