"""An upload from the time it arrives until it is confirmed, discarded or too old."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import monotonic

import msgspec
from django.db import transaction
from django.utils import timezone

from boards.files import imports, limits
from boards.files.check import checked
from boards.files.choices import Choices
from boards.files.report import Report
from boards.files.target import Target, find_target
from boards.ledger import jobs
from boards.ledger.write import Actor
from boards.models import Job
from boards.models.imports import Import, ImportPart
from boards.rules.errors import Conflict, Refusal

PIECE_BYTES = 2**20


@transaction.atomic
def receive(target: Target, choices: Choices, pieces: Iterable[bytes], actor: Actor) -> Import:
    game_id = target.board.game_id
    if Import.objects.filter(game_id=game_id, state__in=Import.DRAFT).count() >= limits.DRAFTS:
        raise Conflict(f"This game has {limits.DRAFTS} uploads waiting, the most allowed. Import or discard one first.")
    draft = Import.objects.create(
        game_id=game_id,
        board_slug=target.board.slug,
        file_name=target.file_name,
        actor=actor.name,
        state=Import.State.READY,
    )
    imports.store_parts(draft, ImportPart.Kind.UPLOAD, pieces)
    delay = limits.DRAFT_AGE.total_seconds()
    jobs.enqueue(game_id, "import_expiry", "Removing an unused upload", None, {"import": draft.id}, delay=delay)
    return check_again(draft.id, choices)


@transaction.atomic
def check_again(draft_id: int, choices: Choices) -> Import:
    draft = _waiting(draft_id)
    draft.state, draft.choices, draft.report = Import.State.CHECKING, msgspec.to_builtins(choices), {}
    draft.job = jobs.enqueue(draft.game_id, "import_check", f"Checking {draft.file_name}", None, {"import": draft.id})
    draft.save()
    return draft


@transaction.atomic
def confirm(draft_id: int, check_id: str, actor: Actor) -> Import:
    """`check_id` is the job whose report the user saw."""
    draft = _waiting(draft_id)
    if str(draft.job_id) != check_id:
        raise Conflict("The file has been checked again since this preview. Read the new one first.")
    draft.parts.filter(kind=ImportPart.Kind.UPLOAD).delete()
    imports.start(draft, choices_of(draft), report_of(draft), actor)
    _cancel_expiry(draft_id)
    return draft


@transaction.atomic
def discard(draft_id: int) -> None:
    # The lock makes a confirmation that is under way finish first.
    for draft in Import.objects.select_for_update().filter(id=draft_id, state__in=Import.DRAFT):
        draft.delete()
    _cancel_expiry(draft_id)


def choices_of(draft: Import) -> Choices:
    return msgspec.convert(draft.choices, Choices)


def report_of(draft: Import) -> Report:
    return msgspec.convert(draft.report, Report)


def check(draft: Import, job: Job) -> None:
    choices, told = choices_of(draft), monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal told
        if monotonic() > told + 0.5:
            job.done, job.total, told = done, total, monotonic()
            jobs.checkpoint(job)

    try:
        target = find_target(draft.board_slug, draft.game.slug, choices.preset, draft.file_name)
    except Refusal as refusal:
        _keep(draft, None, Report(stops=[str(refusal)]), [])
        return
    with NamedTemporaryFile() as file:
        pieces = draft.parts.filter(kind=ImportPart.Kind.UPLOAD).order_by("number")
        file.writelines(pieces.values_list("data", flat=True).iterator(1))
        file.flush()
        with checked(Path(file.name), target, choices, True, progress) as (report, spool):
            _keep(draft, target.board.id or None, report, [] if report.stops else spool.chunks())


@transaction.atomic
def _keep(draft: Import, board_id: int | None, report: Report, chunks: Iterable[bytes]) -> None:
    unchanged = Import.objects.filter(id=draft.id, state=Import.State.CHECKING)
    if unchanged.update(state=Import.State.READY, board_id=board_id, report=msgspec.to_builtins(report)):
        draft.parts.filter(kind=ImportPart.Kind.ROWS).delete()
        imports.store_parts(draft, ImportPart.Kind.ROWS, chunks)


def _waiting(draft_id: int) -> Import:
    if draft := Import.objects.select_for_update().filter(id=draft_id, state=Import.State.READY).first():
        return draft
    raise Conflict("This upload is being checked, or has been imported or removed.")


def _cancel_expiry(draft_id: int) -> None:
    jobs.unfinished().filter(kind="import_expiry", data__import=draft_id).update(finished_at=timezone.now())
