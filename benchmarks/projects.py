"""python benchmarks/projects.py: times `builder init` on a large uv.lock, and its readers on long lines."""

import json
import os
import shutil
import statistics
import sys
import tempfile
import timeit
from contextlib import suppress
from pathlib import Path

import tomli
import uv
from measure import BUILDER, heading, row, run

from builder.host.network import NetworkSettings
from builder.project.find import read_project
from builder.support.errors import BadInput

RUNS = 3
DEPENDENCIES = [
    "torch", "torchvision", "torchaudio", "transformers", "datasets", "accelerate", "peft", "diffusers", "lightning",
    "timm", "gradio", "jupyterlab", "mlflow", "wandb", "librosa", "scikit-image", "seaborn", "optuna", "ray[tune]",
    "spacy", "boto3", "streamlit", "pytest",
]  # fmt: skip
MANIFEST = f"""\
[project]
name = "large"
version = "1"
requires-python = "=={sys.version_info.major}.{sys.version_info.minor}.*"
dependencies = {json.dumps(DEPENDENCIES)}
[tool.uv]
exclude-newer = "2025-10-01"
"""
# By file: how a line begins, and the pieces that it repeats, each of which can make a pattern backtrack.
LONG_LINES = {
    "requirements.txt": (["torch", "-e .", "https://index.example/"], [" ", "[", "#egg=", "/a-1", " -x", "\\\n"]),
    "Dockerfile": (["FROM python\nRUN pip install torch "], ["(", "a|", "$(", "a && ", "<a", "${a", "a ", "a@"]),
    "README.md": (["pip install torch ", "```\npip install torch "], ["`", "a ", "[", "PyTorch 1", "<"]),
}


def median_of(*command: object, project: Path, cache: Path, is_cold: bool) -> float:
    """Return the median time of the command, with the caches of uv and builder in a folder of their own."""
    environment = os.environ | {"UV_CACHE_DIR": str(cache / "uv"), "XDG_CACHE_HOME": str(cache)}
    if index := NetworkSettings.of_host().addresses.get("PIP_INDEX_URL"):
        environment["UV_DEFAULT_INDEX"] = index
    seconds = []
    for _ in range(RUNS):
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        seconds.append(run(*command, cwd=project, env=environment).seconds)
    return statistics.median(seconds)


def large_lock(folder: Path) -> None:
    project = folder / "project"
    project.mkdir()
    (project / "pyproject.toml").write_text(MANIFEST)
    uv_lock = [uv.find_uv_bin(), "lock", "--upgrade", "--python", sys.executable]
    heading("Caches", "`init`", "`uv lock`", "Ratio")
    for is_cold in (True, False):
        by_uv = median_of(*uv_lock, project=project, cache=folder / "uvs", is_cold=is_cold)
        by_init = median_of(*BUILDER, "init", "--force", project=project, cache=folder / "ours", is_cold=is_cold)
        row("Empty" if is_cold else "Warm", f"{by_init:.1f} s", f"{by_uv:.1f} s", f"{by_init / by_uv:.1f}")
    locked = json.loads((project / "image.lock.json").read_text())
    count = len(tomli.loads((project / "uv.lock").read_text())["package"])
    print(f"uv.lock has {count} packages, and the image adds {len(locked['added']['wheels'])} to PyTorch's own.")


def seconds_to_read(path: Path, text: str) -> float:
    def read() -> None:
        with suppress(BadInput):
            read_project(path)

    path.write_text(text)
    return min(timeit.repeat(read, number=1, repeat=RUNS))


def long_lines(folder: Path) -> None:
    """Print the slowest line of each kind of file. A ratio of 10 or less is linear."""
    heading("File", "A line of 100 KB", "The same of 10 KB", "Ratio")
    for name, (starts, pieces) in LONG_LINES.items():
        path = Path(tempfile.mkdtemp(dir=folder), name)
        long, short = max(
            tuple(seconds_to_read(path, start + piece * (size // len(piece))) for size in (100_000, 10_000))
            for start in starts
            for piece in pieces
        )
        row(f"`{name}`", f"{long:.2f} s", f"{short:.3f} s", f"{long / short:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        large_lock(Path(name))
        long_lines(Path(name))
