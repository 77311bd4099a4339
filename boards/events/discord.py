"""Events as Discord messages."""

import re
from typing import Any

from django.conf import settings

from boards.events.telling import FINAL, Event
from boards.ledger import leaders
from boards.models.specs import BoardSpec

TYPES = [leaders.CHANGED, FINAL]
# Ten such names, escaped, stay well within the 4,096 characters of an embed's description.
NAME_LENGTH = 64
TITLE_LENGTH = 100
MARKUP = re.compile(r"[\\*_~`|<>\[\]()#@:-]")
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def test_message(game: str) -> dict[str, Any]:
    return _message("Test", f"New leaders and final results of {_plain(game)} will be announced here.")


def announcement(event: Event, board: BoardSpec) -> dict[str, Any]:
    data, period = event.data, board.periods.get(event.data["period"])
    title = f"{board.rules.title[:TITLE_LENGTH]} · {((period and period.title) or data['period'])[:TITLE_LENGTH]}"
    if event.type == leaders.CHANGED:
        lines = [f"**{_plain(data['name'])}** takes the lead with **{_plain(data['display'])}**."]
    else:
        lines = ["**Final results**" if data["revision"] == 1 else "**Corrected final results**"]
        lines += [_line(row) for row in data["top"]]
    reachable = settings.PUBLIC_URL_IS_SET and board.rules.visibility != "private"
    return _message(title, "\n".join(lines), data["page_url"] if reachable else None)


def _line(row: dict[str, Any]) -> str:
    place = MEDALS.get(row["rank"]) or (f"{row['rank']}\\." if row["rank"] else "–")
    return f"{place} {_plain(row['name'])} · {_plain(row['display'])}"


def _message(title: str, description: str, url: str | None = None) -> dict[str, Any]:
    embed = {"title": title, "description": description} | ({"url": url} if url else {})
    return {"embeds": [embed], "allowed_mentions": {"parse": []}}


def _plain(text: str) -> str:
    """Text that Discord shows as it is, and not as a link, a mention or emphasis."""
    return MARKUP.sub(r"\\\g<0>", text[:NAME_LENGTH])
