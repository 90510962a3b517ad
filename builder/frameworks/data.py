"""Reads the YAML file beside a module: what a wheel's files do not state."""

from functools import cache
from pathlib import Path

import yaml


@cache
def table_beside(module_file: str) -> dict[str, dict[str, str]]:
    return dict(yaml.load(Path(module_file).with_suffix(".yaml").read_text(encoding="utf-8"), yaml.BaseLoader))
