"""Finds specs by catalog name, glob or path, without reading them."""

import difflib
import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from builder.catalog.paths import path_to_read
from builder.support.errors import BadInput
from builder.support.locations import IMAGES, IS_INSTALLED

SPEC_FILE = "image.yaml"


def has_own_folder(spec: Path) -> bool:
    return spec.stem.lower() == "image"


def name_of(spec: Path) -> str:
    """The folder's name for an image.yaml, else the file's, made fit for a tag."""
    name = os.path.basename(os.path.abspath(spec.parent)) if has_own_folder(spec) else spec.stem
    return re.sub(r"[^a-z0-9_.]+", "-", name.lower()).strip(".-")[:100] or "image"


def lock_path(spec: Path) -> Path:
    return path_to_read(spec.with_suffix(".lock.json"))


def own_folder() -> Path:
    """Where `builder add` writes: the catalog anywhere in builder's checkout, else images/ in this folder."""
    in_checkout = not IS_INSTALLED and Path.cwd().resolve().is_relative_to(IMAGES.resolve().parent)
    return IMAGES if in_checkout else Path(IMAGES.name)


def specs_in(*folders: Path) -> dict[str, Path]:
    """By name, in natural order. One in a later folder hides one of the same name in an earlier."""
    found = {name_of(spec): spec for folder in dict.fromkeys(folders) for spec in folder.glob(f"*/{SPEC_FILE}")}
    return {name: found[name] for name in sorted(found, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(6), name))}


def catalog_specs() -> dict[str, Path]:
    return specs_in(IMAGES, own_folder())


def matching(pattern: str) -> list[Path]:
    """The specs that a catalog name, a glob or a path stands for. There may be none."""
    if found := [spec for name, spec in catalog_specs().items() if fnmatchcase(name, pattern.lower())]:
        return found
    path = Path(pattern)
    if pattern and os.path.isfile(path / SPEC_FILE):
        return [path / SPEC_FILE]
    return [path] if os.path.isfile(path) else []


def unknown(name: str) -> BadInput:
    if os.path.isdir(name):
        return BadInput(f"the folder {name} has no {SPEC_FILE}", "Name a spec, or an image from `builder list`.")
    if name.lower().endswith((".yaml", ".yml")):
        return BadInput(f"there is no file {name}", "Check the path, or name an image from `builder list`.")
    return BadInput(f"the catalog has no image named {name!r}", nearest(name))


def nearest(name: str) -> str:
    near = difflib.get_close_matches(name.lower()[:100], catalog_specs(), n=3, cutoff=0.3)
    return (f"Nearest: {', '.join(near)}. " if near else "") + "`builder list` shows the catalog."
