"""Finds specs by catalog name, glob or path, without reading them."""

import difflib
import hashlib
import os
import re
import unicodedata
from fnmatch import fnmatchcase
from pathlib import Path

from builder.catalog.paths import path_to_read
from builder.support.errors import BadInput
from builder.support.locations import IMAGES, IS_INSTALLED

SPEC_FILE = "image.yaml"
LONGEST_NAME = 100
UNFIT_FOR_A_TAG = r"[^a-z0-9_.]+"
NOT_LATIN = r"[^\x00-\u024f]"
DIGITS_OF_DIGEST = 8


def has_own_folder(spec: Path) -> bool:
    """Return whether the spec is an image.yaml, and so takes the name of its folder."""
    return spec.stem.lower() == "image"


def name_of(spec: Path) -> str:
    """Return the folder's name for an image.yaml, and else the file's, made fit for a tag."""
    name = os.path.basename(os.path.abspath(spec.parent)) if has_own_folder(spec) else spec.stem
    fit = re.sub(UNFIT_FOR_A_TAG, "-", name.lower()).strip(".-")
    # macOS stores an accent apart from its letter.
    whole = unicodedata.normalize("NFC", name)
    if fit and len(fit) <= LONGEST_NAME and not re.search(NOT_LATIN, whole):
        return fit
    # What tells two such names apart is what a tag cannot hold.
    digest = hashlib.sha256(os.fsencode(whole)).hexdigest()[:DIGITS_OF_DIGEST]
    return f"{fit[: LONGEST_NAME - DIGITS_OF_DIGEST - 1] or 'image'}-{digest}"


def lock_path(spec: Path) -> Path:
    return path_to_read(spec.with_suffix(".lock.json"))


def own_folder() -> Path:
    """Return where `builder add` writes: the catalog anywhere in builder's checkout, else images/ in this folder."""
    in_checkout = not IS_INSTALLED and Path.cwd().resolve().is_relative_to(IMAGES.resolve().parent)
    return IMAGES if in_checkout else Path(IMAGES.name)


def specs_in(*folders: Path) -> dict[str, Path]:
    """Return the specs by name, in natural order. One in a later folder hides one of the same name in an earlier."""
    specs = {}
    for folder in dict.fromkeys(folders):
        for spec in folder.glob(f"*/{SPEC_FILE}"):
            specs[name_of(spec)] = spec
    return {name: specs[name] for name in sorted(specs, key=_with_padded_numbers)}


def _with_padded_numbers(name: str) -> str:
    """Return a text by which tf-2.8 sorts before tf-2.14."""
    return re.sub(r"\d+", lambda number: number[0].zfill(6), name)


def catalog_specs() -> dict[str, Path]:
    return specs_in(IMAGES, own_folder())


def matching(pattern: str) -> list[Path]:
    """Return the specs that a catalog name, a glob or a path stands for. There may be none."""
    in_catalog = [spec for name, spec in catalog_specs().items() if fnmatchcase(name, pattern.lower())]
    if in_catalog:
        return in_catalog
    # Unlike Path.is_file, os.path.isfile raises nothing for a name that is too long.
    path = Path(pattern)
    if pattern and os.path.isfile(path / SPEC_FILE):
        return [path / SPEC_FILE]
    if os.path.isfile(path):
        return [path]
    return []


def is_clearly_a_spec(name: str) -> bool:
    """Return whether the name stands for a spec, and not for some other file that is named like an image."""
    return any(_is_named_like_yaml(spec.name) for spec in matching(name))


def _is_named_like_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def unknown(name: str) -> BadInput:
    """Return the error for a name that matches no spec."""
    if os.path.isdir(name):
        summary = f"the folder {name} has no {SPEC_FILE}"
        fix = "Name a spec, or an image from `builder list`."
    elif _is_named_like_yaml(name):
        summary = f"there is no file {name}"
        fix = "Check the path, or name an image from `builder list`."
    else:
        summary = f"the catalog has no image named {name!r}"
        fix = nearest(name)
    return BadInput(summary, fix, code="unknown-image")


def nearest(name: str) -> str:
    """Return the remedy for a name that the catalog lacks, with the names most like it."""
    fix = "`builder list` shows the catalog."
    similar = difflib.get_close_matches(name.lower()[:LONGEST_NAME], catalog_specs(), n=3, cutoff=0.3)
    if similar:
        return f"Nearest: {', '.join(similar)}. {fix}"
    return fix
