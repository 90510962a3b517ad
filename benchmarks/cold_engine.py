"""Gives the benchmarks of builds an engine with nothing cached. Nothing else may build on it meanwhile."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import docker
from measure import BUILDER, Run, run

from builder.catalog.stack import DEBIAN_IMAGE
from builder.engine.api import negotiated_api
from builder.engine.bases import BOOTSTRAPPED_DEBIAN
from builder.engine.build_cache import remove_record

# The base is on the engine under this mirror's name, so nothing asks for it.
MIRROR, REPOSITORY = "benchmark.invalid", "builder-benchmark"
BASE = f"{MIRROR}/library/{DEBIAN_IMAGE}"
client = docker.from_env(timeout=900)


def build(name: str | Path, backend: str, *options: str) -> Run:
    """Build the portable flavor on the new base."""
    settings = os.environ | {"BUILDER_REGISTRY_MIRROR": MIRROR, "BUILDER_REPOSITORY": REPOSITORY}
    arguments = ["--flavor=portable", "--no-pull", "--json", f"--backend={backend}", *options]
    return run(*BUILDER, "build", name, *arguments, env=settings)


@contextmanager
def new_base() -> Iterator[None]:
    """Make BASE a Debian with one more empty file, on which no cache has anything. What is built on it is removed."""
    debian = next(name for name in (DEBIAN_IMAGE, BOOTSTRAPPED_DEBIAN) if client.images.list(name))
    container = client.containers.run(debian, ["touch", f"/{uuid.uuid4()}"], detach=True)
    container.wait()
    images, records = _images(), _cache_records()
    container.commit(*BASE.split(":"))
    container.remove()
    try:
        yield
    finally:
        _remove_all_but(images, records)
        # Else the next build would wait for this one's data to reach the disk.
        os.sync()


def _images() -> list[str]:
    return list(client.api.images(all=True, quiet=True))


def _cache_records() -> set[str]:
    return {record["ID"] for record in client.df().get("BuildCache") or []}


def _remove_all_but(images: list[str], records: set[str]) -> None:
    # An image or a record goes only once all that is built on it has gone.
    while new := [image for image in _images() if image not in images]:
        parents = {each["ParentId"] for each in client.api.images(all=True)}
        for image in set(new) - parents:
            client.images.remove(image, force=True, noprune=True)
    api = negotiated_api()
    while sum(remove_record(api, record) for record in _cache_records() - records):
        pass
