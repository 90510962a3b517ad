"""Prints the error that ends a command: for people on standard error, and with --json for programs too."""

import errno
import json
from typing import Any

import click

from builder.cli.output import Invocation, echo_json, say
from builder.support.errors import BadInput, BuilderError, Unavailable
from builder.support.secrets import without_secrets

INTERRUPTED = 130


def report_error(error: BuilderError | OSError | click.ClickException | click.Abort, invocation: Invocation) -> int:
    """Print the error, and return the exit status."""
    if isinstance(error, click.Abort):
        say("interrupted")
        known = BuilderError("interrupted", "Run the command again.", code="interrupted")
        status = INTERRUPTED
    elif isinstance(error, click.ClickException):
        error.show()
        known = BuilderError(error.format_message(), "`--help` lists the options.", code="usage")
        status = error.exit_code
    else:
        known = error if isinstance(error, BuilderError) else _file_error(error)
        print_error(known)
        status = known.exit_status
    if invocation.wants_json and not invocation.has_printed_json:
        echo_json(json.dumps({"error": error_as_json(known)}, indent=2))
    return status


def print_error(error: BuilderError) -> None:
    lines = [error.summary, *error.explanation]
    if error.log:
        lines.append(f"Full log: {error.log}")
    text = without_secrets("\n  ".join(lines))
    say(f"{click.style('error:', fg='red', bold=True)} {text}")


def error_as_json(error: BuilderError) -> dict[str, Any]:
    return {
        "code": error.code,
        "summary": without_secrets(error.summary),
        "where": without_secrets(error.where) if error.where else None,
        "details": [without_secrets(line) for line in error.details],
        "fix": without_secrets(error.fix) if error.fix else None,
        "log": str(error.log) if error.log else None,
    }


def _file_error(error: OSError) -> BuilderError:
    file = error.filename or "a file"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        summary = f"the disk is full: cannot write {file}"
        return Unavailable(summary, "Free some space and run this again.", code="disk-full")
    return BadInput(f"cannot use {file}: {error.strerror or error}", "Check its path and permissions.")
