import hashlib
import json
from pathlib import Path

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.catalog.stored_report import StoredReport
from builder.render.context import context


def recipe_digest(image: ImageDefinition, lock: Lock, flavor: Flavor) -> str:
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


def is_current(proof: StoredReport, image: ImageDefinition, lock: Lock) -> bool:
    return proof.recipe == recipe_digest(image, lock, proof.flavor)
