"""The socket of pages and embeds. A frame is a <template> of table rows, which static/js/live.js puts in place."""

from django.http import QueryDict
from django.http.cookie import parse_cookie
from django.urls import path

from boards.live.consumer import BoardConsumer
from boards.live.feeds import Subject
from boards.live.frames import State
from boards.pages import labels, markup, tables, visits
from boards.standings import tokens


class HtmlForm:
    def snapshot(self, state: State[str]) -> str:
        return _frame(state, 'data-type="snapshot"', markup.body_of(state.view, state.page))

    def diff(self, before: State[str], after: State[str]) -> str | None:
        old, new = markup.rows_of(before.view, before.page), markup.rows_of(after.view, after.page)
        rows = "".join([row for id, row in new.items() if old.get(id) != row])
        removed = " ".join(old.keys() - new.keys())
        # On a busy board the count changes all the time, which alone is not worth a frame to every viewer.
        counted = f"{before.page.total:.3g}" != f"{after.page.total:.3g}"
        if not (rows or removed or counted or tables.edition(before.view) != tables.edition(after.view)):
            return None
        return _frame(after, f'data-type="diff" data-base="{before.version}" data-removed="{removed}"', rows)


def _frame(state: State[str], attributes: str, rows: str) -> str:
    return (
        f'<template {attributes} data-version="{state.version}" data-edition="{tables.edition(state.view)}" '
        f'data-total="{labels.players(state.page.total)}"{tables.STALE if state.page.stale else ""}>{rows}</template>'
    )


class PageConsumer(BoardConsumer):
    form = HtmlForm()

    def subject(self) -> Subject:
        return super().subject()._replace(live=False)

    def credential(self) -> str | None:
        game = QueryDict(self.scope["query_string"]).get("game")
        token = parse_cookie(self.header(b"cookie") or "").get(visits.cookie_name(visits.SESSION, game), "")
        own = token.startswith(tokens.PREFIX) and visits.is_own_origin(self.header(b"origin"), self.header(b"host"))
        given = super().credential() if self.scope["subprotocols"] else visits.bearer(self.header(b"authorization"))
        return given or (token if own else None)


urlpatterns = [path("ws/pages/<board>/", PageConsumer.as_asgi())]
