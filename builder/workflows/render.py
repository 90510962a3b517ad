"""`builder render`: gives a Dockerfile, or finds the stored ones that are stale."""

from collections.abc import Sequence
from pathlib import Path

from builder.catalog.choices import Flavor, Variant
from builder.catalog.images import find_one, named_or_all
from builder.render.context import context
from builder.render.dockerfile import dockerfile, flavors_of
from builder.support.errors import BadInput, StepFailed
from builder.support.files import write_tree
from builder.workflows import Say
from builder.workflows.lock_files import load_lock, stale_files
from builder.workflows.locks import locks_to_read, project_change


def render(name: str, flavor: Flavor | None, variant: Variant | None, locked: bool, say: Say) -> str:
    [(image, lock)] = locks_to_read([find_one(name)], locked, say, variant).items()
    return dockerfile(image.name, lock, image.flavors(flavor)[0], image.asked.indexes, image.asked.link_pages)


def render_into(
    folder: Path, name: str, flavor: Flavor | None, variant: Variant | None, locked: bool, say: Say
) -> Path:
    """Write the whole build context into a new folder, and return the Dockerfile's path."""
    [(image, lock)] = locks_to_read([find_one(name)], locked, say, variant).items()
    files = context(image, lock, image.flavors(flavor)[0])
    if folder.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty", "Name a new or empty folder.")
    write_tree(files, folder)
    return folder / "Dockerfile"


def check_stored(names: Sequence[str], say: Say) -> int:
    """Raise if a stored lock or Dockerfile is stale. Else return how many Dockerfiles there are."""
    locks = {image: load_lock(image, image.spec.variant) for image in named_or_all(names)}
    stale = [str(path) for image, lock in locks.items() for path in stale_files(image, lock)]
    stale += [str(image.path) for image in locks if project_change(image, say)]
    if stale:
        fix = "`builder lock NAME` writes them again."
        raise StepFailed("these files are stale or missing", fix, details=stale, code="stale-lock")
    return sum(len(flavors_of(lock)) for lock in locks.values() if lock)
