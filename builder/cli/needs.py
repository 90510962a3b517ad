from typing import Any

import click

from builder.cli import options
from builder.cli.output import print_json, print_table
from builder.gpus.drivers import lowest_driver
from builder.lock.inquiry import ReleaseNeeds, ask
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs


@click.command("needs")
@click.argument("requirement")
@options.as_json
def command(requirement: str, as_json: bool) -> None:
    """Say what a release asks for, from its wheel. Give tensorflow==2.4.1 or the like, or a wheel's path."""
    # This takes longer to import than `builder --help` takes to run.

    answer = ask(requirement)
    found = answer.release
    if as_json:
        print_json(_entry(answer))
    elif found.needs:
        click.secho(f"{found.distribution} {found.version}", bold=True)
        rows = describe(answer.key, found.needs)
        driver = lowest_driver(found.needs.cuda)
        rows += [["driver", f"{driver} or later" if driver else "not known"], ["Python", ", ".join(found.pythons)]]
        print_table([*rows, ["install", answer.gpu_build or ""]], indent="  ")
    else:
        other = f"The GPU build is {answer.gpu_build}." if answer.gpu_build else "The index has no GPU build."
        click.echo(f"{found.distribution} {found.version} is built for the CPU only. {other}")


def describe(key: str, needs: Needs) -> list[list[str]]:
    cuda = needs.cuda + " or a later minor" * FRAMEWORKS[key].takes_later_cuda
    rows = [
        ["CUDA", cuda + ", which comes with the wheel" * needs.own_cuda],
        ["cuDNN", needs.cudnn],
        ["TensorRT", needs.tensorrt or "none"],
        ["loads", " ".join(needs.libraries)],
        ["on demand", " ".join([*needs.late_libraries, *needs.tensorrt_libraries])],
        ["GPU code", " ".join(needs.compute_capabilities) or "not stated by the wheel"],
    ]
    return [row for row in rows if row[1]]


def _entry(answer: "ReleaseNeeds") -> dict[str, Any]:
    found, needs = answer.release, answer.release.needs
    optional = [*needs.late_libraries, *needs.tensorrt_libraries] if needs else []
    return {
        "framework": answer.key,
        "distribution": found.distribution,
        "version": found.version,
        "gpu": bool(needs),
        "gpu_build": answer.gpu_build,
        "cuda": needs and needs.cuda,
        "cudnn": needs and needs.cudnn.partition(".")[0],
        "cudnn_version": needs and needs.cudnn,
        "tensorrt": needs and needs.tensorrt,
        "libraries": [*needs.libraries, *optional] if needs else [],
        "optional_libraries": optional,
        "own_cuda": bool(needs and needs.own_cuda),
        "compute_capabilities": needs.compute_capabilities if needs else [],
        "driver": needs and lowest_driver(needs.cuda),
        "pythons": found.pythons,
    }
