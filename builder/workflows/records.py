"""What this machine remembers of images: what each was built from, and how its checks went."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from builder.catalog.fit import fit
from builder.catalog.lock import Lock
from builder.catalog.report import Report
from builder.gpus.cards import Capability
from builder.gpus.fit import Fit
from builder.gpus.package_fit import PackageCode
from builder.host.state import read_all_state, read_state, remove_state, short_id, write_state
from builder.workflows.fingerprint import SUITES_REVISION, Fingerprint

# It differs from every real one.
UNKNOWN_FINGERPRINT = Fingerprint(lock="unknown", recipe="unknown")


@dataclass(frozen=True)
class RememberedReport:
    report: Report
    suites: int
    gpu_failures: list[str]
    """The ids of the checks that last failed on a GPU. A later run with no GPU says nothing about them."""

    @property
    def is_of_todays_checks(self) -> bool:
        return self.suites == SUITES_REVISION


def note_built(image_id: str, fingerprint: Fingerprint) -> None:
    write_state("recipes", fingerprint.build_key, image_id)
    write_state("origins", short_id(image_id), json.dumps(asdict(fingerprint)))


def last_built_from(fingerprint: Fingerprint) -> str | None:
    """Return the id of the last image with this recipe and these bases. The engine may no longer have it."""
    return read_state("recipes", fingerprint.build_key)


def fingerprint_of(image_id: str) -> Fingerprint | None:
    """Return what this machine built the image from, or None if it was not built here."""
    origin = read_state("origins", short_id(image_id))
    if origin is None:
        # An earlier builder noted only that it had built the image.
        return UNKNOWN_FINGERPRINT if image_id in read_all_state("recipes") else None
    try:
        parts = json.loads(origin)
        return Fingerprint(parts["lock"], parts["recipe"], tuple(parts["bases"]), parts["suites"])
    except (ValueError, KeyError, TypeError):
        return UNKNOWN_FINGERPRINT


def remember(report: Report) -> None:
    """Keep the report of an image. That of a local environment is not kept, nor one that has only run out of time."""
    report = report.without_fits
    if not report.image_id or (report.unfinished and not report.failed):
        return
    gpu_failures = [check.id for check in report.failed_on_a_gpu]
    earlier = last_report(report.image_id)
    if earlier and not gpu_failures and not report.passed_on_a_gpu:
        gpu_failures = earlier.gpu_failures
    record = report.as_json() | {"suites": SUITES_REVISION, "gpu_failures": gpu_failures}
    if report.package_code is not None:
        record["package_code"] = [each.model_dump() for each in report.package_code]
    write_state("reports", short_id(report.image_id), json.dumps(record))


def last_report(image_id: str) -> RememberedReport | None:
    """Return the image's last report, or None if it has not been checked here."""
    text = read_state("reports", short_id(image_id))
    if text is None:
        return None
    try:
        record = json.loads(text)
        report = Report.from_json(record)
        if "package_code" in record:
            report = replace(report, package_code=tuple(PackageCode(**each) for each in record["package_code"]))
    except (ValueError, KeyError, TypeError):
        return None
    if report.image_id != image_id or not report.checks:
        return None
    # An earlier builder wrote neither key.
    gpu_failures = record.get("gpu_failures", [check.id for check in report.failed_on_a_gpu])
    return RememberedReport(report, record.get("suites", 1), gpu_failures)


def note_package_code(lock: Lock, code: Sequence[PackageCode]) -> None:
    write_state("gpu-code", short_id(lock.digest), json.dumps([each.model_dump() for each in code]))


def package_code_of(lock: Lock) -> list[PackageCode] | None:
    """Return the GPU code of the packages beside the frameworks, or None if no build of this lock has read it here."""
    try:
        return [PackageCode(**each) for each in json.loads(read_state("gpu-code", short_id(lock.digest)) or "")]
    except (ValueError, TypeError):
        return None


def fit_as_built(lock: Lock, gpu: Capability | None, driver: str | None) -> Fit:
    """Judge an image by its lock, and by what its checks have read of its other packages."""
    return fit(lock, gpu, driver, package_code_of(lock))


def forget(image_id: str) -> None:
    for kind in ("made", "origins", "reports"):
        remove_state(kind, short_id(image_id))
