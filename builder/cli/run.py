import os
import shlex
import shutil
import signal
import subprocess
from typing import Any

import click

from builder.catalog.choices import Backend, Flavor, Variant
from builder.cli import options
from builder.cli.output import say
from builder.gpus.selection import Selection
from builder.support.errors import Unavailable
from builder.workflows.build import BuildOptions
from builder.workflows.run import RunOptions, run_line


@click.command("run")
@click.argument("name")
@click.argument("program", metavar="[-- COMMAND]", nargs=-1)
@options.flavor_or_auto
@options.variant
@options.gpus
@click.option("--cpu", is_flag=True, help="Run with no GPU.")
@click.option("--dry-run", is_flag=True, help="Build nothing; print the `docker run` line.")
@options.pull
@click.option(
    "-e", "--env", "variables", multiple=True, metavar="NAME[=VALUE]", help="Set a variable, as for docker run."
)
@click.option("-v", "--volume", "volumes", multiple=True, metavar="HOST:IMAGE", help="Mount a path, as for docker run.")
@click.option(
    "--shm-size",
    "shared_memory",
    default="8g",
    show_default=True,
    help="The size of /dev/shm. Only what is used takes memory.",
)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8888,
    show_default=True,
    help="The port on loopback at which JupyterLab listens.",
)
@options.backend
@options.registry
@options.repository
@options.locked
def command(
    name: str,
    program: tuple[str, ...],
    flavor: Flavor | None,
    variant: Variant,
    gpus: Selection,
    cpu: bool,
    pull: bool,
    backend: Backend | None,
    repository: str,
    locked: bool,
    **given: Any,
) -> int:
    """Start an image with a GPU, in this folder. It is built first if it is missing or out of date."""
    chosen = RunOptions(build=BuildOptions(repository, flavor, pull, backend), gpus=None if cpu else gpus, **given)
    line = run_line(name, variant, program, chosen, locked, say)
    if chosen.dry_run:
        click.echo(shlex.join(line))
        return 0
    return _hand_over(line)


def _hand_over(line: list[str]) -> int:
    """Let the engine's client take this process's place, with its terminal, its signals and its exit status."""
    if not shutil.which(line[0]):
        raise Unavailable(f"there is no `{line[0]}` command", "Install the engine's client, or use --dry-run.")
    if os.name == "posix":
        # Python ignores it, and the client would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(line[0], line)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(line)
