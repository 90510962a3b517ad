"""A clone of a project is built by Docker's own tools, as the guide says, with no builder on PATH."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from builder.engine.buildkit import find_buildx
from builder.host.network import NetworkSettings
from tests.command import REPOSITORY, ROOT, TF28, builder, checks, fetched
from tests.guides import example
from tests.integration.engine import shell

pytestmark = pytest.mark.docker
TAG = f"{REPOSITORY}:clone"
ODD = 'it\'s "a" [b]* $HOME.txt'
SPEC = {
    "extends": TF28,
    "copy": {ODD: "/etc/odd/", "train.py": "/etc/renamed", ".": "/app"},
    "local": ["libs/core"],
    "run": ["touch /ran"],
}
FILES = {
    ODD: "odd\n",
    'it\'s "a" b-lookalike .txt': "",
    "train.py": "import core, os, tensorflow; print('trained', tensorflow.__version__, os.getuid())",
    "libs/core/pyproject.toml": "[project]\nname = 'core'\nversion = '1'\n",
    "libs/core/core/__init__.py": "",
    "libs/.netrc": "password",
    ".gitignore": "install\n",
}


def clone_of(project):
    """It has no executable file, as if the commit was made on Windows."""
    builder("lock", project)
    git = (
        "git init -q && git config core.fileMode false && git add . && git -c user.name=a -c user.email=a@b commit -qm."
    )
    subprocess.run(f"{git} && git clone -q . ../clone", shell=True, cwd=project, check=True)
    return project.with_name("clone")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    project = tmp_path_factory.mktemp("tools") / "paper"
    for name, text in (FILES | {"image.yaml": yaml.safe_dump(SPEC, sort_keys=False)}).items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    return clone_of(project)


@pytest.fixture
def run_tool(debian):
    def run(command, folder, **variables):
        path = [each for each in os.get_exec_path() if not shutil.which("builder", path=each)]
        settings = NetworkSettings.of_host().build_arguments() | {"DEBIAN_IMAGE": debian, "PATH": os.pathsep.join(path)}
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def building(dockerfile, context):
    return ["build", "-f", dockerfile, "-t", TAG, "--build-arg=DEBIAN_IMAGE", "--build-arg=FTP_PROXY", context]


@pytest.mark.parametrize("is_classic", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_dev_containers_build_has_the_projects_files_and_no_secret(client, tf28, clone, run_tool, is_classic):
    settings = json.loads(example("other-tools", "json"))
    folder = clone / ".devcontainer"
    folder.mkdir(exist_ok=True)
    arguments = building(settings["build"]["dockerfile"], settings["build"]["context"])
    run_tool(
        [*(["docker"] if is_classic else find_buildx()), *arguments], folder, DOCKER_BUILDKIT=str(int(not is_classic))
    )

    assert shell(client, TAG, "ls /etc/odd; cat /etc/odd/*") == f"{ODD}\nodd\n"
    assert (
        shell(client, TAG, "ls /ran /etc/renamed /app/train.py; find /app -name .git -o -name .netrc").count("\n") == 3
    )
    mount = settings["workspaceMount"].replace("${localWorkspaceFolder}", str(clone))
    start = ["docker", "run", "--rm", "--mount", mount, "-w", settings["workspaceFolder"], *settings["runArgs"], TAG]
    assert run_tool([*start, "python", "train.py"], clone) == "trained 2.8.4 0\n"


@pytest.mark.slow
def test_guides_compose_file_builds_and_runs(client, clone, run_tool, tmp_path_factory):
    compose = yaml.safe_load(example("other-tools", "yaml"))
    # It asks for a GPU.
    del compose["services"]["train"]["deploy"]
    compose["services"]["train"]["image"] = TAG
    (clone / "compose.yaml").write_text(yaml.safe_dump(compose))
    program = [f"{fetched('docker-compose >=2', tmp_path_factory)}/docker-compose", "--project-name", REPOSITORY]
    try:
        assert run_tool([*program, "run", "--build", "--rm", "train"], clone).endswith("trained 2.8.4 1000\n")
    finally:
        run_tool([*program, "down"], clone)
    checks(TAG, 0)


@pytest.mark.slow
def test_own_extension_is_compiled_with_no_builder(client, tf28, run_tool, tmp_path):
    project = shutil.copytree(ROOT / "tests/fixtures/nvcc_package", tmp_path / "kernels")
    (project / "image.yaml").write_text(f"extends: {TF28}\ngpus: [T4]\nlocal: [.]\n")
    (project / "secrets.txt").write_text("")
    run_tool([*find_buildx(), *building("Dockerfile.portable", ".")], clone_of(project))
    assert checks(TAG, 0)["kernels@doubling"]["status"] == "passed"
    assert shell(client, TAG, "find /workspace -type f ! -name '*.py'") == ""
