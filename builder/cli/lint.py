import os
from collections import Counter
from pathlib import Path
from typing import Any

import click

from builder.cli import hardware, options
from builder.cli.findings import COLOURS, exit_status
from builder.cli.output import echo, print_json, print_table, say
from builder.gpus.named import named_machines
from builder.lint.finding import LineFinding
from builder.support.runner_commands import defused
from builder.support.secrets import keep_secret_variables
from builder.support.words import plural
from builder.workflows.lint import Linted, LintOptions, lint

ANNOTATIONS = {"error": "error", "warning": "warning", "info": "notice"}


def _arguments(context: click.Context, option: click.Parameter, words: tuple[str, ...]) -> dict[str, str]:
    """As Docker does, take the value of a bare NAME from the environment."""
    pairs = [word.partition("=") for word in words]
    if any(not name for name, _, _ in pairs):
        raise click.BadParameter("write it like CUDA_VERSION=12.4.1")
    arguments = {name: value if sign else os.environ[name] for name, sign, value in pairs if sign or name in os.environ}
    keep_secret_variables(arguments)
    return arguments


@click.command("lint")
@click.argument("paths", metavar="[DOCKERFILE or FOLDER]...", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option(
    "--build-arg", "arguments", metavar="NAME=VALUE", multiple=True, callback=_arguments, help="As for docker build."
)
@click.option("--target", metavar="STAGE", help="Judge this stage, and not the last.")
@click.option(
    "--context",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder that COPY takes files from. By default, the Dockerfile's or one above it.",
)
@hardware.fleet
@hardware.driver
@click.option(
    "--require",
    "required",
    multiple=True,
    type=click.Choice(["tensorrt"], case_sensitive=False),
    help="Fail if a framework would not find this.",
)
@click.option("--diff", "wants_patch", is_flag=True, help="Print a patch for the errors whose fix is certain.")
@click.option("--offline", "is_offline", is_flag=True, help="Do not ask the package index.")
@click.option(
    "--github", is_flag=True, envvar="GITHUB_ACTIONS", show_envvar=True, help="Also print GitHub's annotations."
)
@options.as_json
def command(
    paths: tuple[Path, ...], fleet: tuple[str, ...], driver: str | None, github: bool, as_json: bool, **given: Any
) -> int:
    """Judge a Dockerfile of your own, with no build. A FOLDER stands for every Dockerfile in it."""
    chosen = LintOptions(machines=named_machines(fleet, driver), **given)
    results = lint(paths or [Path()], chosen)
    findings = [finding for result in results for finding in result.judgement.findings]
    if as_json:
        print_json(_as_json(results, findings, chosen.wants_patch))
    elif chosen.wants_patch:
        _print_patch(results)
    else:
        _print_for_people(results, findings)
        for finding in findings if github else ():
            click.echo(_annotation(finding))
    return exit_status(findings)


def _as_json(results: list[Linted], findings: list[LineFinding], with_patch: bool) -> dict[str, Any]:
    fits = [
        {"file": result.file.as_posix(), "gpu": each.machine.gpu, "driver": each.machine.driver}
        | {"runs": each.fit.runs, "reason": each.fit.with_caveats}
        for result in results
        for each in result.judgement.verdicts
    ]
    patch = b"".join(result.patch for result in results).decode(errors="replace")
    return {
        "findings": [finding.as_json() for finding in findings],
        "fits": fits,
        "diff": patch if with_patch else None,
    }


def _print_patch(results: list[Linted]) -> None:
    click.echo(b"".join(result.patch for result in results), nl=False)
    if left := sum(result.errors_left for result in results):
        say(f"There is no certain fix for {plural(left, 'error')}. Run this without --diff to read more.")
    elif not any(result.patch for result in results):
        say("There is no error to mend.")


def _print_for_people(results: list[Linted], findings: list[LineFinding]) -> None:
    for finding in findings:
        severity = click.style(finding.severity, COLOURS[finding.severity], bold=True)
        echo(f"{finding.file}:{finding.line}: {severity}: {finding.cause}")
        rows = [*([f"{finding.line} |", line] for line in finding.evidence), ["what", finding.message]]
        if finding.severity != "info" or finding.remedy:
            rows.append(["fix", finding.fix])
        print_table(rows, indent="  ")
        echo()
    for result in results:
        for verdict in result.judgement.verdicts:
            if not verdict.findings:
                echo(f"{result.file}: by its packages, it runs on {verdict.machine}. {verdict.fit.with_caveats}.")
    counts = Counter(finding.severity for finding in findings)
    parts = [plural(counts["error"], "error"), plural(counts["warning"], "warning"), f"{counts['info']} unknown"]
    if silenced := sum(result.judgement.silenced for result in results):
        parts.append(f"{silenced} silenced")
    echo(f"{', '.join(parts)} in {plural(len(results), 'Dockerfile')}")
    if counts["info"]:
        echo("`builder test IMAGE` tells what is unknown here, once the image is built.")


def _annotation(finding: LineFinding) -> str:
    """Return one of GitHub's workflow commands, with its signs escaped as actions/toolkit does."""
    in_text = {"%": "%25", "\r": "%0D", "\n": "%0A"}
    file = defused(finding.file).translate(str.maketrans(in_text | {":": "%3A", ",": "%2C"}))
    text = defused(f"{finding.message}\n{finding.fix}").translate(str.maketrans(in_text))
    return f"::{ANNOTATIONS[finding.severity]} file={file},line={finding.line},title={finding.cause}::{text}"
