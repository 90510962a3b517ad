"""An image: its spec, and the files beside it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from builder.catalog.additions import EMPTY_ENTRY_FIX, INDEX, SEARCH_PATHS, has_empty_entry
from builder.catalog.choices import Flavor, Variant, flavors_for, tag_name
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
from builder.project.dependencies import Dependencies, parse_requirement, refuse_credentials
from builder.project.local_package import LocalPackage
from builder.project.requirements import PipLines, add_line
from builder.support.document import Document
from builder.support.errors import BadInput
from builder.support.versions import series

FREE_TEXT = {"env", "labels", "run", "cmd", "entrypoint"}


@dataclass(frozen=True)
class ImageDefinition:
    """Nothing is read until it is asked for, so a bad spec stops only the work that needs it."""

    path: Path
    unwritten: str | None = None
    """The text of a spec that is only being tried, and is not at that path yet."""
    unwritten_lists: Mapping[Path, str] = field(default_factory=dict, compare=False)
    """The same for its requirements files."""

    @property
    def name(self) -> str:
        return name_of(self.path)

    @cached_property
    def document(self) -> Document:
        if self.unwritten:
            return Document(self.path, self.unwritten, fold_case=True)
        return Document.read(self.path, fold_case=True)

    @cached_property
    def spec(self) -> Spec:
        spec = self.document.parse(Spec, self._with_inherited_keys)
        # This is no rule of the model, since a lock holds a spec too, and older locks with such a value must load.
        for name, value in spec.env.items():
            if name in SEARCH_PATHS and has_empty_entry(value):
                summary = f"{name} has an empty entry, which would stand for the working folder"
                raise self.document.error(("env", name), summary, EMPTY_ENTRY_FIX)
        return spec

    @cached_property
    def parent(self) -> "ImageDefinition | None":
        """The image that it `extends`."""
        data = self.document.data
        name = data.get("extends") if isinstance(data, dict) else None
        if not isinstance(name, str):
            return None
        path = catalog_specs().get(name.lower())
        if path is None or path == self.path:
            raise self.document.error(("extends",), f"the catalog has no image named {name[:60]!r}", nearest(name))
        parent = ImageDefinition(path)
        if not _has_only_base_keys(parent.document):
            fix = "Extend the image that it does."
            raise self.document.error(("extends",), f"{name} has additions of its own", fix)
        return parent

    def _with_inherited_keys(self, data: Any) -> Any:
        if not self.parent:
            return data
        inherited = self.parent.spec.model_dump(mode="json", exclude_defaults=True)
        if "frameworks" in data:
            raise self.document.error(("frameworks",), "`extends` already names the frameworks", "Keep one of the two.")
        return inherited | data

    @property
    def is_plain(self) -> bool:
        """Whether its spec is valid and only chooses a base. So a search for a base passes over a bad spec."""
        try:
            spec = self.spec
        except BadInput:
            return False
        return spec.model_fields_set <= set(BaseSpec.model_fields)

    @cached_property
    def asked(self) -> Dependencies:
        """The packages that it adds."""
        spec = self.spec
        folder = self.path.parent
        asked = Dependencies(indexes=list(spec.indexes))
        if spec.requirements:
            file = folder / spec.requirements
            if not file.is_file():
                raise self.document.error(("requirements",), f"there is no file {file}", "Check its path.")
            PipLines(asked, self.unwritten_lists).add_file(file)
        for line in spec.pip:
            add_line(line, str(self.path), folder, asked)
        for line in spec.constraints:
            asked.add(line, str(self.path), constraint=True)
        asked.overrides = [parse_requirement(line, str(self.path)) for line in spec.overrides]
        asked.later = [parse_requirement(line, str(self.path)) for line in spec.later]
        asked.local = self._local_packages()

        for local_folder in asked.folders:
            asked.notes.append(f"Did not install {local_folder[:80]}: name it in `local`.")
        for page in asked.link_pages:
            asked.notes.append(f"Did not read {page[:80]}: name it in `find_links`.")
        asked.link_pages = list(spec.find_links)
        # The spec's own have been checked, so a wrong one is from the requirements file.
        for index in asked.indexes:
            if not re.fullmatch(INDEX, index):
                raise BadInput(f"{index[:80]!r} is not an http or https address", "Correct it.", where=asked.files[0])
        return asked

    def refuse_credentials(self) -> None:
        """Raise if an address anywhere in the spec holds one. It is no rule of the model, as older locks must load."""
        for key, text in self.document.texts():
            # In a command or a variable, an address may be of anything.
            is_of_a_package = not FREE_TEXT.intersection(key)
            refuse_credentials(text, self.document.place(key), is_cautious=is_of_a_package)

    def _local_packages(self) -> list[LocalPackage]:
        if not self.spec.local:
            return []
        # It loads the readers of every kind of manifest.
        from builder.project.local.follow import read_local_package

        packages = []
        for number, path in enumerate(self.spec.local):
            try:
                packages.append(read_local_package(self.path.parent, path, self.spec.compile_choices))
            except BadInput as error:
                raise self.document.error(("local", number), error.summary, error.fix or "Check it.") from None
        return packages

    @property
    def spec_as_locked(self) -> Spec:
        """The spec without the keys that a lock never holds, such as its addresses."""
        defaults = {name: key.default for name, key in Spec.model_fields.items() if key.exclude}
        return self.spec.model_copy(update=defaults)

    @property
    def lock_path(self) -> Path:
        return lock_path(self.path)

    def stored_lock(self) -> Lock | None:
        return load(self.lock_path, Lock) if self.lock_path.exists() else None

    def current_lock(self) -> Lock | None:
        """Return the stored lock, unless there is none or the spec or its requirements file has changed since."""
        spec = self.spec_as_locked
        lock = self.stored_lock()
        if not lock or lock.spec != spec:
            return None
        if lock.added and lock.added.requested != self.asked.listing():
            return None
        return lock

    def flavors(self, wanted: Flavor | None) -> tuple[Flavor, ...]:
        """Return the flavor that was asked for, else the spec's, else both in order of preference."""
        return flavors_for(wanted or self.spec.flavor)

    def dockerfile_path(self, flavor: Flavor) -> Path:
        if has_own_folder(self.path):
            return self.path.with_name(f"Dockerfile.{flavor}")
        return self.path.with_name(f"{self.path.stem}.Dockerfile.{flavor}")

    def tag(self, repository: str, flavor: Flavor, variant: Variant = "runtime") -> str:
        return f"{repository}:{tag_name(self.name, flavor, variant)}"


def _has_only_base_keys(document: Document) -> bool:
    # It looks at the keys alone, since parsing two specs that extend each other would never end.
    data = document.data
    return isinstance(data, dict) and all(key in BaseSpec.model_fields for key in data)


def short_name(lock: Lock, whole_versions: bool = False) -> str:
    """Return a name in the catalog's style, such as tf-2.8-cuda11.2."""
    parts = []
    for key, version in lock.spec.frameworks.items():
        shown = version.replace("+", "-") if whole_versions else series(version)
        parts.append(f"{FRAMEWORKS[key].short_name}-{shown}")
    parts.append(f"cuda{lock.stack.cuda}")
    return "-".join(parts)


def stack_name(lock: Lock) -> str:
    """Return the name that images have in common if their CUDA layers may be the same."""
    if lock.stack.in_wheels or not lock.stack.cudnn:
        return f"cuda{lock.stack.cuda}-wheels"
    return f"cuda{lock.stack.cuda}-cudnn{series(lock.stack.cudnn)}"


def images_in(folder: Path) -> list[ImageDefinition]:
    return [ImageDefinition(spec) for spec in specs_in(folder).values()]


def catalog() -> list[ImageDefinition]:
    return [ImageDefinition(spec) for spec in catalog_specs().values()]


def plain_locks(is_wanted: Callable[[Spec], bool]) -> dict[str, Lock]:
    """Return by name the stored locks of the catalog's wanted images, of those that only choose a base."""
    locks = {}
    for image in catalog():
        try:
            lock = image.stored_lock() if image.is_plain and is_wanted(image.spec) else None
        except BadInput:
            # Nobody asked about that image, so its faults stop nothing.
            continue
        if lock and is_wanted(lock.spec) and not lock.added:
            locks[image.name] = lock
    return locks


def find(patterns: Iterable[str]) -> list[ImageDefinition]:
    """Return the images that the names, globs and paths stand for, each once. Every pattern must match."""
    specs = []
    for pattern in patterns:
        matches = matching(pattern)
        if not matches:
            raise unknown(pattern)
        specs += matches
    return [ImageDefinition(spec) for spec in dict.fromkeys(specs)]


def named_or_all(patterns: Sequence[str]) -> list[ImageDefinition]:
    return find(patterns) if patterns else catalog()


def named_or_own(patterns: Sequence[str]) -> list[ImageDefinition]:
    """Return the named images. With no pattern, return those in images/ of this folder, or else the catalog."""
    if patterns:
        return find(patterns)
    return images_in(own_folder()) or catalog()


def find_one(pattern: str) -> ImageDefinition:
    images = find([pattern])
    if len(images) > 1:
        raise BadInput(f"{pattern} matches {len(images)} images", f"Name one, such as {images[0].name}.")
    return images[0]
