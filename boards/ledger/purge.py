"""Deleting big things a chunk at a time, and pruning what has aged out."""

from datetime import timedelta
from typing import Final

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from boards.ledger import jobs, rankings, refold
from boards.ledger.write import writing
from boards.mirror import cleanup
from boards.models import (
    ArchiveBlock,
    ArchiveSegment,
    Board,
    BoardCounter,
    Event,
    GameCounter,
    Job,
    Pace,
    Period,
    Submission,
    sql,
)
from boards.models.consumers import Relay
from boards.models.specs import StreamSpec

CHUNK = 10_000
PERIODS_PER_STEP = 20
ENTRIES: Final = """
    WITH gone AS (DELETE FROM boards_entry WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM boards_entry WHERE ranking_id = $1 AND player_id > $2 ORDER BY player_id LIMIT $3
    )) RETURNING player_id) SELECT max(player_id) FROM gone
"""
SUBMISSIONS: Final = "DELETE FROM boards_submission WHERE board_id = $1 AND number > $2 AND number <= $3"


@jobs.handler("purge_mirror")
def purge_mirror(job: Job) -> bool:
    cleanup.drop(StreamSpec(**job.data))
    return True


@jobs.handler("purge_ranking")
def purge_ranking(job: Job) -> bool:
    [(last,)] = sql.rows(ENTRIES, job.data["id"], job.data.get("after", 0), CHUNK)
    job.data["after"] = last or 0
    if last is None:
        for model in (ArchiveBlock, ArchiveSegment):
            model.objects.filter(ranking_id=job.data["id"]).delete()
    return last is None


@jobs.handler("purge_board")
def purge_board(job: Job) -> bool:
    if job.done < job.total:
        sql.rows(SUBMISSIONS, job.data["id"], job.done, job.done + CHUNK)
        job.done += CHUNK
        return False
    with writing(job.game_id) as write:
        if periods := list(
            Period.objects.filter(board_id=job.data["id"]).values_list("id", flat=True)[:PERIODS_PER_STEP]
        ):
            rankings.drop_periods(job.game_id, Period.objects.filter(id__in=periods))
        if periods or not refold.unpin(write, job.data["id"]):
            return False
    Pace.objects.filter(board_id=job.data["id"]).delete()
    Board.objects.filter(id=job.data["id"]).delete()
    return True


def prune() -> None:
    cleanup.prune_log()
    Job.objects.filter(finished_at__lt=timezone.now() - timedelta(days=7)).delete()
    for game_id in GameCounter.objects.values_list("game_id", flat=True):
        _drop_events(game_id)
    if settings.METADATA_DAYS is not None:
        for counter in BoardCounter.objects.all():
            _drop_metadata(counter)


def _drop_events(game_id: int) -> None:
    before = timezone.now() - timedelta(days=settings.EVENT_DAYS)
    events = Event.objects.filter(game_id=game_id).order_by("number")
    if settings.KAFKA_BROKERS:
        # Whatever Kafka still lacks is kept, however old.
        relayed = Relay.objects.filter(game_id=game_id).values_list("position", flat=True).first() or 0
        events = events.filter(number__lte=relayed + 1 - F("count"))
    while old := [number for number, at in events.values_list("number", "created_at")[:1_000] if at < before]:
        events.filter(number__lte=old[-1]).delete()


def _drop_metadata(counter: BoardCounter) -> None:
    before = timezone.now() - timedelta(days=settings.METADATA_DAYS or 0)
    results, done = Submission.objects.filter(board_id=counter.board_id), counter.metadata_dropped
    while True:
        times = results.filter(number__gt=done).order_by("number").values_list("number", "received_at")
        if not (old := [number for number, received_at in times[:1_000] if received_at < before]):
            return
        results.filter(number__gt=done, number__lte=old[-1], metadata__isnull=False).update(metadata=None)
        done = old[-1]
        BoardCounter.objects.filter(board_id=counter.board_id).update(metadata_dropped=done)
