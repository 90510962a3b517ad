"""`builder run`: gets a current image, and returns the command line that starts it in this folder."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition, find_one
from builder.catalog.lock import Lock
from builder.engine import jit_cache
from builder.engine.connection import Engine, connect
from builder.engine.launch import Client, Launch
from builder.gpus.nvml import DriverInfo
from builder.gpus.selection import Selection
from builder.host.repository import find_registry
from builder.render.layers import WORKSPACE
from builder.support.errors import StepFailed, Unavailable
from builder.workflows import Say
from builder.workflows.build import BuildOptions, build_image
from builder.workflows.current import compiles_own_code, why_mislabelled, why_outdated
from builder.workflows.gpu_warnings import gpu_warnings
from builder.workflows.locks import locks_to_build, locks_to_read
from builder.workflows.ports import is_taken, on_loopback, ports_of
from builder.workflows.pull import PullOptions, pull_image


@dataclass(frozen=True)
class RunOptions:
    build: BuildOptions
    registry: str | None
    gpus: Selection | None
    """None runs on the CPU."""
    shared_memory: str
    variables: Sequence[str]
    volumes: Sequence[str]
    port: int | None
    dry_run: bool
    published: Sequence[str] = ()
    variable_files: Sequence[str] = ()
    other_options: Sequence[str] = ()


@dataclass(frozen=True)
class _Start:
    """Which image to start, and on what."""

    tag: str
    client: Client
    is_rootless: bool


def run_line(
    name: str, variant: Variant | None, command: Sequence[str], options: RunOptions, locked: bool, say: Say
) -> list[str]:
    locks_of = locks_to_read if options.dry_run else locks_to_build
    [(image, lock)] = locks_of([find_one(name)], locked, say, variant).items()
    warnings = _about_gpus(lock, options)
    for warning in warnings:
        say(warning)
    if options.dry_run:
        start = _as_it_is(image, lock, options.build)
    else:
        start = _made_current(image, lock, options, say)
        # A build has now read the GPU code of what the spec adds.
        for warning in _about_gpus(lock, options):
            if warning not in warnings:
                say(warning)

    launch = Launch(
        gpus=options.gpus,
        shared_memory=options.shared_memory,
        variables=options.variables,
        volumes=options.volumes,
        has_terminal=sys.stdin.isatty() and sys.stdout.isatty(),
        as_caller=os.name == "posix" and not start.is_rootless,
        workspace=WORKSPACE,
        workdir=_workdir(lock, command),
        is_jupyter=bool(lock.jupyter),
        published=[*options.published, *_on_loopback(lock, command, options, say)],
        variable_files=options.variable_files,
        other_options=options.other_options,
    )
    if not start.client.has_init:
        say("Podman lacks catatonit, so the program runs as process 1 and ignores signals that it does not handle.")
    if os.name == "posix" and not launch.user:
        say("JupyterLab does not run as root, who owns this folder in the container, so it may be unable to use it.")
    jit_cache.on_host().mkdir(parents=True, exist_ok=True)
    return start.client.run_line(start.tag, launch, command)


def _workdir(lock: Lock, command: Sequence[str]) -> str:
    """Return where to start. The spec's own command was written for the spec's `workdir`."""
    spec = lock.spec
    starts_its_own = not lock.jupyter and (spec.entrypoint or (spec.cmd and not command))
    return spec.workdir if spec.workdir and starts_its_own else WORKSPACE


def _on_loopback(lock: Lock, command: Sequence[str], options: RunOptions, say: Say) -> list[str]:
    published = []
    for port in ports_of(lock, options.port, options.published):
        if options.dry_run or not is_taken(port):
            published.append(on_loopback(port))
        elif command and port.on_host != options.port:
            # Such as the tests of a server that is running.
            say(f"Port {port.on_host} of this machine is in use, so it is not published.")
        else:
            fix = f"Stop what listens there. Or choose another, as in `-p 127.0.0.1:OTHER:{port.in_image}`."
            raise Unavailable(f"port {port.on_host} of this machine is in use", fix)
    return published


def _about_gpus(lock: Lock, options: RunOptions) -> list[str]:
    """Return the warnings about this host's GPUs, or raise if none of them can run the image."""
    if not options.gpus:
        return []
    try:
        return gpu_warnings(lock, DriverInfo.of_host(), options.gpus)
    except Unavailable as error:
        # The line of a dry run may be meant for another host.
        if not options.dry_run:
            raise
        return [f"On this host, {error}"]


def _as_it_is(image: ImageDefinition, lock: Lock, options: BuildOptions) -> _Start:
    """Name the image that the engine has of this lock, or else the one that a build would make. It needs no engine."""
    default_tag = image.tag(options.repository, image.flavors(options.flavor)[0], lock.variant)
    try:
        with connect() as engine:
            for flavor in image.flavors(options.flavor):
                tag = image.tag(options.repository, flavor, lock.variant)
                found = engine.image(tag)
                if found and not why_mislabelled(found, lock, flavor):
                    return _Start(tag, engine.client(tag), engine.capabilities.is_rootless)
            return _Start(default_tag, engine.client(None), engine.capabilities.is_rootless)
    except Unavailable:
        return _Start(default_tag, Client(), is_rootless=False)


def _made_current(image: ImageDefinition, lock: Lock, options: RunOptions, say: Say) -> _Start:
    with connect() as engine:
        if engine.capabilities.is_remote:
            raise Unavailable("a remote engine cannot mount this folder", "Run builder there, or use --dry-run.")
        tag = None
        # Copied files are not in the lock. Only a build, with the engine's cache, knows whether they have changed.
        if not lock.spec.files:
            tag = _current_tag(engine, image, lock, options.build) or _pulled_tag(engine, image, lock, options, say)
        if not tag:
            tag = _built_tag(engine, image, lock, options.build, say)
        return _Start(tag, engine.client(tag), engine.capabilities.is_rootless)


def _current_tag(engine: Engine, image: ImageDefinition, lock: Lock, options: BuildOptions) -> str | None:
    for flavor in image.flavors(options.flavor):
        tag = image.tag(options.repository, flavor, lock.variant)
        found = engine.image(tag)
        if found and not why_outdated(found, image, lock, flavor):
            return tag
    return None


def _pulled_tag(engine: Engine, image: ImageDefinition, lock: Lock, options: RunOptions, say: Say) -> str | None:
    registry = find_registry(options.registry) if options.build.pull and not compiles_own_code(lock) else None
    if not registry:
        return None
    pull_options = PullOptions(registry, options.build.repository, options.build.flavor)
    try:
        pulled = pull_image(engine, image, lock, pull_options)
    except (StepFailed, Unavailable) as error:
        say(f"{error.summary}; building it.")
        return None
    # The registry may give back the very image that this machine built from an older recipe.
    return None if why_outdated(pulled.image, image, lock, pulled.flavor) else pulled.tag


def _built_tag(engine: Engine, image: ImageDefinition, lock: Lock, options: BuildOptions, say: Say) -> str:
    built = build_image(engine, image, lock, options, say)
    if built.tag:
        return built.tag
    failures = [str(check) for check in built.report.failed] if built.report else []
    raise StepFailed(f"{image.name} failed its checks", details=failures, code="check-failed")
