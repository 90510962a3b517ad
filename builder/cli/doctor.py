import platform
from pathlib import Path
from typing import Any

import click

from builder.cli import installed_version, options
from builder.cli.findings import exit_status, print_findings
from builder.cli.output import echo, print_json, print_table, say
from builder.support.secrets import without_secrets
from builder.workflows.doctor.chain import Diagnosis, diagnose

COLOURS = {"fine": "green", "broken": "red", "warning": "yellow", "unchecked": None}


@click.command("doctor")
@click.option("--python", metavar="PATH", help="The environment to check. By default, the python3 on PATH.")
@click.option("--image", metavar="REF", help="Check this NAME or local image instead.")
@options.repository
@options.as_json
def command(python: str | None, image: str | None, repository: str, as_json: bool) -> int:
    """Find where the chain from the GPU to the framework breaks. It changes nothing."""
    diagnosis = diagnose(image, python, repository, say)
    if as_json:
        print_json(_fit_to_share(_as_json(diagnosis)))
    else:
        _print(diagnosis)
    return exit_status(diagnosis.findings)


def _print(diagnosis: Diagnosis) -> None:
    print_table([[link.name, click.style(link.status, COLOURS[link.status]), link.detail] for link in diagnosis.links])
    if diagnosis.findings:
        echo()
        print_findings(diagnosis.findings)

    on_the_cpu = "All can be built, checked and run on the CPU."
    if diagnosis.fitting_images:
        images = ", ".join(diagnosis.fitting_images)
    elif diagnosis.machine.nvml.gpus:
        images = f"none runs natively; `builder list --gpu NAME` says why. {on_the_cpu}"
    else:
        images = f"none, until a GPU answers. {on_the_cpu}"
    echo("\nImages that fit this machine:")
    print_table([[images]], indent="  ")


def _as_json(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "findings": [finding.as_json() for finding in diagnosis.findings],
        "links": [{"name": link.name, "status": link.status, "detail": link.detail} for link in diagnosis.links],
        "images": diagnosis.fitting_images,
        "system": f"{diagnosis.machine.system} {platform.machine()}",
        "builder": installed_version(),
    }


def _fit_to_share(value: Any) -> Any:
    """Return the value with no secret and no home folder in any of its texts."""
    if isinstance(value, dict):
        return {key: _fit_to_share(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_fit_to_share(each) for each in value]
    if not isinstance(value, str):
        return value
    home = str(Path.home())
    if home != "/":
        value = value.replace(home, "~")
    return without_secrets(value)
