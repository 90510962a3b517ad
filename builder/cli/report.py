from dataclasses import dataclass

import click

from builder.catalog.choices import FLAVORS, Flavor
from builder.catalog.images import ImageDefinition, named_or_all
from builder.catalog.lock import Lock
from builder.catalog.stored_report import StoredReport, stored_report
from builder.cli import options
from builder.cli.output import print_json, say
from builder.support.errors import StepFailed
from builder.support.versions import series
from builder.workflows.fingerprint import is_current
from builder.workflows.locks import locked

HEADINGS = (
    "Image",
    "Framework",
    "Python",
    "cuDNN",
    "TensorRT",
    "Size",
    "Loads",
    "Rehearsal",
    "Skipped",
    "Checked",
    "`nvidia` flavor",
)


@dataclass(frozen=True)
class _Stored:
    proof: StoredReport
    is_current: bool

    @property
    def dated(self) -> str:
        return str(self.proof.day) if self.is_current else f"{self.proof.day}, outdated"


@click.command("report")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--check", is_flag=True, help="Fail if a report is outdated, failed or missing.")
@options.as_json
def command(names: tuple[str, ...], check: bool, as_json: bool) -> None:
    """Print what `builder sweep` proved of each image, as a Markdown table."""
    locks = {image: locked(image, say) for image in named_or_all(names)}
    reports = {image: _reports(image, lock) for image, lock in locks.items()}
    if as_json:
        current = [each.proof for by_flavor in reports.values() for each in by_flavor.values() if each.is_current]
        print_json([proof.model_dump(mode="json") for proof in current])
    else:
        rows = [_row(image, lock, reports[image]) for image, lock in locks.items()]
        for row in [HEADINGS, ["---"] * len(HEADINGS), *rows]:
            click.echo(f"| {' | '.join(row)} |")
    if check and (gaps := [gap for image in locks for gap in _gaps(image, reports[image])]):
        raise StepFailed("some images have no current, passing report", "`builder sweep` renews them.", details=gaps)


def _reports(image: ImageDefinition, lock: Lock) -> dict[Flavor, _Stored]:
    proofs = [proof for flavor in FLAVORS if (proof := stored_report(image, flavor))]
    return {proof.flavor: _Stored(proof, is_current(proof, image, lock)) for proof in proofs}


def _gaps(image: ImageDefinition, reports: dict[Flavor, _Stored]) -> list[str]:
    if not reports:
        return [f"{image.name}: not built"]
    gaps = []
    for flavor, stored in reports.items():
        if not stored.is_current:
            gaps.append(f"{image.name}, {flavor}: {stored.dated}")
        elif not stored.proof.passed:
            gaps.append(f"{image.name}, {flavor}: failed")
    return gaps


def _row(image: ImageDefinition, lock: Lock, reports: dict[Flavor, _Stored]) -> list[str]:
    pinned = lock.tensorrt("nvidia")
    tensorrt = pinned.version if pinned else "none"
    if pinned and not lock.tensorrt("portable"):
        tensorrt += " (`nvidia` only)"
    pins = [f"`{image.name}`", lock.title, series(lock.python.version), lock.stack.cudnn, tensorrt]
    return [*pins, *_in_detail(reports.get("portable")), _in_brief(reports.get("nvidia"))]


def _in_brief(stored: _Stored | None) -> str:
    if not stored:
        return "not built"
    return f"{'passed' if stored.proof.passed else '**failed**'} {stored.dated}"


def _in_detail(stored: _Stored | None) -> list[str]:
    if not stored:
        return ["not built", "", "", "", ""]
    proof = stored.proof

    def ids(status: str, strength: str | None = None) -> list[str]:
        return [check.id for check in proof.checks if check.status == status and strength in (None, check.proof)]

    def result(strength: str, passed: str) -> str:
        if failed := ids("failed", strength):
            return f"**failed:** {', '.join(failed)}"
        return passed if ids("passed", strength) else "none"

    return [
        _size(proof),
        result("loads", f"{len(ids('passed', 'loads'))} passed"),
        result("rehearsal", "passed"),
        ", ".join(ids("skipped")),
        stored.dated,
    ]


def _size(proof: StoredReport) -> str:
    if not proof.size:
        return ""
    size = f"{proof.size / 1e9:.2f} GB"
    return size if proof.store == "classic" else f"{size} ({proof.store})"
