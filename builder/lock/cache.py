"""Remembers what wheels have said. Losing it only costs time."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import platformdirs
from pydantic import BaseModel

from builder.support.files import write_text

Value = TypeVar("Value", bound=BaseModel)


def folder() -> Path:
    return platformdirs.user_cache_path("builder", appauthor=False) / "wheels"


def cached(key: str, model: type[Value], compute: Callable[[], Value], seconds: float = float("inf")) -> Value:
    name = hashlib.sha256(f"{_reader_digest()} {model.__name__} {key}".encode()).hexdigest()
    path = folder() / f"{name}.json"
    with suppress(OSError, ValueError):
        if time.time() - path.stat().st_mtime < seconds:
            return model.model_validate_json(path.read_bytes())
    value = compute()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, value.model_dump_json())
    return value


@cache
def _reader_digest() -> str:
    """Another version of builder may read more from the same wheel."""
    package = Path(__file__).parent.parent
    files = [
        *package.glob("needs/**/*.[py][ya]*"),
        package / "probes/binary.py",
        *(package / "lock" / name for name in ("release.py", "wheel_file.py")),
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()
