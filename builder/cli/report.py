import click

from builder.catalog.report import Status, Strength
from builder.catalog.stored_report import StoredReport
from builder.cli import options
from builder.cli.output import echo, gigabytes, print_json, say
from builder.support.errors import StepFailed
from builder.support.versions import series
from builder.workflows.report import ImageReports, JudgedReport, stored_reports

HEADINGS = [
    *["Image", "Framework", "Python", "cuDNN", "TensorRT"],
    *["Size", "Loads", "Rehearsal", "Skipped", "Checked"],
    "`nvidia` flavor",
]


@click.command("report")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--check", is_flag=True, help="Fail if a report is outdated, failed or missing.")
@options.locked
@options.as_json
def command(names: tuple[str, ...], check: bool, locked: bool, as_json: bool) -> None:
    """Print what `builder sweep` proved of each image, as a Markdown table."""
    images = stored_reports(names, locked, say)
    if as_json:
        judged = [each for image in images for each in image.by_flavor.values()]
        print_json([each.report.model_dump(mode="json") for each in judged if each.is_current])
    else:
        for row in [HEADINGS, ["---"] * len(HEADINGS), *map(_row, images)]:
            echo(f"| {' | '.join(row)} |")

    gaps = [gap for image in images for gap in image.gaps]
    if check and gaps:
        summary = "some images have no current, passing report"
        raise StepFailed(summary, "`builder sweep` renews them.", details=gaps, code="not-checked")


def _row(image: ImageReports) -> list[str]:
    lock = image.lock
    pinned = lock.tensorrt("nvidia")
    tensorrt = pinned.version if pinned else "none"
    if pinned and not lock.tensorrt("portable"):
        tensorrt += " (`nvidia` only)"
    pins = [f"`{image.name}`", lock.title, series(lock.python.version), lock.stack.cudnn or "-", tensorrt]
    return [*pins, *_in_detail(image.by_flavor.get("portable")), _in_brief(image.by_flavor.get("nvidia"))]


def _in_brief(judged: JudgedReport | None) -> str:
    if not judged:
        return "not built"
    result = "passed" if judged.report.passed else "**failed**"
    return f"{result} {judged.dated}"


def _in_detail(judged: JudgedReport | None) -> list[str]:
    if not judged:
        return ["not built", "", "", "", ""]
    report = judged.report
    skipped = [check.id for check in report.checks if check.status == "skipped"]
    return [_size(report), _result(report, "loads"), _result(report, "rehearsal"), ", ".join(skipped), judged.dated]


def _result(report: StoredReport, strength: Strength) -> str:
    def ids(status: Status) -> list[str]:
        return [check.id for check in report.checks if check.status == status and check.proof == strength]

    if ids("failed"):
        return f"**failed:** {', '.join(ids('failed'))}"
    if not ids("passed"):
        return "none"
    return f"{len(ids('passed'))} passed" if strength == "loads" else "passed"


def _size(report: StoredReport) -> str:
    if not report.size:
        return ""
    size = gigabytes(report.size)
    return size if report.store == "classic" else f"{size} ({report.store})"
