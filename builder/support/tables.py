"""Reads the YAML tables that lie beside the code that uses them. Every value is text."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def table_beside(module_file: str, name: str | None = None) -> dict[str, Any]:
    """Return the table NAME.yaml in the module's folder. By default it is named like the module."""
    module = Path(module_file)
    path = module.with_name(f"{name or module.stem}.yaml")
    return dict(yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader))
