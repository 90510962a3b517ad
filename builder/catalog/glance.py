"""Reads a lock as plain JSON, since loading the models would take longer than all the rest of `builder list`."""

import json
from pathlib import Path
from typing import Any

import yaml

from builder.catalog.choices import FLAVORS
from builder.catalog.names import lock_path
from builder.support.errors import BadInput
from builder.support.files import read_bytes
from builder.support.versions import series

# Too short to nest deeply enough to trouble libyaml.
LONGEST_SPEC = 2000
# What a spec or a lock of any other shape can raise here. The models then say what is wrong with it.
UNEXPECTED = (BadInput, yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
FASTEST_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def glance(name: str, spec: Path) -> dict[str, Any] | None:
    """Return the summary if the spec says word for word what its lock does. All else is left to the models."""
    try:
        lock = json.loads(read_bytes(lock_path(spec)))
        return summary(name, lock) if _is_lock_of(read_bytes(spec), lock) else None
    except UNEXPECTED:
        return None


def _is_lock_of(spec: bytes, lock: dict[str, Any]) -> bool:
    if len(spec) > LONGEST_SPEC or lock["format"] != 1:
        return False
    if "requirements" in lock["spec"]:
        # That file may have changed.
        return False
    defaults = {"format": "1"}
    written: dict[str, Any] = defaults | yaml.load(spec, FASTEST_LOADER)
    locked: dict[str, Any] = defaults | lock["spec"]
    return written == locked


def summary(name: str, lock: dict[str, Any]) -> dict[str, Any]:
    """Return the image's entry in `builder list --json`."""
    stack = lock["stack"]
    tensorrt_by_flavor = {}
    for flavor in FLAVORS:
        tensorrt = stack[flavor].get("tensorrt")
        tensorrt_by_flavor[flavor] = tensorrt["version"] if tensorrt else None
    return {
        "name": name,
        "frameworks": dict(lock["spec"]["frameworks"]),
        "python": series(lock["python"]["version"]),
        "cuda": stack["cuda"],
        "cudnn": stack["cudnn"],
        "tensorrt": tensorrt_by_flavor["nvidia"],
        "tensorrt_by_flavor": tensorrt_by_flavor,
        "driver": stack["driver"],
        "fit": None,
    }
