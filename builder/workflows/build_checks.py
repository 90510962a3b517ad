"""Checks an image that has just been built, unless it has passed the same checks before."""

from builder.catalog.lock import Lock
from builder.catalog.report import TIMED_OUT, Check, Report
from builder.engine.client import LocalImage
from builder.engine.connection import Engine
from builder.support.errors import Unavailable
from builder.support.progress import Progress
from builder.workflows import records


def check_built(
    engine: Engine, image: LocalImage, lock: Lock, timeout: int | None, recheck: bool, progress: Progress
) -> Report:
    progress.begin("Checks")
    earlier = records.last_report(image.id)
    if earlier and earlier.is_of_todays_checks and not earlier.report.failed and not recheck:
        report = earlier.report
        progress.end("Checks", "cached")
    else:
        report = _run_checks(engine, image, timeout, progress)
        records.remember(report)
        progress.end("Checks", "failed" if report.failed or report.unfinished else "done")
        if report.unfinished and not report.failed:
            raise _unfinished(report)
    if report.package_code is not None:
        records.note_package_code(lock, report.package_code)
    if earlier and earlier.gpu_failures:
        failures = ", ".join(earlier.gpu_failures)
        progress.note(f"It failed {failures} on a GPU, and is not pushed until `builder test` passes on one.")
    return report


def _run_checks(engine: Engine, image: LocalImage, timeout: int | None, progress: Progress) -> Report:
    # pytest takes as long to import as all the rest of a build in which nothing has changed.
    from builder.suites.inspection import CheckOptions
    from builder.suites.runner import run_suites
    from builder.suites.targets import InImage

    def log(check: Check) -> None:
        progress.line(f"{check.status} {check}")

    options = CheckOptions(gpus=None, timeout=timeout or CheckOptions.timeout)
    return run_suites(InImage(engine, image), options, log)


def _unfinished(report: Report) -> Unavailable:
    summary = "the checks ran out of time, so the image has no tag"
    fix = "That is no fault of the image. Run `builder build` with a longer --timeout."
    return Unavailable(summary, fix, details=[str(report.unfinished[0])], code=TIMED_OUT)
