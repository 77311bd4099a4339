"""Webhooks and their delivery logs."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from boards.console.access import Request, game_view
from boards.console.confirming import confirm
from boards.console.forms import number_in, posted, reporting
from boards.console.responses import done, page
from boards.console.webhook_forms import WebhookForm
from boards.events import webhooks
from boards.models.consumers import Delivery, Webhook
from boards.models.members import Role
from boards.models.specs import GameSpec

LOG_ROWS = 50


@game_view(Role.ADMIN)
def listing(request: Request, game: GameSpec) -> HttpResponse:
    found = Webhook.objects.filter(game_id=game.id).order_by("id")
    return page(request, "webhooks/list", rows=[(hook, game.boards.get(hook.board_id or 0)) for hook in found])


@game_view(Role.ADMIN)
def new(request: Request, game: GameSpec, format: Webhook.Format) -> HttpResponse:
    form = WebhookForm(posted(request), game, format)
    if form.is_valid():
        with reporting(form):
            webhook = webhooks.create(game.id, request.seat.actor(), format=format, **form.cleaned_data)
            return done(request, "The webhook is added. It gets the events from now on.", _address(game, webhook))
    return page(request, "webhooks/new", form=form, discord=format == Webhook.Format.DISCORD)


@game_view(Role.ADMIN)
def detail(request: Request, game: GameSpec, id: int) -> HttpResponse:
    webhook, before, only_failed = webhooks.find(game.id, id), number_in(request, "before"), "failed" in request.GET
    found = webhook.deliveries.filter(state=Delivery.State.FAILED) if only_failed else webhook.deliveries.all()
    log = list((found.filter(id__lt=before) if before else found).order_by("-id")[: LOG_ROWS + 1])
    return page(
        request,
        "webhooks/detail",
        webhook=webhook,
        board=game.boards.get(webhook.board_id or 0),
        log=log[:LOG_ROWS],
        older=log[LOG_ROWS - 1].id if len(log) > LOG_ROWS else None,
        only_failed=only_failed,
        busy=not webhook.paused and any(delivery.state == Delivery.State.PENDING for delivery in log),
    )


@game_view(Role.ADMIN)
@require_POST
def test(request: Request, game: GameSpec, id: int) -> HttpResponse:
    webhook = webhooks.find(game.id, id)
    webhooks.send_test(webhook)
    return done(request, "A test is queued. The log below shows the answer.", _address(game, webhook))


@game_view(Role.ADMIN)
@require_POST
def resend(request: Request, game: GameSpec, id: int, delivery: int | None = None) -> HttpResponse:
    webhook = webhooks.find(game.id, id)
    count = webhooks.resend(webhook, delivery)
    message = f"{count:,} {'delivery is' if count == 1 else 'deliveries are'} queued again."
    return done(request, message, _address(game, webhook))


@game_view(Role.ADMIN)
@require_POST
def pause(request: Request, game: GameSpec, id: int) -> HttpResponse:
    webhook = webhooks.find(game.id, id)
    webhooks.pause(webhook, request.seat.actor())
    return done(request, "The webhook is paused.", _address(game, webhook))


@game_view(Role.ADMIN)
@require_POST
def resume(request: Request, game: GameSpec, id: int) -> HttpResponse:
    webhook = webhooks.find(game.id, id)
    webhooks.resume(webhook, request.seat.actor())
    return done(request, "The webhook goes on from where it stopped.", _address(game, webhook))


@game_view(Role.ADMIN)
def delete(request: Request, game: GameSpec, id: int) -> HttpResponse:
    webhook = webhooks.find(game.id, id)
    return confirm(
        request,
        question=f"Delete the webhook to {webhook}?",
        effects=[
            "Nothing more is sent to it, not even what is queued.",
            "Its secret and its delivery log are deleted.",
        ],
        button="Delete webhook",
        act=lambda actor: webhooks.delete(webhook, actor),
        message="The webhook is deleted.",
        back=_address(game, webhook),
        then=reverse("console:webhooks", args=[game.slug]),
    )


def _address(game: GameSpec, webhook: Webhook) -> str:
    return reverse("console:webhook", args=[game.slug, webhook.id])
