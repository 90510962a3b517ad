"""The JSON Schema of a spec, for editors: python -m builder.catalog.schema >docs/image.schema.json"""

import json
from typing import Any

from builder.catalog.spec import Spec
from builder.needs.frameworks import FRAMEWORKS

# builder reads every value as text, but an editor takes 3.9 for a number and true for a boolean.
# A list of one may be written as that one.
WRITTEN_TYPES = {"string": ["string", "number", "boolean"], "array": ["array", "string"]}


def schema() -> dict[str, Any]:
    generated = Spec.model_json_schema()
    properties = {name: _as_written(each) for name, each in generated["properties"].items()}
    properties["frameworks"]["propertyNames"] = {"enum": list(FRAMEWORKS)}
    properties["format"] = {"enum": [1, "1"], "description": properties["format"]["description"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "builder's image.yaml",
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        "oneOf": [{"required": ["frameworks"]}, {"required": ["extends"]}],
    }


def _as_written(part: Any) -> Any:
    """Return a part of pydantic's schema with the types that a person may write, and without titles and defaults."""
    if isinstance(part, list):
        return [_as_written(each) for each in part]
    if not isinstance(part, dict):
        return part
    written = {key: _as_written(value) for key, value in part.items() if key not in ("title", "default")}
    if "type" in part:
        written["type"] = WRITTEN_TYPES.get(part["type"], part["type"])
    return written


if __name__ == "__main__":
    print(json.dumps(schema(), indent=2))
