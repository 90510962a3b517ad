"""Remembers what wheels have said. Losing it only costs time."""

import hashlib
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from builder.host.folders import cache_folder
from builder.support.files import write_text

SOURCE = Path(__file__).parents[1]
# The packages whose code and tables decide what is read from a wheel.
READERS = ("lock", "needs", "probes", "project", "support")

Value = TypeVar("Value", bound=BaseModel)


def folder() -> Path:
    return cache_folder() / "wheels"


def cached(key: str, model: type[Value], compute: Callable[[], Value], seconds: float = math.inf) -> Value:
    """Return the value stored under the key if it is younger than `seconds`. Otherwise compute and store it."""
    # Another version of builder may read more from the same wheel.
    whole_key = f"{_readers_digest(SOURCE)} {model.__name__} {key}"
    path = folder() / f"{hashlib.sha256(whole_key.encode()).hexdigest()}.json"
    with suppress(OSError, ValueError):
        age = time.time() - path.stat().st_mtime
        if age < seconds:
            return model.model_validate_json(path.read_bytes())
    value = compute()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, value.model_dump_json())
    return value


@cache
def _readers_digest(source: Path) -> str:
    digest = hashlib.sha256()
    for package in READERS:
        for path in sorted((source / package).rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                digest.update(path.read_bytes())
    return digest.hexdigest()
