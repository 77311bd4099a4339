"""Uploading a file, previewing it, following its import and undoing it. And downloads."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from msgspec import Struct

from boards import background
from boards.api.reading import read_query
from boards.console.access import Request, board_view, game_view
from boards.console.confirming import OptionalReason, confirm
from boards.console.forms import number_in, posted, reporting
from boards.console.import_forms import ChoicesForm, UploadForm, spoken
from boards.console.responses import done, page
from boards.files import downloads, drafts, exports, imports
from boards.files.choices import Choices
from boards.files.exports import Format
from boards.files.notices import final_periods
from boards.files.printing import summary
from boards.files.report import counted, listed
from boards.files.target import find_target
from boards.models.imports import Import
from boards.models.members import Role
from boards.models.specs import BoardSpec, GameSpec
from boards.rules.errors import Conflict, NotFound, Refusal
from boards.standings import views

PAGE = 50


class DownloadQuery(Struct):
    format: Format = "csv"
    period: str = ""
    segment: str = ""
    live: bool = False
    history: bool = False


@game_view(Role.ADMIN)
def listing(request: Request, game: GameSpec) -> HttpResponse:
    files = request.FILES if request.method == "POST" else None
    form = UploadForm(game, posted(request), files, initial={"board": request.GET.get("board")})
    if form.is_valid():
        with reporting(form):
            file, (slug, preset) = form.cleaned_data["file"], form.destination()
            target = find_target(slug, game.slug, preset, file.name)
            if preset and not target.is_new:
                raise Conflict(f"slug is taken: choose the board '{slug}' above, or another name")
            pieces = iter(lambda: file.read(drafts.PIECE_BYTES), b"")
            draft = drafts.receive(target, Choices(preset=preset), pieces, request.seat.actor())
            return HttpResponseRedirect(_url(game, draft))
    found = Import.objects.filter(game_id=game.id).defer("report", "refusals").order_by("-id")
    if before := number_in(request, "before"):
        found = found.filter(id__lt=before)
    shown = list(found[: PAGE + 1])
    older = shown[PAGE - 1].id if len(shown) > PAGE else None
    return render(request, "console/imports/list.html", {"form": form, "imports": shown[:PAGE], "older": older})


@game_view(Role.ADMIN)
def show(request: Request, game: GameSpec, id: int) -> HttpResponse:
    current = _find(game, id)
    working = current.state in (Import.State.CHECKING, Import.State.RUNNING, Import.State.UNDOING)
    if request.htmx and not working:
        return HttpResponseClientRefresh()
    if current.state == Import.State.READY:
        return _preview(request, game, current)
    board = game.boards.get(current.board_id or 0)
    return page(request, "imports/status", current=current, working=working, board=board)


@game_view(Role.ADMIN)
@require_POST
def discard(request: Request, game: GameSpec, id: int) -> HttpResponse:
    if _find(game, id).state not in Import.DRAFT:
        raise Conflict("this file has been imported; undo the import instead")
    drafts.discard(id)
    return done(request, "The upload is discarded.", reverse("console:imports", args=[game.slug]))


@game_view(Role.ADMIN)
def undo(request: Request, game: GameSpec, id: int) -> HttpResponse:
    current = _find(game, id)
    if (board := game.boards.get(current.board_id or 0)) is None:
        raise NotFound("this import has no board")
    effects = [f"Its {counted(current.written, 'result')} on {board.rules.title} will be voided."]
    effects.append("Players keep the names and countries that it gave them.")
    if current.replaces:
        effects.append(f"The file that it corrected, {current.replaces.file_name}, will count again.")
    form = OptionalReason(posted(request))
    if final := final_periods(board.id, {*current.periods}):
        effects.append(f"The final standings of {listed(final)} keep its results unless they are reopened.")
        form.fields["reopen"] = forms.BooleanField(label="Reopen final periods", required=False)
    return confirm(
        request,
        question=f"Undo the import of {current.file_name}?",
        effects=effects,
        button="Undo import",
        act=lambda actor: imports.undo(board, id, actor, form.cleaned_data.get("reopen", False)),
        message="The undo has started.",
        back=_url(game, current),
        form=form,
    )


@board_view(Role.ADMIN)
def download(request: Request, board: BoardSpec) -> StreamingHttpResponse:
    query = read_query(DownloadQuery, request.GET)
    if query.history:
        return background.wait(downloads.respond(exports.results(board, query.live), query.format, True))
    view = background.wait(views.open_view(request.seat.viewer, board, query.period, query.segment, query.live))
    return background.wait(downloads.respond(exports.standings(view), query.format, True))


def _preview(request: Request, game: GameSpec, draft: Import) -> HttpResponse:
    choices, report = drafts.choices_of(draft), drafts.report_of(draft)
    target = find_target(draft.board_slug, game.slug, choices.preset, draft.file_name)
    form = ChoicesForm(posted(request), choices, report, target.board)
    stops = report.stops
    if form.is_valid():
        if "import" in request.POST and not form.has_changed():
            try:
                drafts.confirm(draft.id, request.POST["import"], request.seat.actor())
                return HttpResponseRedirect(_url(game, draft))
            except Refusal as refusal:
                stops = [str(refusal)]
        else:
            if "import" in request.POST:
                messages.warning(
                    request, "Your choices changed, so the file is checked again. Nothing is imported yet."
                )
            drafts.check_again(draft.id, form.chosen())
            return HttpResponseRedirect(_url(game, draft))
    columns, destination, rare = form.groups()
    context = {"draft": draft, "report": report, "target": target, "form": form, "summary": summary(report)}
    context |= {"columns": columns, "destination": destination, "rare": rare}
    context["rare_matter"] = not report.readings or any(field.value() for field in rare)
    context["stops"], context["notices"] = [*map(spoken, stops)], [*map(spoken, report.notices)]
    context["problems"] = [(problem.row, problem.column, spoken(problem.message)) for problem in report.problems]
    return render(request, "console/imports/preview.html", context)


def _find(game: GameSpec, id: int) -> Import:
    if found := Import.objects.filter(game_id=game.id, id=id).select_related("job").first():
        return found
    raise NotFound("there is no such import; an upload that is not confirmed is removed after an hour")


def _url(game: GameSpec, current: Import) -> str:
    return reverse("console:import", args=[game.slug, current.id])
