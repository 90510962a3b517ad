"""Makes a new image's folder from a requirement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from builder.catalog.images import ImageDefinition, catalog, short_name
from builder.catalog.lock import Lock
from builder.catalog.names import SPEC_FILE, own_folder
from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.index import open_index
from builder.lock.release import NoSuchRelease, listing, newest
from builder.lock.requirement import Wanted
from builder.lock.resolve import resolve
from builder.support.errors import BadInput
from builder.support.files import write_text
from builder.support.versions import series
from builder.workflows.locks import save_lock


@dataclass(frozen=True)
class Added:
    image: ImageDefinition
    lock: Lock
    is_new: bool


def add(wanted: Sequence[Wanted], choices: dict[str, Any], name: str | None, network: NetworkSettings) -> Added:
    """`choices` are keys of the spec. Nothing is written unless all of it can be."""
    choices = {key: value for key, value in choices.items() if value is not None}
    choices.setdefault("cuda", next((each.cuda for each in wanted if each.cuda), None))
    if len({each.key for each in wanted}) < len(wanted):
        raise BadInput("an image has one release of a framework", "Run `builder add` once for each.")
    try:
        spec = Spec(frameworks={each.key: "0" for each in wanted}, **choices)
        spec = spec.model_copy(update={"frameworks": {each.key: _version(each, spec.cuda, network) for each in wanted}})
        lock = resolve(spec, network)
    except ValidationError as invalid:
        key = str(invalid.errors()[0]["loc"][0])
        examples = {"python": "3.10", "cuda": "11.2", "cudnn": "8.1", "as_of": "2022-12-31"}
        raise BadInput(f"wrong value for {_option(key)}", f"Write it as {_option(key)} {examples[key]}.") from None
    except SpecConflict as impossible:
        if not impossible.nearest:
            raise BadInput(impossible.summary, impossible.reason) from None
        fix = f"Use {_option(impossible.key[0])} {impossible.nearest}."
        raise BadInput(impossible.summary, fix, details=[impossible.reason]) from None

    # Written down, so that the image keeps its Python when the release gains a wheel for a newer one.
    lock = lock.model_copy(update={"spec": spec.model_copy(update={"python": series(lock.python.version)})})
    image = _place(lock, name)
    if image.path.exists() and (stored := image.current_lock()):
        return Added(image, stored, is_new=False)
    image.path.parent.mkdir(parents=True, exist_ok=True)
    save_lock(image, lock)
    if not image.path.exists():
        write_text(image.path, spec_text(lock.spec))
    return Added(image, lock, is_new=True)


def spec_text(spec: Spec) -> str:
    lines = ["format: 1", "frameworks:", *(f"  {key}: {version}" for key, version in spec.frameworks.items())]
    for key, value in spec.model_dump(mode="json", exclude_defaults=True, exclude={"frameworks"}).items():
        lines.append(f"{key}: {str(value).lower()}" if key in ("tensorrt", "as_of") else f'{key}: "{value}"')
    return "\n".join(lines) + "\n"


def _version(wanted: Wanted, cuda: str | None, network: NetworkSettings) -> str:
    framework = wanted.framework
    with open_index(network) as index:
        releases = {
            version: wheels
            for project in framework.distributions
            for version, wheels in listing(index, project).items()
            if framework.gpu_distribution(str(version), cuda) == project
        }
    try:
        return str(newest(releases, wanted.versions))
    except NoSuchRelease as missing:
        summary = f"the index has no Linux wheel of {framework.title} {wanted.versions} for the GPU"
        raise BadInput(summary, str(missing)) from None


def _place(lock: Lock, name: str | None) -> ImageDefinition:
    """Under the shortest name that no other image has."""
    whole = short_name(lock, whole_versions=True)
    names = [name] if name else [short_name(lock), whole, f"{whole}-py{lock.spec.python}"]
    known = {image.name: image for image in catalog()}
    for each in names:
        image = ImageDefinition(own_folder() / each / SPEC_FILE)
        if image.name != each:
            raise BadInput(f"{each[:60]!r} cannot be an image's name", "Use lower case, digits, dots and hyphens.")
        if each not in known or (known[each].path == image.path and image.spec == lock.spec):
            return image
    raise BadInput(f"another image is named {names[-1]}", "Give this one a name with --name.")


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"
