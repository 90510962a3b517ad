"""Finds images by catalog name, glob or path."""

import difflib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from builder.catalog.document import Document
from builder.catalog.lock import Lock, load
from builder.catalog.spec import Spec
from builder.errors import BadInput
from builder.fields import Flavor
from builder.locations import IMAGES

SPEC_FILE = "image.yaml"


@dataclass(frozen=True)
class Image:
    """A spec, and the files that belong beside it."""

    path: Path

    @property
    def name(self) -> str:
        """The folder's name for an image.yaml, else the file's, made fit for a tag."""
        name = Path(os.path.abspath(self.path)).parent.name if self._has_own_folder else self.path.stem
        return re.sub(r"[^a-z0-9_.]+", "-", name.lower()).strip(".-")[:100] or "image"

    @cached_property
    def document(self) -> Document:
        return Document.read(self.path, fold_case=True)

    @cached_property
    def spec(self) -> Spec:
        return self.document.parse(Spec)

    @property
    def lock_path(self) -> Path:
        return self.path.with_suffix(".lock.json")

    def current_lock(self) -> Lock | None:
        """The stored lock, unless there is none or the spec has changed since."""
        spec = self.spec
        lock = load(self.lock_path, Lock) if self.lock_path.exists() else None
        return lock if lock and lock.spec == spec else None

    def dockerfile_path(self, flavor: Flavor) -> Path:
        prefix = "" if self._has_own_folder else f"{self.path.stem}."
        return self.path.with_name(f"{prefix}Dockerfile.{flavor}")

    def tag(self, repository: str, flavor: Flavor) -> str:
        return f"{repository}:{self.name}{'' if flavor == 'nvidia' else '-portable'}"

    @property
    def _has_own_folder(self) -> bool:
        return self.path.stem.lower() == "image"


def own_folder() -> Path:
    """Where `builder add` writes: the catalog anywhere in builder's checkout, else images/ in this folder."""
    return IMAGES if Path.cwd().resolve().is_relative_to(IMAGES.resolve().parent) else Path(IMAGES.name)


def images_in(*folders: Path) -> list[Image]:
    """In natural order. An image in a later folder hides one of the same name in an earlier."""
    found = {image.name: image for folder in folders for image in map(Image, folder.glob(f"*/{SPEC_FILE}"))}
    return [found[name] for name in sorted(found, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(6), name))]


def catalog() -> list[Image]:
    return images_in(IMAGES, own_folder())


def matching(pattern: str) -> list[Image]:
    """The images that a catalog name, a glob or a path stands for. There may be none."""
    if found := [image for image in catalog() if fnmatchcase(image.name, pattern.lower())]:
        return found
    path = Path(pattern)
    if pattern and os.path.isfile(path / SPEC_FILE):
        return [Image(path / SPEC_FILE)]
    return [Image(path)] if os.path.isfile(path) else []


def find(patterns: Iterable[str]) -> list[Image]:
    found: list[Image] = []
    for pattern in patterns:
        if not (images := matching(pattern)):
            raise unknown(pattern)
        found += [image for image in images if image not in found]
    return found


def find_one(pattern: str) -> Image:
    images = find([pattern])
    if len(images) > 1:
        raise BadInput(f"{pattern} matches {len(images)} images", f"Name one, such as {images[0].name}.")
    return images[0]


def unknown(name: str) -> BadInput:
    if os.path.isdir(name):
        return BadInput(f"the folder {name} has no {SPEC_FILE}", "Name a spec, or an image from `builder list`.")
    if name.lower().endswith((".yaml", ".yml")):
        return BadInput(f"there is no file {name}", "Check the path, or name an image from `builder list`.")
    return BadInput(f"the catalog has no image named {name!r}", nearest(name))


def nearest(name: str) -> str:
    names = [image.name for image in catalog()]
    near = difflib.get_close_matches(name.lower()[:100], names, n=3, cutoff=0.3)
    return (f"Nearest: {', '.join(near)}. " if near else "") + "`builder list` shows the catalog."
