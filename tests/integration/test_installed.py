"""Installed outside the checkout, builder carries its catalog, templates, scripts and probes."""

import json
import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.command import ROOT, TF28, builder, by_id

pytestmark = pytest.mark.docker


def run(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, text=True, stdout=subprocess.PIPE).stdout


@pytest.fixture
def source(tmp_path):
    """The working tree as git would have it."""
    folder = tmp_path / "source"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def as_wheel(source):
    run(find_uv_bin(), "build", "--quiet", "--out-dir", source.parent / "dist", source)
    return next(source.parent.glob("dist/*.whl"))


def as_git_url(source):
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=tests", "-c", "user.email=tests@invalid", "commit", "-qm", "All", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, pytest.param(as_git_url, marks=pytest.mark.slow)])
def test_installed_builder_builds_and_checks(tf28, source, tmp_path, package):
    environment = tmp_path / "environment"
    run(find_uv_bin(), "venv", "--quiet", "--python", sys.executable, environment)
    run(find_uv_bin(), "pip", "install", "--quiet", "--python", environment, package(source))
    shutil.rmtree(source)
    arguments = ["build", TF28, "--flavor", "portable", "--no-pull", "--json"]
    (built,) = json.loads(builder(*arguments, program=[environment / "bin/builder"], cwd=tmp_path).stdout)
    assert built["id"] == tf28["id"], "the same Dockerfile and scripts should hit the same cache"
    assert by_id(built["report"])["rehearsal"]["status"] == "passed"
