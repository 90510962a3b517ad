"""The report that a sweep leaves beside an image's spec."""

from datetime import date
from pathlib import Path

from builder.catalog.choices import Flavor, Store
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import load
from builder.catalog.paths import path_to_read, path_to_write
from builder.catalog.report import Check
from builder.support.fields import Format, Frozen
from builder.support.files import write_text


class StoredReport(Frozen):
    format: Format
    name: str
    flavor: Flavor
    recipe: str
    """The digest of all that the build read. A report of another recipe proves nothing of this one."""
    suites: int = 1
    """The revision of the checks."""
    day: date
    size: int | None
    store: Store = "classic"
    """Only sizes from one store can be compared. Up to Engine 29.7, containerd's gives the compressed size."""
    checks: tuple[Check, ...]

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and not self.failed


def load_report(image: ImageDefinition, flavor: Flavor) -> StoredReport | None:
    """Return the image's report, which may be outdated, or None if it has none."""
    path = path_to_read(_beside_spec(image, flavor))
    return load(path, StoredReport) if path.exists() else None


def save_report(image: ImageDefinition, report: StoredReport) -> None:
    path = path_to_write(_beside_spec(image, report.flavor))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, report.model_dump_json(indent=2) + "\n")


def _beside_spec(image: ImageDefinition, flavor: Flavor) -> Path:
    return image.path.with_suffix(f".{flavor}.report.json")
