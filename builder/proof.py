"""The report that a sweep leaves beside an image's spec."""

import hashlib
import json
from datetime import date
from pathlib import Path

from builder.catalog.images import Image
from builder.catalog.lock import Lock, load
from builder.choices import Flavor, Store
from builder.context import context
from builder.fields import Format, Frozen
from builder.files import write_text
from builder.report import Check


class Proof(Frozen):
    format: Format
    name: str
    flavor: Flavor
    recipe: str
    """The digest of all that the build read. A report of another recipe proves nothing of this one."""
    day: date
    size: int | None
    store: Store = "classic"
    """Only sizes from one store can be compared. Up to Engine 29.7, containerd's gives the compressed size."""
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.status != "failed" for check in self.checks)


def recipe_digest(image: Image, lock: Lock, flavor: Flavor) -> str:
    files = json.dumps(context(image, lock, flavor), sort_keys=True, default=_digest_of_file)
    return f"sha256:{hashlib.sha256(files.encode()).hexdigest()}"


def _digest_of_file(path: Path) -> str:
    if not path.is_file():
        return ""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


def stored_proof(image: Image, flavor: Flavor) -> Proof | None:
    """Return the report beside the spec, which may be outdated."""
    path = _path(image, flavor)
    return load(path, Proof) if path.exists() else None


def is_current(proof: Proof, image: Image, lock: Lock) -> bool:
    return proof.recipe == recipe_digest(image, lock, proof.flavor)


def write_proof(image: Image, proof: Proof) -> None:
    write_text(_path(image, proof.flavor), proof.model_dump_json(indent=2) + "\n")


def _path(image: Image, flavor: Flavor) -> Path:
    return image.path.with_suffix(f".{flavor}.report.json")
