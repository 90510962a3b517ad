"""Findings as people read them."""

from collections.abc import Sequence

import click

from builder.cli.output import echo, print_table
from builder.diagnose.causes import Finding, causes
from builder.support.errors import StepFailed

COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


def print_findings(findings: Sequence[Finding]) -> None:
    for number, finding in enumerate(findings):
        severity = click.style(finding.severity, COLOURS[finding.severity], bold=True)
        if number > 0:
            echo()
        echo(f"{severity}: {finding.cause}")
        avoid = causes()[finding.cause].avoid
        rows = {"what": finding.message, "seen": "\n".join(finding.evidence), "fix": finding.fix, "avoid": avoid}
        print_table([[name, text] for name, text in rows.items() if text], indent="  ")


def exit_status(findings: Sequence[Finding]) -> int:
    return StepFailed.exit_status if any(finding.severity == "error" for finding in findings) else 0
