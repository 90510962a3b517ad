"""The guides for a server and a cluster, followed on a real ONNX Runtime. And a slim PyTorch."""

import json
import os
import subprocess

import pytest
import requests

from tests.actions import path_with_builder
from tests.command import builder, by_id, having, start, wait_until
from tests.guides import example
from tests.integration.engine import build, shell
from tests.servers import closed_address

pytestmark = [pytest.mark.docker, pytest.mark.slow]


@pytest.fixture(scope="module")
def scorer(debian, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    subprocess.run(
        ["bash", "-ec", example("serving", "sh")], cwd=folder, env=os.environ | path_with_builder(), check=True
    )
    (folder / "scorer/serve.py").write_text(example("serving", "python"))
    with (folder / "scorer/image.yaml").open("a") as spec:
        spec.write(example("serving", "yaml"))
    builder("build", ".", "--no-pull", cwd=folder / "scorer")
    return folder / "scorer"


def answer_of(address):
    try:
        return requests.post(f"http://{address}/predict", json=[[1, 1], [1, 1], [2, 2]], timeout=10).json()
    except requests.ConnectionError:
        return None


def test_server_answers_as_the_guide_says_and_is_pushed(scorer, registry):
    address = closed_address()
    server = start("run", ".", "--cpu", "--no-pull", "--port", address.partition(":")[2], cwd=scorer)
    try:
        wait_until(lambda: answer_of(address), server)
        assert answer_of(address) == json.loads(example("serving", "console").splitlines()[-1])
    finally:
        server.terminate()
        said = server.communicate(timeout=30)[1]
    assert "Application shutdown complete" in said
    builder("push", ".", cwd=scorer, **registry.settings)
    assert "scorer-portable" in registry.tags()


def test_job_script_stops_with_no_gpu_and_else_runs_the_project(scorer, apptainer):
    builder("build", ".", "--no-pull", "--sif", "paper.sif", cwd=scorer)
    (scorer / "train.py").write_text("import onnxruntime; print('trained')")
    environment = os.environ | path_with_builder() | {"APPTAINER_USERNS": "1"}

    def job(script):
        return subprocess.run(["bash", "-c", script], cwd=scorer, env=environment, capture_output=True, text=True)

    script = example("cluster", "sh", 2)
    stopped, finished = job(script), job(script.replace(" --require-gpu", ""))
    (scorer / "paper.sif").unlink()
    assert (stopped.returncode, " 1 failed" in stopped.stdout, "trained" in stopped.stdout) == (1, True, False)
    assert (finished.returncode, finished.stdout.splitlines()[-1]) == (0, "trained")


def test_slim_pytorch_passes_without_its_compilers_and_says_so(client, debian, tmp_path):
    (tmp_path / "slim.yaml").write_text("extends: torch-2.4-cuda12.1\nslim: true\npip: [tqdm]\n")
    built = build(tmp_path / "slim.yaml", "portable")
    found = by_id(built["report"])
    assert {name for name in found if found[name]["warning"]} == {"ptxas", "libdevice", "gcc"}
    assert {"cpu:jit", "cpu:training", "backend"} <= having("passed", found)
    assert shell(client, built["id"], "command -v gcc; pip list 2>&1 | grep triton; true") == ""
