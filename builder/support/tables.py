"""Reads the YAML tables that lie beside the code that uses them. Every value is text."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def table_beside(module_file: str, name: str | None = None) -> dict[str, Any]:
    path = Path(module_file).with_name(f"{name or Path(module_file).stem}.yaml")
    return dict(yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader))
