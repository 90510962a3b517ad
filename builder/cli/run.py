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


def _as_words(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    try:
        words = [word for text in texts for word in shlex.split(text)]
    except ValueError:
        raise click.BadParameter("close every quote") from None
    if words and not words[0].startswith("-"):
        # The client would take the word for the image's name.
        raise click.BadParameter("begin with an option, as in --docker-args='--ipc host'")
    return words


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
@click.option(
    "--env-file",
    "variable_files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Set the variables in a file, as for docker run.",
)
@click.option(
    "-p", "--publish", "published", multiple=True, metavar="[IP:]HOST:IMAGE", help="Publish a port, as for docker run."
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
    callback=options.none_unless_given,
    help="The port on loopback for JupyterLab. If given, also for the spec's first port, or else for the same one.",
)
@click.option(
    "--docker-args",
    "other_options",
    multiple=True,
    metavar="OPTIONS",
    callback=_as_words,
    help="Any other options of docker run, as in --docker-args='--ipc host --ulimit memlock=-1'.",
)
@options.backend
@options.registry
@options.repository
@options.locked
def command(
    name: str,
    program: tuple[str, ...],
    flavor: Flavor | None,
    variant: Variant | None,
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
