from dataclasses import asdict
from typing import Any

import click

from builder.catalog.images import Image, catalog, matching, unknown
from builder.catalog.lock import Lock
from builder.cli import hardware, options
from builder.cli.output import print_json, print_table, say
from builder.fields import FLAVORS
from builder.gpus.cards import Capability
from builder.gpus.fit import fit
from builder.store import locked
from builder.versions import series


@click.command("list")
@click.argument("pattern", required=False)
@hardware.gpu
@hardware.driver
@options.as_json
def command(pattern: str | None, gpu: Capability | None, driver: str | None, as_json: bool) -> None:
    """List the catalog, or the names that match or contain PATTERN. With --gpu or --driver, say which run."""
    images = matching(pattern) or matching(f"*{pattern}*") if pattern else catalog()
    if pattern and not images:
        raise unknown(pattern)
    locks = {image: locked(image, say) for image in images}
    if as_json:
        print_json([summary(image, lock, gpu, driver) for image, lock in locks.items()])
    elif gpu or driver:
        rows = [[image.name, *hardware.verdict(fit(lock, gpu, driver))] for image, lock in locks.items()]
        print_table([["NAME", "VERDICT", "WHY"], *rows])
    else:
        rows = [_row(summary(image, lock)) for image, lock in locks.items()]
        print_table([["NAME", "FRAMEWORK", "PYTHON", "CUDA", "CUDNN", "TENSORRT"], *rows])


def summary(image: Image, lock: Lock, gpu: Capability | None = None, driver: str | None = None) -> dict[str, Any]:
    tensorrt = {flavor: pinned.version if (pinned := lock.tensorrt(flavor)) else None for flavor in FLAVORS}
    return {
        "name": image.name,
        "frameworks": lock.spec.frameworks,
        "python": series(lock.python.version),
        "cuda": lock.stack.cuda,
        "cudnn": lock.stack.cudnn,
        "tensorrt": tensorrt["nvidia"],
        "tensorrt_by_flavor": tensorrt,
        "driver": lock.stack.driver,
        "fit": asdict(fit(lock, gpu, driver)) if gpu or driver else None,
    }


def _row(entry: dict[str, Any]) -> list[str]:
    frameworks = ", ".join(f"{key} {version}" for key, version in entry["frameworks"].items())
    tensorrt = entry["tensorrt"] or "none"
    if entry["tensorrt"] and not entry["tensorrt_by_flavor"]["portable"]:
        tensorrt += " (nvidia flavor only)"
    return [entry["name"], frameworks, entry["python"], entry["cuda"], entry["cudnn"], tensorrt]
