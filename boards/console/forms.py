"""What the console's forms share. A field has the name that the API gives it, so a refusal finds its field."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.text import capfirst

from boards.api.reading import read_json
from boards.rules.errors import Invalid, Refusal

API_NAME = re.compile(r"[a-z_]+(\[\d\])?(\.[a-z_-]+)?")
POSITION = forms.IntegerField(required=False, min_value=0, max_value=2**62)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def record[T](kind: type[T], values: Mapping[str, Any]) -> T:
    """A form's values as one of the ledger's records, checked just as the API checks them."""
    return read_json(kind, msgspec.json.encode(values))


def number_in(request: HttpRequest, name: str) -> int | None:
    """A position that a paging link carries."""
    try:
        number: int | None = POSITION.clean(request.GET.get(name))
    except forms.ValidationError:
        raise Invalid(f"{name} must be a whole number, as in the link to this page") from None
    return number


@contextmanager
def reporting(form: forms.BaseForm) -> Iterator[None]:
    """Turn a refusal into an error of the form, beside the field that it names."""
    try:
        yield
    except Refusal as refusal:
        message, first = str(refusal), API_NAME.match(str(refusal))
        name = first[0] if first and first[0] in form.fields else None
        if name:
            message = f"{form[name].label}{message.removeprefix(name)}"
        message = API_NAME.sub(lambda word: _spoken(form, word[0]), message)
        form.add_error(name, f"{capfirst(message)}.")


def _spoken(form: forms.BaseForm, word: str) -> str:
    return f"“{form[word].label}”" if word in form.fields and not word.isalpha() else word


def text_field(label: str, longest: int, help_text: str = "", required: bool = False, **attrs: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", **attrs})
    return forms.CharField(label=label, max_length=longest, help_text=help_text, required=required, widget=widget)


def lines_field(label: str, help_text: str, rows: int = 2, required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "spellcheck": "false", "autocapitalize": "off"})
    return forms.CharField(label=label, help_text=help_text, required=required, widget=widget)


def lines(value: str) -> list[str]:
    return [line.strip() for line in value.splitlines() if line.strip()]


def slug_field(help_text: str) -> forms.CharField:
    """The page fills it in from the title as that is typed."""
    return text_field("Short name", 64, help_text, required=True, autocapitalize="off", **{"data-slug-of": "id_title"})
