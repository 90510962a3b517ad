from dataclasses import asdict

import click

from builder.catalog.labels import libraries_of
from builder.catalog.lock import Lock
from builder.catalog.slim import as_installed
from builder.catalog.stack import DEBIAN_IMAGE, CondaPackage, Wheel
from builder.cli import hardware, options
from builder.cli.needs_table import needs_rows
from builder.cli.output import echo, print_json, print_table, say
from builder.gpus.cards import Capability, written
from builder.gpus.fit import Fit
from builder.gpus.support import generations
from builder.needs.nvidia_wheels import component
from builder.workflows.show import show


@click.command("show")
@click.argument("name")
@hardware.gpu
@hardware.driver
@options.locked
@options.as_json
def command(name: str, gpu: Capability | None, driver: str | None, locked: bool, as_json: bool) -> None:
    """Show an image's pins, where each comes from, and the GPUs that it runs on."""
    shown = show(name, gpu, driver, locked, say)
    if as_json:
        gpus = {written(capability): asdict(fit) for capability, fit in shown.fits.items()}
        whole = shown.lock.model_dump(mode="json")
        print_json(shown.entry | {"gpus": gpus, "lock_digest": shown.lock.digest, "lock": whole})
        return
    lock = as_installed(shown.lock)
    _section(f"{shown.entry['name']}: {lock.title}", _overview(shown.lock))
    _section(f"\nGPUs, with driver {driver}" if driver else "\nGPUs, with a current driver", _gpus(shown.fits))
    _section("\nnvidia flavor (pins attested by these sources, not resolved against NVIDIA's servers)", _nvidia(lock))
    _section("\nportable flavor (pinned by SHA-256)", _portable(lock))


def _section(heading: str, rows: list[list[str]]) -> None:
    echo(click.style(heading, bold=True))
    print_table(rows, indent="  ")


def _overview(lock: Lock) -> list[list[str]]:
    rows = []
    for framework, needs in lock.needs.items():
        if len(lock.needs) > 1:
            rows.append([f"{framework}:", ""])
        rows += needs_rows(framework, needs)
    if not lock.needs:
        rows += [["CUDA", lock.stack.cuda], ["cuDNN", lock.stack.cudnn or "-"], ["has", " ".join(libraries_of(lock))]]
    rows.append(["driver", f"{lock.stack.driver} or later"])
    rows.append(["Python", f"{lock.python.version} from conda-forge"])
    rows.append(["packages", f"{len(lock.wheels)} from PyPI, as of {lock.as_of}"])
    added = lock.additions
    lists = {
        "added": [*(f"{each.name} {each.version}" for each in (*added.wheels, *added.libraries)), *added.sources],
        "compiled": [extension.name for extension in added.compiled],
        "left out": list(lock.left_out),
    }
    rows += [[title, ", ".join(things)] for title, things in lists.items() if things]
    rows.append(["lock", lock.digest])
    return rows


def _gpus(fits: dict[Capability, Fit]) -> list[list[str]]:
    rows = []
    for capability, fit in fits.items():
        generation = generations().get(capability)
        example = f"like {generation['example']}" if generation else ""
        rows.append([written(capability), example, *hardware.verdict(asdict(fit))])
    return rows


def _nvidia(lock: Lock) -> list[list[str]]:
    nvidia = lock.stack.nvidia
    packages = [[package.pin, package.evidence] for package in nvidia.all_packages]
    return [[nvidia.base.image, nvidia.base.evidence], *packages, *_from_wheels(lock)]


def _portable(lock: Lock) -> list[list[str]]:
    rows = [[DEBIAN_IMAGE, "Docker Hub, or bootstrapped from Debian's archive"]]
    rows += [*map(_source, lock.stack.portable.all_packages), *_from_wheels(lock)]
    if lock.tensorrt("nvidia") and not lock.tensorrt("portable"):
        rows.append(["TensorRT", "none in this flavor"])
    return rows


def _from_wheels(lock: Lock) -> list[list[str]]:
    return [_source(wheel) for wheel in lock.wheels if component(wheel.name)]


def _source(package: CondaPackage | Wheel) -> list[str]:
    if isinstance(package, CondaPackage):
        return [package.file, "conda-forge"]
    return [package.exact, "PyPI"]
