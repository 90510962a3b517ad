from typing import Any

import click

from builder.catalog.images import Image, catalog, matching, unknown
from builder.catalog.lock import Lock
from builder.cli import options
from builder.cli.output import print_json, print_table, say
from builder.fields import FLAVORS
from builder.store import locked
from builder.versions import series


@click.command("list")
@click.argument("pattern", required=False)
@options.as_json
def command(pattern: str | None, as_json: bool) -> None:
    """List the catalog, or the names that match or contain PATTERN."""
    images = matching(pattern) or matching(f"*{pattern}*") if pattern else catalog()
    if pattern and not images:
        raise unknown(pattern)
    entries = [summary(image, locked(image, say)) for image in images]
    if as_json:
        print_json(entries)
    else:
        print_table([["NAME", "FRAMEWORK", "PYTHON", "CUDA", "CUDNN", "TENSORRT"], *map(_row, entries)])


def summary(image: Image, lock: Lock) -> dict[str, Any]:
    tensorrt = {flavor: pinned.version if (pinned := lock.tensorrt(flavor)) else None for flavor in FLAVORS}
    return {
        "name": image.name,
        "frameworks": lock.spec.frameworks,
        "python": series(lock.python.version),
        "cuda": lock.stack.cuda,
        "cudnn": lock.stack.cudnn,
        "tensorrt": tensorrt["nvidia"],
        "tensorrt_by_flavor": tensorrt,
    }


def _row(entry: dict[str, Any]) -> list[str]:
    frameworks = ", ".join(f"{key} {version}" for key, version in entry["frameworks"].items())
    tensorrt = entry["tensorrt"] or "none"
    if entry["tensorrt"] and not entry["tensorrt_by_flavor"]["portable"]:
        tensorrt += " (nvidia flavor only)"
    return [entry["name"], frameworks, entry["python"], entry["cuda"], entry["cudnn"], tensorrt]
