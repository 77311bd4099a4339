"""The upload form, and the form that changes how an upload is read."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from django import forms
from django.utils.text import slugify

from boards.console.forms import text_field
from boards.files.choices import Choices
from boards.files.report import Report
from boards.models.imports import Import
from boards.models.specs import BoardSpec, GameSpec
from boards.rules import limits
from boards.rules.presets import PRESETS

NEW = "new:"
# Messages name a choice by its command-line option; these are the same choices here.
LABELS = {
    "player": "Player id",
    "score": "Score",
    "name": "Name",
    "country": "Country",
    "at": "Date",
    "attribute": "Segment",
    "where": "Only rows where",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "decimal": "Decimal mark",
    "date-order": "Date order",
    "period": "Period",
    "date": "Date of all results",
    "reopen": "Reopen final periods",
    "id-prefix": "Id prefix",
    "same-people": "Same people",
    "skip-bad-rows": "Skip bad rows",
    "replace": "Corrects",
}
OPTION = re.compile(rf"(?<!\S)--({'|'.join(sorted(LABELS, key=len, reverse=True))})\b")
ENCODINGS = [("utf-8", "UTF-8"), ("utf-16", "UTF-16"), ("cp1252", "Western (1252)"), ("cp1250", "Central (1250)")]
ENCODINGS += [("cp1251", "Cyrillic (1251)"), ("cp1253", "Greek (1253)"), ("cp1254", "Turkish (1254)")]
ENCODINGS += [("mac-roman", "Mac Roman"), ("cp932", "Japanese"), ("gb18030", "Chinese"), ("cp949", "Korean")]


def spoken(message: str) -> str:
    return OPTION.sub(lambda option: f"“{LABELS[option[1]]}”", message)


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="CSV, TSV, XLSX, JSON or JSON Lines.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.json,.jsonl,.ndjson"}),
    )
    board = forms.ChoiceField()
    slug = text_field("Short name of a new board", 64, "Used in its address. Empty takes the file's name.")

    def __init__(self, game: GameSpec, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        groups = {
            "Boards": {board.slug: board.rules.title for board in game.boards.values()},
            "New board": {NEW + name: f"New: {preset.title}" for name, preset in PRESETS.items()},
        }
        self.fields["board"] = forms.ChoiceField(choices={name: some for name, some in groups.items() if some})

    def destination(self) -> tuple[str, str]:
        """The board's slug, and the preset if it is to be made."""
        board, slug, file = (self.cleaned_data[name] for name in ("board", "slug", "file"))
        if not board.startswith(NEW):
            return board, ""
        return slug or slugify(PurePath(file.name).stem)[:64], board.removeprefix(NEW)


class ChoicesForm(forms.Form):
    def __init__(self, data: Any, choices: Choices, report: Report, board: BoardSpec) -> None:
        super().__init__(data)
        self.shown = shown = report.choices or choices
        self.headings = {f"#{n}": heading for n, heading in enumerate(report.headings, 1)}
        self.mapped = report.choices is not None
        if self.mapped:
            self._add_columns(shown, board)
        earlier = Import.objects.filter(board_id=board.id, state=Import.State.DONE).order_by("-id")[:50]
        self._select("period", "period", "By date", _periods(board), shown.period)
        self._select(
            "replace", "replace", "Nothing", [(str(i.id), f"{i.id}: {i.file_name}") for i in earlier], shown.replace
        )
        self._text("id_prefix", "id-prefix", shown.id_prefix, "Such as may- to keep May's bibs apart.")
        for name in ("same_people", "skip_bad_rows", "reopen"):
            label = LABELS[name.replace("_", "-")]
            self.fields[name] = forms.BooleanField(label=label, required=False, initial=getattr(shown, name))
        self._select("sheet", "sheet", "Automatic", [(name, name) for name in report.sheets], shown.sheet)
        self._select("encoding", "encoding", "Automatic", [] if report.sheets else ENCODINGS, shown.encoding)
        marks = [("point", "Point: 1,234.5"), ("comma", "Comma: 1.234,5")]
        self._select("decimal", "decimal", "Automatic", marks, shown.decimal)
        orders = [("dmy", "Day first (dmy)"), ("mdy", "Month first (mdy)")]
        self._select("date_order", "date-order", "Automatic", orders, shown.date_order)
        self._text("date", "date", shown.date, "For a file without dates, such as 2026-03-14.")
        if self.mapped:
            column, value = next(iter(shown.where.items()), ("", ""))
            self._select("where", "where", "All rows", self.headings.items(), column)
            self.fields["equals"] = text_field("Has the value", 200)
            self.fields["equals"].initial = value

    def groups(self) -> list[list[forms.BoundField]]:
        """The columns, where the rows go, and the choices that few files need."""
        names = list(self.fields)
        second = names.index("period" if "period" in names else "id_prefix")
        third = names.index("reopen") + 1
        return [[self[name] for name in some] for some in (names[:second], names[second:third], names[third:])]

    def chosen(self) -> Choices:
        given = self.cleaned_data
        plain = ("sheet", "encoding", "period", "date", "id_prefix", "same_people", "skip_bad_rows", "reopen")
        choices = Choices(**{name: given[name] for name in plain if name in given}, preset=self.shown.preset)
        choices.decimal, choices.date_order = given["decimal"] or None, given["date_order"] or None
        choices.replace = int(given["replace"]) if given.get("replace") else None
        # Another sheet has other columns, so they are guessed afresh.
        if self.mapped and choices.sheet == self.shown.sheet:
            choices.player, choices.country, choices.at = given["player"], given["country"], given["at"]
            choices.names, choices.scores = self._several("name"), self._several("score")
            known = {column: name for name, column in (self.shown.attributes or {}).items()}
            choices.attributes = {
                known.get(column) or _attribute_name(self.headings[column], column): column
                for column in self._several("attribute")
            }
            choices.where = {given["where"]: given["equals"]} if given["where"] else {}
        return choices

    def _add_columns(self, shown: Choices, board: BoardSpec) -> None:
        columns = self.headings.items()

        def add(option: str, labels: list[str], values: Iterable[str] | None) -> None:
            chosen = list(values or ())
            for n, label in enumerate(labels):
                self._select(f"{option}_{n}", option, "None", columns, chosen[n] if n < len(chosen) else "")
                self.fields[f"{option}_{n}"].label = label

        self._select("player", "player", "The name", columns, shown.player)
        add("name", ["Name", "Rest of the name"], shown.names)
        scores = [column.name for column in board.rules.columns]
        if not board.id:
            # A new board can take more tiebreakers than its preset has.
            scores += ["Tiebreaker"] * (min(limits.COLUMNS, max(3, len(shown.scores or ()) + 1)) - len(scores))
        add("score", ["Score", *(f"Then by ({name})" if board.id else "Then by" for name in scores[1:])], shown.scores)
        self._select("country", "country", "None", columns, shown.country)
        self._select("at", "at", "None", columns, shown.at)
        attributes = [*(shown.attributes or {}).values()]
        add("attribute", ["Segment"] * min(limits.SEGMENTS, len(attributes) + 1), attributes)

    def _select(self, name: str, option: str, blank: str, choices: Iterable[tuple[str, str]], initial: object) -> None:
        if choices := list(choices):
            field = forms.ChoiceField(choices=[("", blank), *choices], required=False, initial=str(initial or ""))
            field.label, self.fields[name] = LABELS[option], field

    def _text(self, name: str, option: str, initial: str, help_text: str) -> None:
        self.fields[name] = text_field(LABELS[option], 64, help_text)
        self.fields[name].initial = initial

    def _several(self, option: str) -> list[str]:
        return [value for name, value in self.cleaned_data.items() if name.startswith(f"{option}_") and value]


def _periods(board: BoardSpec) -> list[tuple[str, str]]:
    named = {period.key: period.title or period.key for period in [*board.contests, *reversed(board.periods.values())]}
    named |= {name: name for name, schedule in board.schedules.items() if not schedule.repeats}
    return [(key, f"Only {title}") for key, title in named.items()]


def _attribute_name(heading: str, column: str) -> str:
    return slugify(heading).replace("-", "_").lstrip("0123456789_")[:32] or f"column_{column[1:]}"
