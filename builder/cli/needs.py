from typing import Any

import click

from builder.cli import options, package_needs
from builder.cli.needs_table import needs_rows
from builder.cli.output import echo, print_json, print_table
from builder.gpus.drivers import lowest_driver
from builder.lock.inquiry import ReleaseNeeds, ask
from builder.lock.package_inquiry import PackageNeeds


@click.command("needs")
@click.argument("requirement")
@options.as_json
def command(requirement: str, as_json: bool) -> None:
    """Say what a GPU package asks for, from its wheel. Give ctranslate2==4.5.0 or the like, or a wheel's path."""
    answer = ask(requirement)
    if as_json:
        print_json(package_needs.as_json(answer) if isinstance(answer, PackageNeeds) else _as_json(answer))
    elif isinstance(answer, PackageNeeds):
        echo(click.style(str(answer.package), bold=True))
        print_table(package_needs.as_rows(answer), indent="  ")
    else:
        _print(answer)


def _print(answer: ReleaseNeeds) -> None:
    release = answer.release
    title = f"{release.distribution} {release.version}"
    if not release.needs:
        advice = f"The GPU build is {answer.gpu_build}." if answer.gpu_build else "The index has no GPU build."
        echo(f"{title} is built for the CPU only. {advice}")
        return
    driver = lowest_driver(release.needs.cuda)
    rows = needs_rows(answer.key, release.needs)
    rows.append(["driver", f"{driver} or later" if driver else "not known"])
    rows.append(["Python", ", ".join(release.pythons)])
    rows.append(["install", answer.gpu_build or ""])
    echo(click.style(title, bold=True))
    print_table(rows, indent="  ")


def _as_json(answer: ReleaseNeeds) -> dict[str, Any]:
    release = answer.release
    needs = release.needs
    optional = [*needs.late_libraries, *needs.tensorrt_libraries] if needs else []
    return {
        "framework": answer.key,
        "distribution": release.distribution,
        "version": release.version,
        "gpu": needs is not None,
        "gpu_build": answer.gpu_build,
        "cuda": needs.cuda if needs else None,
        "cudnn": needs.cudnn.partition(".")[0] if needs else None,
        "cudnn_version": needs.cudnn if needs else None,
        "tensorrt": needs.tensorrt if needs else None,
        "libraries": [*needs.libraries, *optional] if needs else [],
        "optional_libraries": optional,
        "own_cuda": needs.own_cuda if needs else False,
        "compute_capabilities": needs.compute_capabilities if needs else [],
        "driver": lowest_driver(needs.cuda) if needs else None,
        "pythons": release.pythons,
    }
