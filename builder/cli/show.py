from dataclasses import asdict

import click

from builder.catalog.fit import fit
from builder.catalog.images import find_one
from builder.catalog.lock import Lock
from builder.catalog.stack import DEBIAN_IMAGE, CondaPackage, Wheel
from builder.cli import hardware, options
from builder.cli.entry import entry
from builder.cli.needs import describe
from builder.cli.output import print_json, print_table, say
from builder.gpus.cards import Capability, written
from builder.gpus.fit import Fit, generations
from builder.needs.nvidia_wheels import component
from builder.workflows.locks import locked


@click.command("show")
@click.argument("name")
@hardware.gpu
@hardware.driver
@options.as_json
def command(name: str, gpu: Capability | None, driver: str | None, as_json: bool) -> None:
    """Show an image's pins, where each comes from, and the GPUs that it runs on."""
    image = find_one(name)
    lock = locked(image, say)
    fits = {each: fit(lock, each, driver) for each in ([gpu] if gpu else generations())}
    if as_json:
        gpus = {written(each): asdict(found) for each, found in fits.items()}
        details = {"gpus": gpus, "lock_digest": lock.digest, "lock": lock.model_dump(mode="json")}
        print_json(entry(image, lock, gpu, driver) | details)
        return
    for heading, rows in [
        (f"{image.name}: {lock.title}", _overview(lock)),
        (f"\nGPUs, with {f'driver {driver}' if driver else 'a current driver'}", _gpus(fits)),
        (
            "\nnvidia flavor (pins attested by these sources, not resolved against NVIDIA's servers)",
            _nvidia(lock),
        ),
        ("\nportable flavor (pinned by SHA-256)", _portable(lock)),
    ]:
        click.secho(heading, bold=True)
        print_table(rows, indent="  ")


def _overview(lock: Lock) -> list[list[str]]:
    several = len(lock.needs) > 1
    return [
        *(row for key, needs in lock.needs.items() for row in [*[[f"{key}:", ""]] * several, *describe(key, needs)]),
        ["driver", f"{lock.stack.driver} or later"],
        ["Python", f"{lock.python.version} from conda-forge"],
        ["packages", f"{len(lock.wheels)} from PyPI, as of {lock.as_of}"],
        *([["added", ", ".join(f"{each.name} {each.version}" for each in lock.added.wheels)]] if lock.added else []),
        ["lock", lock.digest],
    ]


def _gpus(fits: dict[Capability, Fit]) -> list[list[str]]:
    examples = {each: facts["example"] for each, facts in generations().items()}
    return [
        [written(each), f"like {examples[each]}" if each in examples else "", *hardware.verdict(asdict(found))]
        for each, found in fits.items()
    ]


def _nvidia(lock: Lock) -> list[list[str]]:
    nvidia = lock.stack.nvidia
    packages = [[package.pin, package.evidence] for package in nvidia.all_packages]
    return [[nvidia.base.image, nvidia.base.evidence], *packages, *_from_wheels(lock)]


def _portable(lock: Lock) -> list[list[str]]:
    rows = [[DEBIAN_IMAGE, "Docker Hub, or bootstrapped from Debian's archive"]]
    rows += [*map(_source, lock.stack.portable.all_packages), *_from_wheels(lock)]
    lacks_tensorrt = lock.tensorrt("nvidia") and not lock.tensorrt("portable")
    return [*rows, ["TensorRT", "none in this flavor"]] if lacks_tensorrt else rows


def _from_wheels(lock: Lock) -> list[list[str]]:
    return [_source(wheel) for wheel in lock.wheels if component(wheel.name)]


def _source(package: CondaPackage | Wheel) -> list[str]:
    return [package.pin.partition("@")[0], "conda-forge" if isinstance(package, CondaPackage) else "PyPI"]
