"""python benchmarks/builds.py [--runs N] [buildkit] [sdk]: times cold builds beside hand-written Dockerfiles.

Both sides use the same builder, by turns. It needs a Debian base that `builder build` has used, and 15 GB.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from cold_engine import BASE, REPOSITORY, build, client, new_base
from measure import heading, row, run
from uv import find_uv_bin

from builder.engine.buildkit import find_buildx
from builder.host.network import NetworkSettings

HERE = Path(__file__).parent
# By image: its hand-written Dockerfile, and the installer that this needs.
BASELINES = {"tf-2.8-cuda11.2": ("tensorflow", "micromamba"), "torch-2.4-cuda12.1": ("torch", "uv")}


class Cost(NamedTuple):
    seconds: float
    size: float
    fetched: float
    """Both in GB."""


def context_of(name: str, folder: Path) -> Path:
    dockerfile, installer = BASELINES[name]
    context = folder / dockerfile
    context.mkdir()
    shutil.copy(HERE / f"baselines/{dockerfile}.Dockerfile", context / "Dockerfile")
    if installer == "uv":
        shutil.copy(find_uv_bin(), context)
    else:
        run(sys.executable, HERE.parent / ".ci/fetch-program", folder / "programs", installer)
        shutil.copy(folder / "programs/bin" / installer, context)
    with NetworkSettings.of_host().ca_bundle() as roots:
        shutil.copy(roots, context / "roots.pem")
    return context


def by_hand(context: Path, backend: str) -> Cost:
    program = find_buildx() if backend == "buildkit" else ["docker"]
    if not program:
        sys.exit("BuildKit needs buildx. Install it, or name only `sdk`.")
    tag = f"{REPOSITORY}:baseline"
    with new_base():
        options = ["--tag", tag, "--build-arg", f"DEBIAN_IMAGE={BASE}", context]
        # With the variable, `docker build` is the classic builder. buildx pays it no heed.
        built = run(*program, "build", *options, env=os.environ | {"DOCKER_BUILDKIT": "0"})
        return Cost(built.seconds, client.images.get(tag).attrs["Size"] / 1e9, built.fetched / 1e9)


def by_builder(name: str, backend: str) -> Cost:
    with new_base():
        built = build(name, backend, "--no-test")
        return Cost(built.seconds, json.loads(built.output)[0]["size"] / 1e9, built.fetched / 1e9)


def compare(name: str, context: Path, backend: str, runs: int) -> None:
    pairs = [(by_builder(name, backend), by_hand(context, backend)) for _ in range(runs)]
    cells = []
    for field, unit in zip(Cost._fields, ("s", "GB", "GB"), strict=True):
        ours, theirs = (statistics.median(getattr(cost, field) for cost in side) for side in zip(*pairs, strict=True))
        cells.append(f"**{ours / theirs:.2f}**: {ours:.3g} of {theirs:.3g} {unit}")
    row(f"`{name}`", f"`{backend}`", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backends", nargs="*", default=["buildkit", "sdk"])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    heading("Image", "Builder", "Time", "Size", "Downloads")
    with tempfile.TemporaryDirectory() as folder:
        contexts = {name: context_of(name, Path(folder)) for name in BASELINES}
        for backend in arguments.backends:
            for name, context in contexts.items():
                compare(name, context, backend, arguments.runs)


if __name__ == "__main__":
    main()
