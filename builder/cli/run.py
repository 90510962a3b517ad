import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

import click

from builder.catalog.choices import FLAVORS, Backend, Flavor, Variant
from builder.catalog.images import ImageDefinition, find_one
from builder.catalog.lock import Lock
from builder.cli import options
from builder.cli.build import build_with_progress
from builder.cli.output import say
from builder.engine import jit_cache
from builder.engine.connection import Engine, connect
from builder.engine.launch import Client
from builder.gpus.nvml import DriverInfo
from builder.gpus.selection import Selection
from builder.host.logs import open_progress
from builder.host.repository import find_registry
from builder.support.errors import StepFailed, Unavailable
from builder.workflows.build import BuildOptions
from builder.workflows.locks import locked
from builder.workflows.run import Launch, docker_run, user_for, warnings_for
from builder.workflows.transfer import fetch


@click.command("run")
@click.argument("name")
@click.argument("program", metavar="[-- COMMAND]", nargs=-1)
@options.flavor_or_auto
@options.variant
@options.gpus
@click.option("--cpu", is_flag=True, help="Run with no GPU.")
@click.option("--dry-run", is_flag=True, help="Build nothing; print the `docker run` line.")
@click.option("--pull/--no-pull", default=True, help="--no-pull contacts no container registry.")
@click.option("-e", "--env", "variables", multiple=True, metavar="NAME[=VALUE]", help="As for docker run.")
@click.option("-v", "--volume", "volumes", multiple=True, metavar="HOST:IMAGE", help="As for docker run.")
@click.option("--shm-size", "shared_memory", default="8g", show_default=True, help="Only what is used takes memory.")
@click.option(
    "--port", type=click.IntRange(1, 65535), default=8888, show_default=True, help="JupyterLab's, on loopback."
)
@options.backend
@options.registry
@options.repository
def command(
    name: str,
    program: tuple[str, ...],
    flavor: Flavor | None,
    variant: Variant,
    gpus: Selection,
    cpu: bool,
    dry_run: bool,
    pull: bool,
    backend: Backend | None,
    registry: str | None,
    repository: str,
    **given: Any,
) -> int:
    """Start an image with a GPU, in this folder. It is built first if it is missing or out of date."""
    image = find_one(name)
    lock = locked(image, say, variant)
    try:
        for warning in [] if cpu else warnings_for(lock, DriverInfo.of_host(), gpus):
            say(warning)
    except Unavailable as lack:
        if not dry_run:
            raise
        say(f"On this host, {lack}")

    tag, is_rootless, client = image.tag(repository, flavor or "nvidia", variant), False, Client()
    # A line can be printed with no engine.
    with suppress(*[Unavailable] * dry_run), connect() as engine:
        is_rootless, client = engine.capabilities.is_rootless, engine.client(None)
        if engine.capabilities.is_remote:
            raise Unavailable("a remote engine cannot mount this folder", "Run builder there, or use --dry-run.")
        current = _current_tag(engine, image, lock, flavor, repository)
        if pull and not (current or dry_run or lock.spec.files):
            current = _pulled(engine, image, lock, flavor, registry, repository)
        # Copied files are not in the lock. The engine's cache knows whether they have changed.
        is_due = not dry_run and (not current or lock.spec.files)
        tag = _built(engine, image, lock, BuildOptions(repository, flavor, pull, backend)) if is_due else current or tag
        if is_due or current:
            client = engine.client(tag)
    if not client.has_init:
        say("Podman lacks catatonit, so the program runs as process 1 and ignores signals that it does not handle.")
    has_terminal, as_caller = sys.stdin.isatty() and sys.stdout.isatty(), os.name == "posix" and not is_rootless
    launch = Launch(None if cpu else gpus, has_terminal=has_terminal, as_caller=as_caller, **given)
    if os.name == "posix" and not user_for(lock, launch):
        say("JupyterLab does not run as root, who owns this folder in the container, so it may be unable to use it.")
    line = docker_run(client, tag, lock, launch, program)
    jit_cache.on_host().mkdir(parents=True, exist_ok=True)
    if dry_run:
        click.echo(shlex.join(line))
        return 0
    return _hand_over(line)


def _current_tag(
    engine: Engine, image: ImageDefinition, lock: Lock, flavor: Flavor | None, repository: str
) -> str | None:

    for tag in (image.tag(repository, each, lock.variant) for each in ([flavor] if flavor else FLAVORS)):
        if (found := engine.image(tag)) and found.labels.get("builder.lock") == lock.digest:
            return tag
    return None


def _pulled(
    engine: Engine,
    image: ImageDefinition,
    lock: Lock,
    flavor: Flavor | None,
    registry: str | None,
    repository: str,
) -> str | None:

    if not (registry := find_registry(registry)):
        return None
    try:
        with open_progress(image.name) as progress:
            return fetch(engine, image, lock, [flavor] if flavor else FLAVORS, registry, repository, None, progress)[0]
    except (StepFailed, Unavailable) as error:
        say(f"{str(error).splitlines()[0]}; building it.")
        return None


def _built(engine: Engine, image: ImageDefinition, lock: Lock, chosen: BuildOptions) -> str:
    built, _ = build_with_progress(engine, image, lock, chosen)
    if built.tag:
        return built.tag
    failures = [f"{check.id}: {check.detail}" for check in (built.report.failed if built.report else [])]
    raise StepFailed(f"{image.name} failed its checks", details=failures)


def _hand_over(line: list[str]) -> int:
    """The engine's client takes this process's place, with its terminal, its signals and its exit status."""
    if not shutil.which(line[0]):
        raise Unavailable(f"there is no `{line[0]}` command", "Install the engine's client, or use --dry-run.")
    if os.name == "posix":
        # Python ignores it, and the client would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(line[0], line)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(line)
