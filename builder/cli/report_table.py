"""A report as a table that is read at a glance."""

from collections import Counter

import click

from builder.cli.output import print_table
from builder.report import Check, Report

COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow"}


def print_report(report: Report) -> None:
    rows, proof = [], None
    for check in _libraries_folded(report.checks):
        status = click.style(
            check.status.upper() if check.status == "failed" else check.status, fg=COLOURS[check.status]
        )
        rows.append([check.proof if check.proof != proof else "", check.id.partition(":")[0], status, check.detail])
        proof = check.proof
    print_table([["PROOF", "CHECK", "RESULT", "DETAIL"], *rows])
    counts = Counter(check.status for check in report.checks)
    click.echo(", ".join(f"{counts[status]} {status}" for status in ("passed", "failed", "skipped")))


def _libraries_folded(checks: tuple[Check, ...]) -> list[Check]:
    """The libraries that pass share one row. Any other keeps its own."""
    sound = [check for check in checks if check.id.startswith("library:") and check.status == "passed"]
    if not sound:
        return list(checks)
    summary = Check("libraries", "passed", f"{len(sound)} load, with no wrong version", sound[0].proof)
    return [summary if check is sound[0] else check for check in checks if check not in sound[1:]]
