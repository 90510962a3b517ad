"""python benchmarks/rebuilds.py [buildkit] [sdk]: times a project's later builds beside its cold one.

It needs a Debian base that `builder build` has used, and 15 GB.
"""

import json
import sys
import tempfile
from pathlib import Path

import yaml
from cold_engine import build, client, new_base
from measure import BUILDER, Run, heading, row, run

from builder.catalog.images import find_one

IN_CATALOG = "torch-2.4-cuda12.1"
# Months after the catalog's, as a project's usually is.
DAY = "2025-02-01"
REQUIREMENTS = """\
torch==2.4.1
accelerate
datasets
hydra-core
matplotlib
opencv-python-headless
rich
scikit-learn
tensorboard
timm
transformers
wandb
"""


def new_project(folder: Path) -> Path:
    folder.mkdir()
    (folder / "requirements.txt").write_text(REQUIREMENTS)
    run(*BUILDER, "init", folder, "--as-of", DAY)
    return folder


def own_packages(project: Path) -> int:
    lock = find_one(str(project)).current_lock()
    assert lock
    return len(lock.installed_wheels) - len(lock.wheels)


def add_apt_package(spec: Path, name: str) -> None:
    content = yaml.safe_load(spec.read_text())
    spec.write_text(yaml.safe_dump(content | {"apt": [*content.get("apt", []), name]}))


def layers(built: Run) -> list[str]:
    return list(client.images.get(json.loads(built.output)[0]["id"]).attrs["RootFS"]["Layers"])


def measure(backend: str, folder: Path) -> None:
    def show(case: str, built: Run) -> None:
        time = f"**{built.seconds / cold.seconds:.2f}**: {built.seconds:.3g} s"
        row(case, f"`{backend}`", time, f"**{built.fetched / cold.fetched:.3f}**: {built.fetched / 1e6:.0f} MB")

    project = new_project(folder / backend)
    with new_base():
        cold = build(project, backend, "--no-test")
        show(f"Cold, with {own_packages(project)} packages of its own", cold)
        show("Nothing changed", build(project, backend, "--no-test"))
        (project / "requirements.txt").write_text(f"{REQUIREMENTS}einops\n")
        show("One pip package added", build(project, backend, "--no-test"))
        add_apt_package(project / "image.yaml", "jq")
        show("One apt package added", build(project, backend, "--no-test"))

    project = new_project(folder / f"{backend}-again")
    with new_base():
        of_catalog = layers(build(IN_CATALOG, backend, "--no-test"))
        first = build(project, backend, "--no-test")
        shared = len(set(of_catalog) & set(layers(first)))
        show(f"First build after `{IN_CATALOG}`, sharing {shared} of its {len(of_catalog)} layers", first)


if __name__ == "__main__":
    heading("Build", "Builder", "Time", "Downloads")
    with tempfile.TemporaryDirectory() as name:
        for each in sys.argv[1:] or ["buildkit", "sdk"]:
            measure(each, Path(name))
