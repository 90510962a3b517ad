from typing import BinaryIO

import click

from builder.cli import options
from builder.cli.findings import exit_status, print_findings
from builder.cli.output import echo, print_json, say
from builder.diagnose.explain import explain


@click.command("explain")
@click.argument("log", metavar="[FILE]", type=click.File("rb"), default="-")
@options.as_json
def command(log: BinaryIO, as_json: bool) -> int:
    """Find the cause of an error in a log, and its fix. With no FILE, it reads standard input."""
    if log.isatty():
        say("Paste the log, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    findings = explain(log)
    if as_json:
        print_json({"findings": [finding.as_json() for finding in findings]})
    elif findings:
        print_findings(findings)
    else:
        echo("builder recognises nothing in this log. `builder doctor` looks at the machine itself.")
    return exit_status(findings)
