"""Makes a new image's folder from a requirement."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from builder.catalog.images import ImageDefinition, catalog, short_name
from builder.catalog.lock import Lock
from builder.catalog.names import SPEC_FILE, own_folder
from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.index import open_index
from builder.lock.other_builds import build_elsewhere
from builder.lock.release import Listing, NoSuchRelease, listing, newest
from builder.lock.requirement import Wanted
from builder.lock.resolve import resolve
from builder.needs.frameworks.framework import Build, OtherBuild, PypiBuild
from builder.support.errors import BadInput
from builder.support.files import write_text
from builder.support.versions import series
from builder.workflows.lock_files import save_lock

EXAMPLES = {"python": "3.10", "cuda": "11.2", "cudnn": "8.1", "as_of": "2022-12-31"}


@dataclass(frozen=True)
class Added:
    image: ImageDefinition
    lock: Lock
    is_new: bool


def add(wanted: Sequence[Wanted], choices: dict[str, Any], name: str | None, network: NetworkSettings) -> Added:
    """Write the spec, lock and Dockerfiles of an image, unless they are there. `choices` are keys of the spec.

    Nothing is written unless all of it can be.
    """
    spec = _spec_for(wanted, choices, network)
    addresses = {"indexes": spec.indexes, "find_links": spec.find_links}
    lock = _resolve(spec.base, network.with_indexes(spec.indexes, spec.find_links))
    image = _image_for(lock, name)
    if image.path.exists() and (stored := image.current_lock()):
        return Added(image, stored, is_new=False)
    if image.path.exists():
        save_lock(image, lock)
    else:
        # The spec comes last, so that it is never there without its lock.
        text = spec_text(lock.spec.model_copy(update=addresses))
        save_lock(ImageDefinition(image.path, unwritten=text), lock)
        write_text(image.path, text)
    return Added(image, lock, is_new=True)


def spec_text(spec: Spec) -> str:
    """Return the image.yaml of a spec that adds nothing."""
    document: dict[str, object] = {"format": "1", "frameworks": dict(spec.frameworks)}
    for key, value in spec.model_dump(mode="json", exclude_defaults=True, exclude={"frameworks"}).items():
        if key in ("tensorrt", "as_of"):
            document[key] = str(value).lower()
        else:
            # Other tools would read 3.10 as 3.1.
            document[key] = DoubleQuotedScalarString(value)
    for key, addresses in {"indexes": spec.indexes, "find_links": spec.find_links}.items():
        if addresses:
            document[key] = list(addresses)
    yaml = YAML()
    yaml.Resolver = _AllText
    text = io.StringIO()
    yaml.dump(document, text)
    return text.getvalue()


class _AllText(VersionedResolver):
    """Takes every value for text, as the reader of specs does, so that none is quoted for looking like a number."""

    @property
    def versioned_resolver(self) -> dict[str, object]:
        return {}


def _spec_for(wanted: Sequence[Wanted], choices: dict[str, Any], network: NetworkSettings) -> Spec:
    keys = {each.key for each in wanted}
    if len(keys) < len(wanted):
        raise BadInput("an image has one release of a framework", "Run `builder add` once for each.")
    given = {key: value for key, value in choices.items() if value is not None}
    for each in wanted:
        if each.cuda:
            given.setdefault("cuda", each.cuda)

    try:
        # The options are checked before the index is asked for the real versions.
        spec = Spec(frameworks=dict.fromkeys(keys, "0"), **given)
    except ValidationError as invalid:
        key = str(invalid.errors()[0]["loc"][0])
        raise BadInput(f"wrong value for {_option(key)}", f"Write it as {_option(key)} {EXAMPLES[key]}.") from None
    builds = {each.key: _newest_build(each, spec.cuda, network) for each in wanted}
    chosen = {
        "frameworks": {key: build.version for key, build in builds.items()},
        "indexes": tuple(build.index for build in builds.values() if build.index),
        "find_links": tuple(build.link_page for build in builds.values() if build.link_page),
    }
    return spec.model_copy(update=chosen)


def _newest_build(wanted: Wanted, cuda: str | None, network: NetworkSettings) -> Build:
    """Return the newest build on this host's indexes, or else the one on its maker's."""
    framework = wanted.framework
    gpu_releases: Listing = {}
    with open_index(network) as index:
        for project in framework.distributions:
            for version, wheels in listing(index, project).items():
                if framework.gpu_distribution(str(version), cuda) == project:
                    gpu_releases[version] = wheels
    try:
        on_index = str(newest(gpu_releases, wanted.versions))
    except NoSuchRelease as missing:
        if build := build_elsewhere(wanted, cuda):
            return build
        summary = f"the index has no Linux wheel of {framework.title} {wanted.versions} for the GPU"
        raise BadInput(summary, missing.remedy, code="wheel-not-found") from None
    for_named_cuda = framework.choose_build(on_index, cuda, [wanted.line])
    if isinstance(for_named_cuda, OtherBuild) and for_named_cuda.link_page:
        return for_named_cuda
    return PypiBuild(on_index, "the index has it")


def _resolve(spec: Spec, network: NetworkSettings) -> Lock:
    """Return the spec's lock, and word a conflict in terms of the command's options."""
    try:
        lock = resolve(spec, network)
    except SpecConflict as conflict:
        if not conflict.nearest:
            raise BadInput(conflict.summary, conflict.reason) from None
        fix = f"Use {_option(str(conflict.key[0]))} {conflict.nearest}."
        raise BadInput(conflict.summary, fix, details=[conflict.reason]) from None
    # Written down, so that the image keeps its Python when the release gains a wheel for a newer one.
    with_python = spec.model_copy(update={"python": series(lock.python.version)})
    return lock.model_copy(update={"spec": with_python})


def _image_for(lock: Lock, chosen_name: str | None) -> ImageDefinition:
    """Return the image under the chosen name, or else under the shortest name that no other image has."""
    if chosen_name:
        names = [chosen_name]
    else:
        long_name = short_name(lock, whole_versions=True)
        names = [short_name(lock), long_name, f"{long_name}-py{lock.spec.python}"]

    paths = {image.name: image.path for image in catalog()}
    for name in names:
        image = ImageDefinition(own_folder() / name / SPEC_FILE)
        if image.name != name:
            raise BadInput(f"{name[:60]!r} cannot be an image's name", "Use lower case, digits, dots and hyphens.")
        if name not in paths:
            return image
        if paths[name] == image.path and _has_spec(image, lock.spec):
            return image
    raise BadInput(f"another image is named {names[-1]}", "Give this one a name with --name.")


def _has_spec(image: ImageDefinition, spec: Spec) -> bool:
    try:
        return image.spec_as_locked == spec
    except BadInput:
        # A wrong spec keeps its name, and stops nothing else.
        return False


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"
