"""The options that describe a machine, and the verdict on it."""

import re
from typing import Any

import click

from builder.cli.output import say
from builder.gpus.cards import Capability, gpu_named_by_user, is_known, written
from builder.support.errors import BadInput

DRIVER_VERSION = r"[1-9]\d{2,3}(\.\d{1,3}){0,2}"
VERDICTS = {
    "natively": ("runs natively", "green"),
    "after compiling": ("compiles first", "yellow"),
    "no": ("cannot run", "red"),
    "unknown": ("may run", None),
}


def _gpu(context: click.Context, option: click.Parameter, name: str | None) -> Capability | None:
    return None if name is None else _capability(name)


def _gpus(context: click.Context, option: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        _capability(name)
    return names


def _capability(name: str) -> Capability:
    capability = gpu_named_by_user(name)
    if not is_known(capability):
        say(f"warning: builder knows no GPU of compute capability {written(capability)}, so the verdicts are guesses.")
    return capability


def _driver(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    version = text.strip()
    if not re.fullmatch(DRIVER_VERSION, version, re.ASCII):
        fix = "Give the Driver Version that nvidia-smi prints, such as 550.54, not its CUDA Version."
        raise BadInput(f"{text[:60]!r} is not a driver version", fix)
    return version


gpu = click.option("--gpu", metavar="NAME", callback=_gpu, help='Judge for this GPU, such as "RTX 4090", A100 or 8.9.')
fleet = click.option(
    "--gpu",
    "fleet",
    metavar="NAME",
    multiple=True,
    callback=_gpus,
    help='Also judge whether it runs on this GPU, such as "RTX 5090", A100 or 8.9. Repeat it for several.',
)
driver = click.option("--driver", metavar="VERSION", callback=_driver, help="Judge for this driver, such as 550.54.")


def verdict(fit: dict[str, Any]) -> list[str]:
    """Return two cells of a table: whether the image runs, and why."""
    words, colour = VERDICTS[fit["runs"]]
    return [click.style(words, fg=colour), ". But ".join([fit["reason"], *fit["caveats"]])]
