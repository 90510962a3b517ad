import os
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from builder.catalog.choices import Flavor, Variant
from builder.catalog.report import FEATURES
from builder.cli import hardware, options, report_files
from builder.cli.output import echo, print_json, say
from builder.cli.report_table import print_report
from builder.gpus.named import named_machines
from builder.support.errors import StepFailed, Unavailable
from builder.support.files import write_text
from builder.support.words import plural
from builder.workflows.check import CheckOptions, check, libraries_of
from builder.workflows.targets import TargetRequest

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def _variables(context: click.Context, option: click.Parameter, words: tuple[str, ...]) -> dict[str, str]:
    variables = {}
    for word in words:
        name, equals_sign, value = word.partition("=")
        if not re.fullmatch(r"[A-Za-z_][\w.-]*", name):
            raise click.BadParameter("write it like NAME=VALUE")
        if not equals_sign and name not in os.environ:
            raise click.BadParameter(f"{name} is not set here; set it, or write {name}=VALUE")
        variables[name] = value if equals_sign else os.environ[name]
    return variables


@click.command("test")
@click.argument("target", required=False)
@click.option(
    "--python", metavar="PATH", help="Check this local Python, with no Docker. With a TARGET, check this Python in it."
)
@click.option(
    "-e",
    "--env",
    "variables",
    multiple=True,
    metavar="NAME[=VALUE]",
    callback=_variables,
    help="Set a variable, as for docker run, such as one that the entrypoint wants.",
)
@options.flavor_or_auto
@options.variant
@hardware.fleet
@hardware.driver
@options.gpus
@click.option("--require-gpu", is_flag=True, help="Fail, and not only skip, if there is no GPU.")
@click.option(
    "--require",
    "required",
    multiple=True,
    type=click.Choice(FEATURES, case_sensitive=False),
    help="Fail, and not only warn, if this is missing.",
)
@options.timeout
@click.option(
    "--execution-timeout",
    type=options.SECONDS,
    metavar="SECONDS",
    help="The time limit of the GPU's work.  [default: 3600]",
)
@click.option("--list-libraries", is_flag=True, help="Only print every library that is loaded at run time.")
@click.option("--junit", type=FILE, help="Also write JUnit XML to this file.")
@click.option("--markdown", type=FILE, help="Also add a summary to this file, such as $GITHUB_STEP_SUMMARY.")
@options.repository
@options.as_json
def command(
    target: str | None,
    python: str | None,
    variables: dict[str, str],
    flavor: Flavor | None,
    variant: Variant | None,
    fleet: tuple[str, ...],
    driver: str | None,
    list_libraries: bool,
    junit: Path | None,
    markdown: Path | None,
    repository: str,
    as_json: bool,
    **given: Any,
) -> int:
    """Check an image or an environment. TARGET is a NAME, the tag or id of any local image, or a .sif file."""
    request = TargetRequest(target, python, repository, flavor, variant, variables)
    given["machines"] = named_machines(fleet, driver)
    chosen = CheckOptions(**{name: value for name, value in given.items() if value is not None})
    if list_libraries:
        _list_libraries(request, chosen, as_json)
        return 0

    # Before the checks, so that a wrong path does not waste them.
    for path in (junit, markdown):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
    name, report = check(request, chosen, say)
    if as_json:
        print_json(report.as_json() | {"image": name if target else None})
    else:
        print_report(report)
    if junit:
        write_text(junit, report_files.junit(name, report))
    if markdown:
        with markdown.open("a", encoding="utf-8") as file:
            file.write(report_files.markdown(name, report))
    if report.unfinished:
        say(f"{plural(len(report.unfinished), 'check')} ran out of time. See --timeout and --execution-timeout.")
    if report.failed:
        return StepFailed.exit_status
    return Unavailable.exit_status if report.unfinished else 0


def _list_libraries(request: TargetRequest, chosen: CheckOptions, as_json: bool) -> None:
    listing = libraries_of(request, chosen)
    if as_json:
        print_json(asdict(listing))
    else:
        echo("\n".join(listing.libraries))
    if listing.missing:
        raise StepFailed(f"the list lacks {', '.join(listing.missing)}", "They do not load. `builder test` says why.")
