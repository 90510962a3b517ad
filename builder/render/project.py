"""What the Dockerfile beside a user's spec needs, so that any tool builds it in a clone of the project."""

from dataclasses import dataclass

from builder.catalog.lock import Lock
from builder.render.extensions import sources_of
from builder.render.layers import copy_source
from builder.render.local import OWN_FOLDER, local_copies

SCRIPTS_FOLDER = ".builder"


@dataclass(frozen=True)
class ProjectStage:
    """The first stage, which lays the project's files out as `builder build` does in its context."""

    copies: list[tuple[str, str]]
    """Each path in the spec's folder, with its place in the stage."""
    python_code: str | None
    """The copy of the project's own folder, which must keep nothing but modules."""
    scripts: str = SCRIPTS_FOLDER

    @classmethod
    def of(cls, lock: Lock) -> "ProjectStage":
        copies = []
        for number, (source, destination) in enumerate(lock.spec.files.items(), 1):
            # With a slash, a file keeps its name.
            copies.append((source, f"/{copy_source(number)}{'/' if destination.endswith('/') else ''}"))
        own = {copy.path: f"/{copy.in_context}" for copy in local_copies(lock)}
        # Which files a build reads changes with every edit, and this Dockerfile only with the lock.
        sources = [(OWN_FOLDER, f"/{sources_of(package)}") for package in lock.local if package.build]
        return cls([*copies, *own.items(), *sources], own.get(OWN_FOLDER))
