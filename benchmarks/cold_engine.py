"""Gives the benchmarks of builds an engine with nothing cached."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import docker
from measure import BUILDER, Run, run

from builder.catalog.stack import DEBIAN_IMAGE
from builder.engine.api import negotiated_api
from builder.engine.bases import BOOTSTRAPPED_DEBIAN
from builder.engine.build_cache import lineage_of, remove_record
from builder.engine.buildkit import find_buildx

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
    base = container.commit(*BASE.split(":"))
    container.remove()
    try:
        yield
    finally:
        records = _records_on_base()
        _remove_images_on(base.attrs["RootFS"]["Layers"][-1])
        _remove_records(records)
        # Else the next build would wait for this one's data to reach the disk.
        os.sync()


def _records_on_base() -> set[str]:
    buildx = find_buildx()
    if not buildx:
        return set()
    # BuildKit's record of a base has no name, so it is found as the parent of a step that has one.
    marker = uuid.uuid4().hex
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Dockerfile").write_text(f"FROM {BASE}\nRUN touch /{marker}\n")
        run(*buildx, "build", folder)
    by_id = {record["ID"]: record for record in client.df()["BuildCache"]}
    (step,) = (record_id for record_id, record in by_id.items() if marker in record["Description"])
    base = lineage_of(step, by_id)[1]
    return {record_id for record_id in by_id if base in lineage_of(record_id, by_id)}


def _remove_images_on(layer: str) -> None:
    # An image goes only once all that is built on it has gone.
    while images := [image for image in client.images.list(all=True) if layer in image.attrs["RootFS"]["Layers"]]:
        parents = {image.attrs["Parent"] for image in images}
        for image in images:
            if image.id not in parents:
                image.remove(force=True, noprune=True)


def _remove_records(records: set[str]) -> None:
    api = negotiated_api()
    while removed := {record for record in records if remove_record(api, record)}:
        records = records - removed
