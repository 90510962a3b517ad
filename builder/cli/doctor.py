import json
import platform
from pathlib import Path
from typing import Any

import click

from builder.cli import installed_version, options
from builder.cli.findings import exit_status, print_findings
from builder.cli.output import print_json, print_table, say
from builder.cli.test import subject_of
from builder.support.secrets import without_secrets
from builder.workflows.doctor import chain, facts

COLOURS = {"fine": "green", "broken": "red", "warning": "yellow", "unchecked": None}


@click.command("doctor")
@click.option("--python", metavar="PATH", help="The environment to check. By default, the python3 on PATH.")
@click.option("--image", metavar="REF", help="Check this NAME or local image in its place.")
@options.repository
@options.as_json
def command(python: str | None, image: str | None, repository: str, as_json: bool) -> int:
    """Find where the chain from the GPU to the framework breaks. It changes nothing."""
    say(f"Looking at this machine and at {image or python or chain.default_python()}")
    machine, chosen = facts.this_machine(), python or (None if image else chain.default_python())
    links = chain.walk(machine, lambda: subject_of(image, chosen, None, repository), bool(python or image), bool(image))
    findings, images = chain.findings_of(links), chain.fitting_images(machine)
    if as_json:
        answer = {
            "findings": [finding.as_json() for finding in findings],
            "links": [{"name": link.name, "status": link.status, "detail": link.detail} for link in links],
            "images": images,
            "system": f"{machine.system} {platform.machine()}",
            "builder": installed_version(),
        }
        print_json(_fit_to_share(json.loads(json.dumps(answer))))
        return exit_status(findings)
    print_table([[link.name, click.style(link.status, COLOURS[link.status]), link.detail] for link in links])
    if findings:
        click.echo()
        print_findings(findings)
    click.echo("\nImages that fit this machine:")
    reason = (
        "none runs natively; `builder list --gpu NAME` says why" if machine.nvml.gpus else "none, until a GPU answers"
    )
    print_table([["", ", ".join(images) or f"{reason}. All can be built, checked and run on the CPU."]])
    return exit_status(findings)


def _fit_to_share(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _fit_to_share(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_fit_to_share(each) for each in value]
    home = str(Path.home())
    return without_secrets(value.replace(home, "~") if len(home) > 1 else value) if isinstance(value, str) else value
