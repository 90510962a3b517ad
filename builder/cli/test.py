from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from builder.catalog.choices import FLAVORS, Flavor, Variant
from builder.catalog.images import find_one
from builder.catalog.names import matching, nearest
from builder.catalog.report import FEATURES
from builder.cli import options, report_files
from builder.cli.output import print_json, say
from builder.cli.report_table import print_report
from builder.engine.connection import connect
from builder.suites.inspection import CheckOptions, inspect
from builder.suites.listing import list_libraries
from builder.suites.runner import run_suites
from builder.suites.targets import CheckTarget, InImage, OnThisMachine
from builder.support.errors import BadInput, StepFailed
from builder.support.files import write_text
from builder.workflows.records import remember

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
SECONDS = click.IntRange(1, 7000)


@click.command("test")
@click.argument("target", required=False)
@click.option("--python", metavar="PATH", help="Check this local Python, with no Docker. With a TARGET, one in it.")
@options.flavor_or_auto
@options.variant
@options.gpus
@click.option("--require-gpu", is_flag=True, help="Fail, not skip, where there is no GPU.")
@click.option(
    "--require",
    "required",
    multiple=True,
    type=click.Choice(FEATURES, case_sensitive=False),
    help="Fail, not warn, where this is lacking.",
)
@click.option("--timeout", type=SECONDS, metavar="SECONDS", help="For each probe.  [default: 120]")
@click.option("--execution-timeout", type=SECONDS, metavar="SECONDS", help="For the GPU's work.  [default: 3600]")
@click.option("--list-libraries", is_flag=True, help="Only print every library that is loaded at run time.")
@click.option("--junit", type=FILE, help="Also write JUnit XML to this file.")
@click.option("--markdown", type=FILE, help="Also add a summary to this file, such as $GITHUB_STEP_SUMMARY.")
@options.repository
@options.as_json
def command(
    target: str | None,
    python: str | None,
    flavor: Flavor | None,
    variant: Variant,
    list_libraries: bool,
    junit: Path | None,
    markdown: Path | None,
    repository: str,
    as_json: bool,
    **wished: Any,
) -> int:
    """Check an image or an environment. TARGET is a NAME, or the tag or id of any local image."""
    for path in filter(None, [junit, markdown]):
        path.parent.mkdir(parents=True, exist_ok=True)
    with subject_of(target, python, flavor, repository, variant) as (name, subject):
        wishes = CheckOptions(**{key: value for key, value in wished.items() if value is not None})
        if list_libraries:
            return _list_libraries(subject, wishes, as_json)
        say(f"Checking {name}")
        report = run_suites(subject, wishes)
    remember(report)
    if as_json:
        print_json(report.as_json() | {"image": name if target else None})
    else:
        print_report(report)
    if junit:
        write_text(junit, report_files.junit(name, report))
    if markdown:
        with markdown.open("a", encoding="utf-8") as file:
            file.write(report_files.markdown(name, report))
    return StepFailed.exit_status if report.failed else 0


@contextmanager
def subject_of(
    target: str | None, python: str | None, flavor: Flavor | None, repository: str, variant: Variant = "runtime"
) -> Iterator[tuple[str, CheckTarget]]:
    """With the name to show for it."""
    if not target:
        if not python:
            raise BadInput("nothing to check", "Name an image, or a local environment with --python PATH.")
        local = OnThisMachine(python)
        yield local.python, local
        return
    if matching(target):
        references = [find_one(target).tag(repository, each, variant) for each in ([flavor] if flavor else FLAVORS)]
        option = f" --variant {variant}" * (variant != "runtime")
        missing = BadInput(
            f"{target} is not built: there is no {' or '.join(references)}", f"Run `builder build {target}{option}`."
        )
    else:
        references = [target]
        remedy = f"Pull or build it first. {nearest(target)}"
        missing = BadInput(f"{target!r} is neither in the catalog nor an image on this engine", remedy)
    with connect() as engine:
        present = [(reference, image) for reference in references if (image := engine.image(reference))]
        if not present:
            raise missing
        reference, image = present[0]
        yield reference, InImage(engine, image, python)


def _list_libraries(subject: CheckTarget, wishes: CheckOptions, as_json: bool) -> int:
    with inspect(subject, wishes) as inspection:
        listing = list_libraries(inspection)
    if as_json:
        print_json(asdict(listing))
    else:
        click.echo("\n".join(listing.libraries))
    if listing.missing:
        raise StepFailed(f"the list lacks {', '.join(listing.missing)}", "They do not load. `builder test` says why.")
    return 0
