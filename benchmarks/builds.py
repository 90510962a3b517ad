"""python benchmarks/builds.py [buildkit] [sdk]: builds the portable flavor beside baseline.Dockerfile.

It needs a Debian base that `builder build` has used, and 20 GB. Afterwards, run `builder prune --keep-tagged`.
"""

import json
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import docker
from measure import BUILDER, Run, heading, median_seconds, row, run

from builder.catalog.stack import DEBIAN_IMAGE
from builder.engine.bases import BOOTSTRAPPED_DEBIAN
from builder.engine.buildkit import find_buildx
from builder.engine.connection import connect
from builder.host.network import NetworkSettings

HERE = Path(__file__).parent
FIRST, SECOND = "tf-2.8-cuda11.2", "tf-2.9-cuda11.2"
# The base is on the engine under this mirror's name, so nothing asks for it.
MIRROR, REPOSITORY = "benchmark.invalid", "builder-benchmark"
client = docker.from_env(timeout=900)


def used_bytes() -> int:
    with connect() as engine:
        return engine.storage.usage().used_bytes


@contextmanager
def new_base() -> Iterator[str]:
    """Debian with one more empty file, on which no cache has anything."""
    debian = next(name for name in (DEBIAN_IMAGE, BOOTSTRAPPED_DEBIAN) if client.images.list(name))
    container = client.containers.run(debian, ["touch", f"/{uuid.uuid4()}"], detach=True)
    container.wait()
    base = f"{MIRROR}/library/{DEBIAN_IMAGE}"
    container.commit(*base.split(":"))
    container.remove()
    try:
        yield base
    finally:
        for tag in [*(tag for image in client.images.list(REPOSITORY) for tag in image.tags), base]:
            client.images.remove(tag)


def baseline(folder: Path, *program: str) -> tuple[Run, int]:
    with new_base() as base:
        tag, options = f"{REPOSITORY}:baseline", ["--build-arg", f"DEBIAN_IMAGE={base}", folder]
        # With the variable, `docker build` is the classic builder. buildx pays it no heed.
        built = run(*program, "build", "--tag", tag, *options, env=os.environ | {"DOCKER_BUILDKIT": "0"})
        return built, client.images.get(tag).attrs["Size"]


def baselines_context(folder: Path) -> Path:
    run(sys.executable, HERE.parent / ".ci/fetch-program", folder / "programs", "micromamba")
    (context := folder / "baseline").mkdir()
    shutil.copy(folder / "programs/bin/micromamba", context)
    shutil.copy(HERE / "baseline.Dockerfile", context / "Dockerfile")
    with NetworkSettings.of_host().ca_bundle() as roots:
        shutil.copy(roots, context / "roots.pem")
    return context


def cases(backend: str, folder: Path, plain: Run, plain_size: int) -> None:
    def timed(case: str, done: Run) -> None:
        show(f"{backend}: {case}", done.seconds, plain.seconds, "s")

    build = [*BUILDER, "build", "--flavor=portable", "--no-pull", "--json", f"--backend={backend}"]
    settings = os.environ | {"BUILDER_REGISTRY_MIRROR": MIRROR, "BUILDER_REPOSITORY": REPOSITORY}
    timed(f"cold build of `{FIRST}`", cold := run(*build, FIRST, "--no-test", env=settings))
    show(f"{backend}: its size", json.loads(cold.output)[0]["size"] / 1e9, plain_size / 1e9, "GB")
    show(f"{backend}: its downloads", cold.fetched / 1e9, plain.fetched / 1e9, "GB")

    before = used_bytes()
    timed(f"`{SECOND}` after it", second := run(*build, SECOND, "--no-test", env=settings))
    show(
        f"{backend}: the disk that it adds",
        (used_bytes() - before) / 1e9,
        plain_size / 1e9,
        "GB",
    )

    checked = run(*build, FIRST, env=settings)
    show(f"{backend}: again, with nothing changed", median_seconds(*build, FIRST, env=settings), plain.seconds, "s")

    (spec := folder / f"{backend}.yaml").write_text(f"extends: {FIRST}\npip: [tqdm]\n")
    timed("one pip package added, with locking", added := run(*build, spec, "--no-test", env=settings))
    peak = max(each.memory for each in (cold, second, checked, added))
    row(f"{backend}: builder's peak memory, checks included", f"{peak / 1e6:.0f} MB", "")


def show(case: str, value: float, baselines: float, unit: str) -> None:
    row(case, f"{value:.3g} {unit}", f"{value / baselines:.3f}")


def main(backends: list[str], folder: Path) -> None:
    context = baselines_context(folder)
    heading("Case", "Measured", "Of the baseline's")
    plain, size = baseline(context, "docker")
    show("Baseline: time, with the classic builder", plain.seconds, plain.seconds, "s")
    show("Baseline: size", size / 1e9, size / 1e9, "GB")
    show("Baseline: downloads", plain.fetched / 1e9, plain.fetched / 1e9, "GB")
    if "buildkit" in backends and (buildx := find_buildx()):
        show("Baseline: time, with BuildKit", baseline(context, *buildx)[0].seconds, plain.seconds, "s")
    for backend in backends:
        with new_base():
            cases(backend, folder, plain, size)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(sys.argv[1:] or ["buildkit", "sdk"], Path(name))
