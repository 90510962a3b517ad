"""The one value that decides whether an image or a report is current.

Whether a lock still matches its spec is a separate question, which `lock_files.load_lock` answers.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from builder.catalog.lock import Lock
from builder.render.context import BuildContext
from builder.render.extensions import SOURCES_IN_CONTEXT

# Raise this whenever a verdict can change. A digest of the source would make every refactoring cost a sweep.
SUITES_REVISION = 6

# The paths in builder's repository whose change can give any image another recipe or another verdict.
SHARED_SOURCES = (
    "dockerfiles.j2/",
    "builder/catalog/",
    "builder/diagnose/",
    "builder/gpus/",
    "builder/needs/",
    "builder/probes/",
    "builder/render/",
    "builder/suites/",
    "builder/support/versions.py",
    "builder/workflows/fingerprint.py",
)


@dataclass(frozen=True)
class Fingerprint:
    lock: str
    """The lock's digest."""
    recipe: str
    """The digest of every file that the build reads."""
    bases: tuple[str, ...] = ()
    """The ids of the base images. They are known only in a build."""
    suites: int = SUITES_REVISION

    @classmethod
    def of(cls, lock: Lock, context: BuildContext, bases: Sequence[str] = ()) -> "Fingerprint":
        return cls(lock.digest, recipe_digest(context), tuple(bases))

    @classmethod
    def without_copied_files(cls, lock: Lock, context: BuildContext, bases: Sequence[str] = ()) -> "Fingerprint":
        """Leave out the files that the spec copies. They may be large, and the engine's cache judges them.

        The sources that are compiled count, since no mounted folder takes their place.
        """
        counted = {
            name: content
            for name, content in context.items()
            if isinstance(content, str) or name.startswith(f"{SOURCES_IN_CONTEXT}/")
        }
        return cls.of(lock, counted, bases)

    def changes_since(self, earlier: "Fingerprint") -> list[str]:
        """Return the names of the parts that differ, as messages give them."""
        differs = {
            "lock": self.lock != earlier.lock,
            "recipe": self.recipe != earlier.recipe,
            "bases": self.bases != earlier.bases,
            "checks": self.suites != earlier.suites,
        }
        return [part for part in differs if differs[part]]

    @property
    def build_key(self) -> str:
        """Two builds with the same key give the same image."""
        return hashlib.sha256("".join([self.recipe, *self.bases]).encode()).hexdigest()


def recipe_digest(context: BuildContext) -> str:
    files = json.dumps(context, sort_keys=True, default=_digest_of_file)
    return f"sha256:{hashlib.sha256(files.encode()).hexdigest()}"


def _digest_of_file(path: Path) -> str:
    if not path.is_file():
        return ""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
