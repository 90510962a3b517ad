"""The options that describe a machine, and the verdict on it."""

import re
from typing import Any

import click

from builder.gpus.cards import Capability, capability_of
from builder.support.errors import BadInput

VERDICTS = {
    "natively": ("runs natively", "green"),
    "after compiling": ("compiles first", "yellow"),
    "no": ("cannot run", "red"),
    "unknown": ("may run", None),
}


def _gpu(context: click.Context, option: click.Parameter, name: str | None) -> Capability | None:
    return None if name is None else capability_of(name)


def _driver(context: click.Context, option: click.Parameter, version: str | None) -> str | None:
    if version is not None and not re.fullmatch(r"[1-9]\d{2,3}(\.\d{1,3}){0,2}", version.strip(), re.ASCII):
        remedy = "Give the Driver Version that nvidia-smi prints, such as 550.54, not its CUDA Version."
        raise BadInput(f"{version[:60]!r} is not a driver version", remedy)
    return version and version.strip()


gpu = click.option("--gpu", metavar="NAME", callback=_gpu, help='Such as "RTX 4090", A100 or 8.9.')
driver = click.option("--driver", metavar="VERSION", callback=_driver, help="Such as 550.54.")


def verdict(fit: dict[str, Any]) -> list[str]:
    """Two cells of a table: whether, and why."""
    words, colour = VERDICTS[fit["runs"]]
    return [click.style(words, fg=colour), ". But ".join([fit["reason"], *fit["caveats"]])]
