"""A board's rules as a form."""

from typing import Any

from django import forms
from django.forms import BoundField
from msgspec import structs

from boards.console.forms import lines, lines_field, record, slug_field, text_field
from boards.rules import limits
from boards.rules.board import BoardFields, ColumnFields, Rules, describe, time_zones
from boards.rules.sentence import KEPT, TIED

FIXED = {"all-time": "All-time", "daily": "Daily", "weekly": "Weekly, from Monday", "monthly": "Monthly"}
OTHER = "other"
VISIBILITIES = {
    "public": "Public: listed on the site",
    "unlisted": "Unlisted: anyone with the link",
    "private": "Private: only with a key or a player link",
}
KINDS = {"integer": "Integer", "decimal": "Decimal", "duration": "Time"}
ORDERS = {"desc": "Highest", "asc": "Lowest"}
COLUMN_PARTS = ("name", "kind", "order", "places", "min", "max")
VALUE_LENGTH = 40
AS_TYPED = ("title", "keep", "ties", "timezone", "visibility", "shards", "grace_seconds", "public_metadata")


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(time_zones())]


class BoardForm(forms.Form):
    title = text_field("Title", limits.TITLE, required=True)
    board = slug_field("The board's page will be /b/short-name/.")
    visibility = forms.ChoiceField(label="Who can see it", choices=VISIBILITIES)
    keep = forms.ChoiceField(label="What counts", choices=KEPT)
    ties = forms.ChoiceField(choices=TIED)
    timezone = forms.ChoiceField(label="Time zone", choices=_zones, help_text="Days, weeks and contests follow it.")
    repeats = forms.MultipleChoiceField(
        label="Schedules",
        choices=FIXED,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With no schedule, results count only in the contests that you add.",
    )
    schedules = lines_field(
        "Other schedules",
        "One to a line: a rolling window such as “last-7-days”, or a name and a cron rule such as "
        "“league: 30 20 * * 3” for Wednesdays at 20:30.",
    )
    first = forms.ChoiceField(
        label="Visitors see first",
        choices=FIXED | {OTHER: "The first of the other schedules"},
        help_text="A running contest comes before any schedule.",
    )
    segments = text_field(
        "Segments", 200, "Player attributes that get tables of their own, such as “country, platform”."
    )
    grace_seconds = forms.IntegerField(
        label="Grace time in seconds", min_value=0, help_text="How long an ended period still takes late results."
    )
    shards = forms.IntegerField(
        min_value=1, max_value=limits.SHARDS, help_text="More than 1 helps only a huge board on a Redis Cluster."
    )
    embed_origins = lines_field("Sites that may embed it", "One to a line, such as “https://example.com”.")
    public_metadata = forms.BooleanField(label="Show the metadata of results on player pages", required=False)

    def __init__(self, data: Any, rules: Rules, new: bool, has_results: bool = False) -> None:
        super().__init__(data, initial=_initial(rules))
        self.rules, self.has_results = rules, has_results
        self.column_count = len(rules.columns) if has_results else limits.COLUMNS
        for n in range(self.column_count):
            self.fields |= {f"columns[{n}].{part}": field for part, field in _column_fields(n, has_results).items()}
        for name in ("keep", "ties", "timezone"):
            self.fields[name].disabled = has_results
        if not new:
            del self.fields["board"]

    def columns(self) -> list[tuple[bool, list[BoundField]]]:
        """Each column's fields, and whether it is in use."""
        groups = [[self[f"columns[{n}].{part}"] for part in COLUMN_PARTS] for n in range(self.column_count)]
        return [(n == 0 or bool(group[0].value()), group) for n, group in enumerate(groups)]

    def change(self, ignoring: tuple[str, ...] = ()) -> BoardFields:
        given = self.cleaned_data
        columns = [{part: given[f"columns[{n}].{part}"] for part in COLUMN_PARTS} for n in range(self.column_count)]
        values = {name: given[name] for name in AS_TYPED if name not in ignoring} | {
            "columns": [c | {"min": c["min"] or None, "max": c["max"] or None} for c in columns if c["name"]],
            "schedules": self._schedules(),
            "segments": given["segments"].replace(",", " ").split(),
            "embed_origins": lines(given["embed_origins"]),
        }
        return record(BoardFields, values)

    def _schedules(self) -> list[str]:
        given, before = self.cleaned_data, self.rules.schedules
        others = lines(given["schedules"])
        first = others[:1] if given["first"] == OTHER else [given["first"]]
        # Those that stay keep their order, so that saving the form as it was shown changes nothing.
        return sorted(
            [*given["repeats"], *others],
            key=lambda one: (one not in first, before.index(one) if one in before else len(before)),
        )


def _column_fields(n: int, fixed: bool) -> dict[str, forms.Field]:
    return {
        "name": text_field("Name", 40, required=n == 0 or fixed),
        "kind": forms.ChoiceField(label="Kind", choices=KINDS, disabled=fixed),
        "order": forms.ChoiceField(label="Best is", choices=ORDERS, disabled=fixed),
        "places": forms.IntegerField(label="Decimals", min_value=0, max_value=limits.PLACES, disabled=fixed),
        "min": text_field("Minimum", VALUE_LENGTH),
        "max": text_field("Maximum", VALUE_LENGTH),
    }


def _initial(rules: Rules) -> dict[str, Any]:
    first = rules.schedules[0] if rules.schedules else "all-time"
    initial = structs.asdict(rules) | {
        "repeats": [one for one in rules.schedules if one in FIXED],
        "schedules": "\n".join(one for one in rules.schedules if one not in FIXED),
        "first": first if first in FIXED else OTHER,
        "segments": ", ".join(rules.segments),
        "embed_origins": "\n".join(rules.embed_origins),
    }
    columns = [*(describe(rules).columns or ()), *[ColumnFields("", "desc")] * limits.COLUMNS]
    for n, column in enumerate(columns[: limits.COLUMNS]):
        initial |= {f"columns[{n}].{part}": value for part, value in structs.asdict(column).items()}
    return initial
