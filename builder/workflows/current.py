"""Whether an image on the engine is still the one that its spec describes."""

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.engine.client import LocalImage
from builder.render.context import context
from builder.workflows import records
from builder.workflows.fingerprint import Fingerprint

# "sha256:" and twelve digits.
SHOWN_OF_A_DIGEST = 19


def why_outdated(found: LocalImage, image: ImageDefinition, lock: Lock, flavor: Flavor) -> str | None:
    """Say why the image is out of date, or return None if it is current.

    One that was built here must have today's recipe. Of a pulled one only the lock is known.
    """
    if reason := why_mislabelled(found, lock, flavor):
        return reason
    built_from = records.fingerprint_of(found.id)
    if built_from is None:
        return "it was built elsewhere, perhaps from other sources" if compiles_own_code(lock) else None
    if built_from is records.UNKNOWN_FINGERPRINT:
        return "an earlier builder made it, and kept no record of its recipe"
    today = Fingerprint.without_copied_files(lock, context(image, lock, flavor))
    if "recipe" in today.changes_since(built_from):
        changed = "compiled sources or scripts" if compiles_own_code(lock) else "Dockerfile or install scripts"
        return f"its {changed} have changed since it was built"
    return None


def compiles_own_code(lock: Lock) -> bool:
    """Tell whether the image depends on sources in the project's folder, of which a lock knows nothing."""
    return any(package.build for package in lock.local)


def why_mislabelled(found: LocalImage, lock: Lock, flavor: Flavor) -> str | None:
    """Say which label shows another lock or flavor, or return None if both match."""
    for label, wanted in {"builder.lock": lock.digest, "builder.flavor": flavor}.items():
        value = found.labels.get(label) or "missing"
        if value != wanted:
            return f"its label {label} is {value[:SHOWN_OF_A_DIGEST]}, not {wanted[:SHOWN_OF_A_DIGEST]}"
    return None
