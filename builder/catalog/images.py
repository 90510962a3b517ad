"""An image: its spec, and the files beside it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from builder.catalog.additions import INDEX
from builder.catalog.choices import Flavor, Variant, tag_name
from builder.catalog.lock import Lock, load
from builder.catalog.names import (
    catalog_specs,
    has_own_folder,
    lock_path,
    matching,
    name_of,
    nearest,
    own_folder,
    specs_in,
    unknown,
)
from builder.catalog.spec import BaseSpec, Spec
from builder.needs.frameworks import FRAMEWORKS
from builder.project.dependencies import Dependencies
from builder.project.requirements import add_line, read_requirements
from builder.support.document import Document
from builder.support.errors import BadInput
from builder.support.versions import series


@dataclass(frozen=True)
class ImageDefinition:
    path: Path

    @property
    def name(self) -> str:
        return name_of(self.path)

    @cached_property
    def document(self) -> Document:
        return Document.read(self.path, fold_case=True)

    @cached_property
    def spec(self) -> Spec:
        return self.document.parse(Spec, self._inherited)

    @cached_property
    def parent(self) -> "ImageDefinition | None":
        data = self.document.data()
        if not isinstance(data, dict) or not isinstance(name := data.get("extends"), str):
            return None
        parent = next((each for each in catalog() if each.name == name.lower() and each != self), None)
        if not parent:
            raise self.document.error(("extends",), f"the catalog has no image named {name[:60]!r}", nearest(name))
        if not parent.is_plain:
            raise self.document.error(
                ("extends",), f"{name} has additions of its own", "Extend the image that it does."
            )
        return parent

    def _inherited(self, data: Any) -> Any:
        if not self.parent:
            return data
        inherited = self.parent.spec.model_dump(mode="json", exclude_defaults=True)
        if "frameworks" in data:
            raise self.document.error(("frameworks",), "`extends` already names the frameworks", "Keep one of the two.")
        return inherited | data

    @property
    def is_plain(self) -> bool:
        """Whether its spec only chooses a base."""
        data = self.document.data()
        return isinstance(data, dict) and data.keys() <= BaseSpec.model_fields.keys()

    @cached_property
    def asked(self) -> Dependencies:
        """The packages that it adds."""
        spec, where = self.spec, str(self.path)
        found = Dependencies(indexes=list(spec.indexes))
        if spec.requirements:
            if not (file := self.path.parent / spec.requirements).is_file():
                raise self.document.error(("requirements",), f"there is no file {file}", "Check its path.")
            read_requirements(file, found)
        for line in spec.pip:
            add_line(line, where, self.path.parent, found)
        for line in spec.constraints:
            found.add(line, where, constraint=True)
        found.notes += [f"Did not install {each[:80]}: use `copy` and `run` for that." for each in found.folders]
        found.notes += [f"Did not read {each[:80]}: name an index in `indexes`." for each in found.link_pages]
        if wrong := [each for each in found.indexes if not re.fullmatch(INDEX, each)]:
            raise BadInput(
                f"{wrong[0][:80]!r} is not an http or https address", "Correct it.", where=str(found.files[0])
            )
        return found

    @property
    def lock_path(self) -> Path:
        return lock_path(self.path)

    def stored_lock(self) -> Lock | None:
        return load(self.lock_path, Lock) if self.lock_path.exists() else None

    def current_lock(self) -> Lock | None:
        """The stored lock, unless there is none or the spec or its requirements file has changed since."""
        spec, lock = self.spec, self.stored_lock()
        if not lock or lock.spec != spec.model_copy(update={"indexes": ()}):
            return None
        return lock if not lock.added or lock.added.requested == self.asked.listing() else None

    def dockerfile_path(self, flavor: Flavor) -> Path:
        prefix = "" if has_own_folder(self.path) else f"{self.path.stem}."
        return self.path.with_name(f"{prefix}Dockerfile.{flavor}")

    def tag(self, repository: str, flavor: Flavor, variant: Variant = "runtime") -> str:
        return f"{repository}:{tag_name(self.name, flavor, variant)}"


def short_name(lock: Lock, whole_versions: bool = False) -> str:
    versions = {key: v.replace("+", "-") if whole_versions else series(v) for key, v in lock.spec.frameworks.items()}
    return "".join(f"{FRAMEWORKS[key].short_name}-{each}-" for key, each in versions.items()) + f"cuda{lock.stack.cuda}"


def images_in(folder: Path) -> list[ImageDefinition]:
    return list(map(ImageDefinition, specs_in(folder).values()))


def catalog() -> list[ImageDefinition]:
    return list(map(ImageDefinition, catalog_specs().values()))


def find(patterns: Iterable[str]) -> list[ImageDefinition]:
    found: list[ImageDefinition] = []
    for pattern in patterns:
        if not (specs := matching(pattern)):
            raise unknown(pattern)
        found += [image for image in map(ImageDefinition, specs) if image not in found]
    return found


def named_or_all(patterns: Sequence[str]) -> list[ImageDefinition]:
    return find(patterns) if patterns else catalog()


def named_or_own(patterns: Sequence[str]) -> list[ImageDefinition]:
    """With no pattern: the images in images/ of this folder, or else the catalog."""
    return find(patterns) if patterns else images_in(own_folder()) or catalog()


def find_one(pattern: str) -> ImageDefinition:
    images = find([pattern])
    if len(images) > 1:
        raise BadInput(f"{pattern} matches {len(images)} images", f"Name one, such as {images[0].name}.")
    return images[0]
