"""Real images on a real Podman. The first is ONNX Runtime's, without most of its CUDA."""

import json
import signal

import pytest

from tests.command import REPOSITORY, TF28, builder, by_id, copy_of, having, start
from tests.integration.engine import assert_no_trace, build
from tests.podman import GPUS, service
from tests.servers import PASSWORD, USER, closed_address

pytestmark = [pytest.mark.podman, pytest.mark.slow, pytest.mark.xdist_group("podman")]
TAG = f"{REPOSITORY}:small-portable"


def only_cudas_runtime(lock):
    portable = lock["stack"]["portable"]
    portable["packages"] = [package for package in portable["packages"] if "runtime" in package["name"]]
    lock["wheels"] = [wheel for wheel in lock["wheels"] if wheel["name"] not in ("sympy", "mpmath")]


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return copy_of("ort-1.22-cuda12.9", tmp_path_factory.mktemp("specs") / "small", only_cudas_runtime)


@pytest.fixture(scope="module")
def built(podman, spec):
    # A setting with a password, which no step uses.
    mirror = f"http://{USER}:{PASSWORD}@{closed_address()}"
    podman.hub.seen.clear()
    result = build(spec, "portable", "--no-test", BUILDER_NVIDIA_MIRROR=mirror, **podman.settings)
    return result | {"asked_of_docker_hub": list(podman.hub.seen)}


def test_build_shows_its_steps_asks_no_registry_and_keeps_no_secret(podman, built):
    assert "done    ONNX Runtime 1.22.0" in built["stderr"]
    assert "done    Fetch Python" in built["stderr"]
    assert podman.client.images.get(TAG).id == built["id"]
    assert not built["asked_of_docker_hub"]
    assert_no_trace(podman.client, built, PASSWORD)


def test_other_settings_rebuild_nothing_and_a_failed_step_is_named(podman, built, tmp_path):
    def vanished(lock):
        only_cudas_runtime(lock)
        lock["wheels"] = [lock["wheels"][0] | {"sha256": "0" * 64}]

    spec = copy_of("ort-1.22-cuda12.9", tmp_path / "broken", vanished)
    error = builder("build", spec, "--flavor", "portable", "--no-pull", status=1, **podman.settings).stderr
    assert "cached  CUDA 12.9" in error
    assert "failed  ONNX Runtime 1.22.0" in error
    assert "does not have the hash" in error
    assert not podman.client.containers.list(all=True)


def test_without_cdi_the_work_on_a_gpu_is_skipped(podman, built, spec):
    checks = by_id(json.loads(builder("test", spec, "--json", status=1, **podman.settings).stdout))
    assert {"wheel", "framework", "cpu:matmul", "library:libcudart.so.12"} <= having("passed", checks)
    assert checks["library:libcudnn.so.9"]["cause"] == "cudnn-missing"
    assert checks["execution"]["status"] == "skipped"


def test_cdi_gives_the_checks_the_selected_gpu(podman, built, spec, driver_libraries):
    with podman.with_gpus(driver_libraries, GPUS):
        report = json.loads(builder("test", spec, "--gpus=device=1", "--json", status=1, **podman.settings).stdout)
    assert {"wheel", "framework", "library:libcudart.so.12"} <= having("passed", by_id(report))
    assert (report["driver"], report["gpus"]) == ("550.54.15", [{"name": "NVIDIA A100", "capability": "8.0"}])
    podman.client.volumes.get("builder-jit-cache").remove()


def test_doctor_starts_cuda_in_the_image_and_names_a_missing_specification(podman, built, driver_libraries, driver):
    def links():
        result = builder("doctor", "--image", TAG, "--json", status=1, **podman.settings, **driver(GPUS[0]))
        return {link["name"]: link for link in json.loads(result.stdout)["links"]}

    with podman.with_gpus(driver_libraries, GPUS):
        found = links()
    assert found["Docker"]["status"] == found["CUDA in the image"]["status"] == "fine"
    assert not podman.client.volumes.list()
    assert links()["Docker"]["status"] == "broken"


def test_run_passes_on_a_signal(podman, built, spec, tmp_path):
    run = ["run", spec, "--cpu", "--no-pull", "--"]
    waiting = "import signal, sys; signal.signal(15, lambda *_: sys.exit(9)); print('up', flush=True); signal.pause()"
    process = start(*run, "python", "-c", waiting, cwd=tmp_path, **podman.settings)
    assert process.stdout.readline() == "up\n"
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=30)
    assert process.returncode == 9


def test_readmes_first_command_passes_on_an_empty_podman(podman_programs, tmp_path):
    with service(podman_programs, closed_address()) as empty:
        result = builder("build", TF28, XDG_STATE_HOME=tmp_path, **empty.settings)
    assert "TensorFlow 2.8.4 registers the GPU" in result.stdout
    assert f"Built {REPOSITORY}:{TF28}-portable" in result.stdout
