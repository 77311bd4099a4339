"""Sample requests and replies for the reference page, put together from the examples of their fields."""

import json
import shlex
from typing import Any
from urllib.parse import urlencode

from boards.api.schemas import Json, name_in

INSTANT = "2027-04-02T19:24:08Z"
PLAIN = {"string": "", "integer": 0, "number": 0, "boolean": False, "object": {}}


def value(schema: Json, records: Json) -> Any:
    """An object gets the fields that are required or have an example."""
    if "examples" in schema:
        return schema["examples"][0]
    if name := name_in(schema):
        record = records[name]
        fields = record["properties"].items()
        return {key: value(field, records) for key, field in fields if key in record["required"] or "examples" in field}
    if options := schema.get("anyOf"):
        return None if {"type": "null"} in options else value(options[0], records)
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "array":
        item = value(schema.get("items", {}), records)
        return [item] if item else []
    return INSTANT if schema.get("format") == "date-time" else PLAIN.get(str(schema.get("type")))


def as_json(schema: Json, records: Json) -> str:
    return json.dumps(value(schema, records), indent=2, ensure_ascii=False)


def curl(method: str, path: str, operation: Json, records: Json) -> str:
    given: dict[str, Json] = {"path": {}, "query": {}}
    for parameter in operation["parameters"]:
        if parameter["required"]:
            given[parameter["in"]][parameter["name"]] = value(parameter["schema"], records)
    address = f"$API{path.format(**given['path'])}?{urlencode(given['query'])}".removesuffix("?")
    lines = [f'curl "{address}"' if method == "GET" else f'curl -X {method} "{address}"']
    if {} not in operation["security"]:
        lines.append(f'-H "Authorization: Bearer ${"KEY" if "key" in operation["x-needs"] else "TOKEN"}"')
    if body := operation.get("requestBody"):
        text = as_json(body["content"]["application/json"]["schema"], records)
        lines.append(f"--json {shlex.quote(text.replace('\n', '\n  '))}")
    return " \\\n  ".join(lines)
