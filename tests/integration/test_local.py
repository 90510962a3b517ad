"""`builder test --python` on real wheels, with no Docker, and the GPU's path through a fake NVML."""

import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.command import ROOT, builder, by_id, environment_with, having

PRETENDING = (sys.executable, "-m", "tests.fake_nvidia.gpu_work")
SLOW = pytest.mark.slow


@pytest.fixture(scope="module")
def no_cuda(tmp_path_factory):
    return environment_with(tmp_path_factory.mktemp("with space"), "onnxruntime-gpu==1.22.0")


def report(environment, *arguments, status=1, **options):
    result = builder("test", "--python", environment, "--json", *arguments, status=status, **options)
    found = json.loads(result.stdout)
    jsonschema.validate(found, json.loads((ROOT / "docs/report.schema.json").read_text()))
    return found | {"by_id": by_id(found), "stderr": result.stderr}


@pytest.mark.network
def test_gpu_wheel_without_cuda_fails_by_name_and_changes_nothing(no_cuda, tmp_path):
    before = sorted(no_cuda.rglob("*"))
    files = ["--junit", tmp_path / "new/junit.xml", "--markdown", tmp_path / "summary.md"]
    (tmp_path / "summary.md").write_text("earlier step\n")
    (tmp_path / "tmp").mkdir()
    found = report(no_cuda, *files, DOCKER_HOST="unix:///nowhere", TMPDIR=tmp_path / "tmp")
    checks = found["by_id"]
    assert (found["image"], found["frameworks"]) == (None, {"onnxruntime": "1.22.0"})
    assert checks["library:libcudnn.so.9"]["cause"] == "cudnn-missing"
    assert "Install cuDNN 9 for CUDA 12.2" in checks["library:libcudnn.so.9"]["detail"]
    assert {"wheel", "framework", "cpu:matmul", "cpu:fft", "cpu:solver"} <= having("passed", checks)
    assert (checks["tensorrt"]["status"], checks["tensorrt"]["warning"]) == ("skipped", True)
    assert sorted(no_cuda.rglob("*")) == before
    assert not list((tmp_path / "tmp").iterdir())

    suite = ElementTree.parse(tmp_path / "new/junit.xml").find("testsuite")
    assert {case.get("name") for case in suite.findall("testcase[failure]")} == having("failed", checks)
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("earlier step\n### ")
    assert "| loads | cudnn | **failed** | libcudnn.so.9 is not on" in summary


@SLOW
@pytest.mark.network
@pytest.mark.parametrize(("torch", "jax"), [("2.5.1", "0.4.38"), ("2.9.1", "0.8.1")])
def test_jax_beside_pytorch_fails_only_with_two_copies_of_a_library(tmp_path, torch, jax):
    environment = environment_with(tmp_path / "venv", f"torch=={torch}", f"jax[cuda12]=={jax}")
    orders = {"import-order:torch,jax", "import-order:jax,torch"}
    try:
        assert orders <= having("passed", report(environment, status=0)["by_id"])

        cudart = next(environment.rglob("libcudart.so.12"))
        start_up = f"import ctypes; ctypes.CDLL({shutil.copy(cudart, tmp_path)!r}); ctypes.CDLL({str(cudart)!r})\n"
        (cudart.parents[3] / "two_copies.pth").write_text(start_up)
        checks = report(environment)["by_id"]
        assert {checks[order]["cause"] for order in orders} == {"mixed-cuda-libraries"}
    finally:
        # pytest would keep its 7 GB.
        shutil.rmtree(environment)


@pytest.mark.network
def test_optional_tensorrt_can_be_required(no_cuda):
    check = report(no_cuda, "--require", "tensorrt")["by_id"]["tensorrt"]
    assert (check["status"], check["cause"]) == ("failed", "tensorrt-missing")


@pytest.mark.network
def test_cpu_only_wheel_fails_alone_and_when_it_overwrites_the_gpu_one(tmp_path):
    environment = environment_with(tmp_path, "onnxruntime==1.22.0")
    checks = report(environment)["by_id"]
    assert having("failed", checks) == {"wheel"}
    assert "Install onnxruntime-gpu==1.22.0" in checks["wheel"]["detail"]

    environment_with(tmp_path, "onnxruntime-gpu==1.22.0")
    assert report(environment)["by_id"]["wheel"]["warning"]
    environment_with(tmp_path, "--reinstall-package=onnxruntime", "onnxruntime==1.22.0")
    assert "has overwritten the GPU build" in report(environment)["by_id"]["wheel"]["detail"]


@pytest.mark.network
@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [("os.abort()", "failed", "ended by SIGABRT"), ("time.sleep(600)", "skipped", "--timeout.")],
)
def test_import_that_aborts_or_hangs_ends_one_check_with_its_last_output(no_cuda, tmp_path, ending, status, said):
    (tmp_path / "onnxruntime.py").write_text(f"import os, time\nos.write(2, b'last words\\n')\n{ending}")
    # The import may have been about to load the libraries, so one that hangs leaves nothing to blame.
    checks = report(no_cuda, "--timeout", 10, status=1 if status == "failed" else 3, PYTHONPATH=tmp_path)["by_id"]
    assert checks["framework"]["status"] == status
    assert checks["framework"]["detail"].endswith(f"{said}\nlast words")
    assert checks["rehearsal"]["status"] == checks["cpu:matmul"]["status"] == "skipped"


@pytest.mark.network
def test_work_that_aborts_does_not_hide_the_rest(no_cuda, tmp_path):
    hook = "import os, sys\nsys.setprofile(lambda frame, *_: frame.f_code.co_name == 'convolution' and os.abort())"
    (tmp_path / "sitecustomize.py").write_text(hook)
    checks = report(no_cuda, PYTHONPATH=tmp_path)["by_id"]
    assert "SIGABRT" in checks["cpu:convolution"]["detail"]
    assert {"cpu:matmul", "cpu:fft", "cpu:solver"} <= having("passed", checks)


@pytest.mark.network
def test_gpu_work_never_passes_on_the_cpu(no_cuda, nvml):
    found = report(no_cuda, **nvml("Tesla T4:7.5"))
    assert (found["driver"], found["gpus"]) == ("550.54.15", [{"name": "Tesla T4", "capability": "7.5"}])
    executed = [check["status"] for check in found["checks"] if check["proof"] == "execution"]
    assert executed == ["failed"] * 5


@pytest.mark.network
def test_selected_gpu_gets_the_work_and_a_lasting_cache(no_cuda, nvml):
    found = report(no_cuda, "--gpus", "device=1", program=PRETENDING, cwd=ROOT, **nvml("Tesla T4:7.5;NVIDIA A100:8.0"))
    assert found["gpus"] == [{"name": "NVIDIA A100", "capability": "8.0"}]
    assert found["by_id"]["execution"]["detail"].startswith("matmul, convolution, fft, solver ran on the NVIDIA A100")
    given = json.loads(found["stderr"].splitlines()[-1])
    assert given["CUDA_VISIBLE_DEVICES"].startswith("GPU-5eed0001")
    assert given["CUDA_CACHE_PATH"].endswith("/builder/jit")


@pytest.mark.network
def test_cudas_list_of_gpus_counts_where_nvmls_differs(no_cuda, driver):
    settings = driver("Tesla K80:3.7;NVIDIA A100:8.0") | {"FAKE_CUDA_GPUS": "NVIDIA A100 MIG 1g.5gb:8.0"}
    found = report(no_cuda, program=PRETENDING, cwd=ROOT, **settings)
    assert found["gpus"] == [{"name": "NVIDIA A100 MIG 1g.5gb", "capability": "8.0"}]
    assert found["by_id"]["execution"]["status"] == "passed"


@pytest.mark.network
def test_work_that_falls_back_to_the_cpu_fails(no_cuda, nvml):
    checks = report(no_cuda, program=PRETENDING, cwd=ROOT, FALLS_BACK="fft", **nvml("Tesla T4:7.5"))["by_id"]
    assert {name for name in having("failed", checks) if "execution" in name} == {"execution", "execution:fft"}


@pytest.mark.network
@pytest.mark.parametrize(
    ("gpus", "settings", "said"),
    [
        ("Tesla K80:3.7", {}, "it cannot run on the Tesla K80"),
        pytest.param("Tesla T4:7.5", {"FAKE_DRIVER": "470.57.02"}, "needs driver 525.60.13", marks=SLOW),
        pytest.param("Tesla T4:7.5", {"CUDA_VISIBLE_DEVICES": ""}, "hides every GPU", marks=SLOW),
    ],
)
def test_pair_known_not_to_work_is_skipped_with_its_reason_unless_required(no_cuda, nvml, gpus, settings, said):
    for arguments, status in [([], "skipped"), (["--require-gpu"], "failed")]:
        check = report(no_cuda, *arguments, **nvml(gpus), **settings)["by_id"]["execution"]
        assert check["status"] == status
        assert said in check["detail"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "nothing to check"),
        (["--python", "/nowhere/python"], "is not a Python"),
        (["--python", "/bin/false"], "does not work"),
        (["--python", sys.executable], "no framework that builder knows"),
        (["--python", sys.executable, "--gpus", "some"], "selects no GPUs"),
    ],
)
def test_wrong_input_is_named(arguments, said):
    assert said in builder("test", *arguments, status=2).stderr


@pytest.mark.network
def test_gpu_that_is_not_there_is_wrong_input(no_cuda, nvml):
    error = builder("test", "--python", no_cuda, "--gpus", "device=3", status=2, **nvml("Tesla T4:7.5")).stderr
    assert "This machine has 0 (Tesla T4)" in error


def test_plugin_with_no_target_never_tests_this_machine(tmp_path):
    (tmp_path / "test_mine.py").write_text("def test_shell(host):\n    assert host.exists('sh')")
    command = [sys.executable, "-m", "pytest", "-p", "builder.suites.plugin"]
    result = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
    assert result.returncode == 1
    assert "nothing to test" in result.stdout


@pytest.mark.network
def test_doctor_runs_the_same_checks_and_asks_the_environments_nvcc(no_cuda, driver, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvcc").write_text("#!/bin/sh\necho Cuda compilation tools, release 11.8, V11.8.89")
    (tmp_path / "bin/nvcc").chmod(0o755)
    result = builder("doctor", "--python", no_cuda, "--json", status=1, CUDA_HOME=tmp_path, **driver("Tesla T4:7.5"))
    answer = json.loads(result.stdout)
    assert [finding["cause"] for finding in answer["findings"]][:2] == ["cuda-library-missing", "cudnn-missing"]
    assert answer["links"][-1]["detail"].startswith("11.8 at ")
