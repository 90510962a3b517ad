"""A report as a table that is read at a glance."""

from dataclasses import replace
from itertools import groupby

import click

from builder.catalog.report import Check, Report
from builder.cli.output import print_table

COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow", "warning": "yellow"}


def print_report(report: Report) -> None:
    rows, proof = [], None
    for check in folded(report.checks):
        result = click.style(check.result.upper() if check.status == "failed" else check.result, COLOURS[check.result])
        rows.append([check.proof if check.proof != proof else "", check.id, result, check.detail])
        proof = check.proof
    print_table([["PROOF", "CHECK", "RESULT", "DETAIL"], *rows])
    click.echo(report.tally)


def folded(checks: tuple[Check, ...]) -> list[Check]:
    """The libraries that pass share one row, as does the work. So do the cases that are skipped for one reason."""
    rows = []
    for (kind, framework), group in groupby(checks, _kind):
        cases = list(group)
        if kind not in ("library:", "cpu:", "execution:"):
            rows += cases
            continue
        passed = [check for check in cases if check.status == "passed"]
        others = [check for check in cases if check.status != "passed"]
        if kind == "library:":
            detail = f"{len(passed)} load, with no wrong version"
            rows += [replace(check, id=f"libraries{framework}", detail=detail) for check in passed[:1]]
            rows += [replace(check, id=f"library{framework}") for check in others]
            continue
        names = ", ".join(check.id.removeprefix(kind).removesuffix(framework) for check in passed)
        if kind != "execution:":
            rows += [replace(each, id=kind[:-1] + framework, detail=f"{names} are right") for each in passed[:1]]
        is_one_reason = len(others) > 1 and len({check.detail for check in others}) == 1
        rows += [replace(others[0], id=f"{kind}*{framework}")] if is_one_reason else others
    return rows


def _kind(check: Check) -> tuple[str, str]:
    name, at, framework = check.id.partition("@")
    return "".join(name.partition(":")[:2]), at + framework
