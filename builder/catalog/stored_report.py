"""The report that a sweep leaves beside an image's spec."""

from datetime import date
from pathlib import Path

from builder.catalog.choices import Flavor, Store
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import load
from builder.catalog.report import Check
from builder.support.fields import Format, Frozen
from builder.support.files import write_text


class StoredReport(Frozen):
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


def stored_report(image: ImageDefinition, flavor: Flavor) -> StoredReport | None:
    """Return the report beside the spec, which may be outdated."""
    path = _path(image, flavor)
    return load(path, StoredReport) if path.exists() else None


def write_report(image: ImageDefinition, proof: StoredReport) -> None:
    write_text(_path(image, proof.flavor), proof.model_dump_json(indent=2) + "\n")


def _path(image: ImageDefinition, flavor: Flavor) -> Path:
    return image.path.with_suffix(f".{flavor}.report.json")
