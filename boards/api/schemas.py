"""JSON schemas of the API's records: msgspec's, with the glossary's words added."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, structs

type Json = dict[str, Any]

REF = "#/components/schemas/{name}"


@cache
def glossary() -> Json:
    return tomllib.loads(Path(__file__).with_name("glossary.toml").read_text(encoding="utf-8"))


def ref(record: type) -> Json:
    return {"$ref": REF.format(name=record.__name__)}


def name_in(schema: Json) -> str:
    """The name of the record that a schema refers to, if it does."""
    return str(schema.get("$ref", "")).rpartition("/")[2]


def of_records(records: Iterable[type[Struct]]) -> Json:
    """By name, for these records and all that they hold."""
    describable = [one for record in dict.fromkeys(records) for one in _describable(record)]
    _, found = msgspec.json.schema_components(describable, ref_template=REF)
    for record, schema in found.items():
        if meaning := glossary()["records"].get(record):
            schema["description"] = meaning
        for field, inner in schema["properties"].items():
            explain(inner, field, record)
    return dict(sorted(found.items()))


def explain(schema: Json, field: str, record: str = "") -> Json:
    entries = glossary()["fields"]
    meaning, *example = entries.get(f"{record}.{field}") or entries.get(field) or [""]
    options = schema.get("anyOf", [schema])
    # A description beside the field's type outranks the glossary's entry for any field of that name.
    own = next((option.pop("description") for option in (schema, *options) if "description" in option), None)
    if own or meaning:
        schema["description"] = own or meaning
    if example:
        schema["examples"] = example
    for option in options:
        if "enum" in option:
            option["type"] = "string"
        # msgspec gives the format only where a type demands a time zone, as those of replies need not.
        if option.get("type") == "string" and (field in ("at", "timestamp") or field.endswith("_at")):
            option["format"] = "date-time"
    return schema


def _describable(record: type[Struct]) -> list[type]:
    """msgspec writes a list of `Receipt | Failure` but cannot describe it, so a stand-in spells the choice out."""
    fields = []
    choices: list[type] = []
    for field in structs.fields(record):
        members = get_args(get_args(field.type)[0]) if get_origin(field.type) is list else ()
        kind = field.type
        if members and all(isinstance(member, msgspec.StructMeta) for member in members):
            kind = list[Annotated[Any, Meta(extra_json_schema={"anyOf": [ref(member) for member in members]})]]
            choices += members
        fields.append((field.name, kind))
    return [msgspec.defstruct(record.__name__, fields), *choices] if choices else [record]
