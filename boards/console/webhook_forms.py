from typing import Any

from django import forms

from boards.console.forms import text_field
from boards.events.telling import FINAL, TYPES
from boards.models.consumers import Webhook
from boards.models.specs import GameSpec
from boards.rules import limits

HELP = {
    Webhook.Format.STANDARD: ("Each event is posted here as JSON.", "All boards"),
    Webhook.Format.DISCORD: ("In Discord: channel settings, Integrations, Webhooks, Copy URL.", "All public boards"),
}


class WebhookForm(forms.Form):
    def __init__(self, data: Any, game: GameSpec, format: Webhook.Format) -> None:
        super().__init__(data)
        about_url, everything = HELP[format]
        boards = {"": everything} | {str(board.id): board.rules.title for board in game.boards.values()}
        self.fields["url"] = text_field(
            "Address", limits.URL, about_url, required=True, inputmode="url", autofocus=True
        )
        self.fields["board_id"] = forms.TypedChoiceField(
            label="Board", choices=boards, coerce=int, empty_value=None, required=False
        )
        if format == Webhook.Format.STANDARD:
            self.fields["types"] = forms.MultipleChoiceField(
                label="Send an event when",
                choices=TYPES,
                initial=[FINAL],
                widget=forms.CheckboxSelectMultiple,
                error_messages={"required": "Choose at least one."},
            )
