"""Times typed in the board's zone, where a change of the clocks can skip one or repeat it."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils import timezone

from boards.rules import limits

TYPED = "%Y-%m-%dT%H:%M"


class LocalTimeField(forms.DateTimeField):
    """Belongs in a LocalTimesForm, which settles a time that happens twice."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.DateTimeInput({"type": "datetime-local"}, TYPED), **options)

    def to_python(self, value: Any) -> datetime | None:
        if not value or isinstance(value, datetime):
            return value or None
        try:
            wall = datetime.fromisoformat(value).replace(tzinfo=timezone.get_current_timezone())
        except ValueError:
            raise forms.ValidationError("Enter a date and a time, such as 2027-03-14 18:30.") from None
        if not limits.EARLIEST.year < wall.year < limits.LATEST.year:
            raise forms.ValidationError(f"Enter a year between {limits.EARLIEST.year} and {limits.LATEST.year}.")
        if wall.astimezone(UTC).astimezone(wall.tzinfo) != wall:
            raise forms.ValidationError(
                f"{wall:%H:%M} does not exist on that day in {wall.tzinfo}, because the clocks go forward. "
                "Choose an earlier or a later time."
            )
        return wall


class LocalTimesForm(forms.Form):
    """Cleans each time to UTC. One left as it was shown keeps its stored value, seconds included."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._times = [name for name, field in self.fields.items() if isinstance(field, LocalTimeField)]
        order = []
        for name, field in list(self.fields.items()):
            order.append(name)
            if name in self._times and not self._untouched(name):
                with suppress(forms.ValidationError):
                    wall = field.to_python(self.data.get(name))
                    if wall and wall.utcoffset() != wall.replace(fold=1).utcoffset():
                        self.fields[f"{name}_fold"] = _which(wall)
                        order.append(f"{name}_fold")
        self.order_fields(order)

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        for name in self._times:
            fold = cleaned.pop(f"{name}_fold", 0)
            if cleaned.get(name):
                chosen = self.initial[name] if self._untouched(name) else cleaned[name].replace(fold=fold)
                cleaned[name] = chosen.astimezone(UTC)
        return cleaned

    def _untouched(self, name: str) -> bool:
        if not (stored := self.initial.get(name)):
            return False
        return self.fields[name].disabled or self.data.get(name) == timezone.localtime(stored).strftime(TYPED)


def _which(wall: datetime) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=f"Which {wall:%H:%M}?",
        choices=[
            (fold, f"The {which} ({wall.replace(fold=fold):%Z, UTC%:z})")
            for fold, which in enumerate(("first", "second"))
        ],
        coerce=int,
        widget=forms.RadioSelect,
        error_messages={
            "required": f"{wall:%H:%M} happens twice on that day in {wall.tzinfo}, because the clocks go back."
        },
    )
