"""Reads a lock as plain JSON, since loading the models would take longer than all the rest of `builder list`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from builder.catalog.choices import FLAVORS
from builder.catalog.names import lock_path
from builder.support.errors import BadInput
from builder.support.files import read_text
from builder.support.versions import series

# Too short to nest deeply enough to trouble libyaml.
LONGEST_SPEC = 2000


def glance(name: str, spec: Path) -> dict[str, Any] | None:
    """The summary, if the spec says word for word what its lock does. All else is left to the models."""
    with suppress(BadInput, yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        text, lock = read_text(spec), json.loads(read_text(lock_path(spec)))
        if len(text) <= LONGEST_SPEC and lock["format"] == 1 and "requirements" not in lock["spec"]:
            written = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            if {"format": "1"} | written == {"format": "1"} | lock["spec"]:
                return summary(name, lock)
    return None


def summary(name: str, lock: dict[str, Any]) -> dict[str, Any]:
    stack = lock["stack"]
    tensorrt = {flavor: (stack[flavor].get("tensorrt") or {}).get("version") for flavor in FLAVORS}
    return {
        "name": name,
        "frameworks": dict(lock["spec"]["frameworks"]),
        "python": series(lock["python"]["version"]),
        "cuda": stack["cuda"],
        "cudnn": stack["cudnn"],
        "tensorrt": tensorrt["nvidia"],
        "tensorrt_by_flavor": tensorrt,
        "driver": stack["driver"],
        "fit": None,
    }
