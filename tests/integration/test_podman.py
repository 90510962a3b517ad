"""Every command that needs an engine, on a real Podman. The image is ONNX Runtime's, without most of its CUDA."""

import json
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from builder.records import remember
from builder.report import Check, Report
from tests.command import REPOSITORY, TF28, builder, by_id, copy_of, having, start
from tests.integration.engine import assert_no_trace, build, shell
from tests.podman import fetch_podman, service
from tests.registry import running
from tests.servers import PASSWORD, USER, closed_address

pytestmark = [pytest.mark.podman, pytest.mark.xdist_group("podman")]
TAG = f"{REPOSITORY}:small-portable"
GPUS = ["Tesla T4:7.5", "NVIDIA A100:8.0"]


def only_cudas_runtime(lock):
    portable = lock["stack"]["portable"]
    portable["packages"] = [package for package in portable["packages"] if "runtime" in package["name"]]
    lock["wheels"] = [wheel for wheel in lock["wheels"] if wheel["name"] not in ("sympy", "mpmath")]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return fetch_podman(tmp_path_factory.mktemp("podman"))


@pytest.fixture(scope="module")
def podman(programs, buildx, tmp_path_factory):
    """With buildx on PATH, which must not be used, and with records of its own."""
    with service(programs, closed_address()) as started, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield started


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


def test_base_that_docker_hub_lacks_is_told_from_a_refusal(podman, spec):
    error = builder("build", spec, "--flavor", "nvidia", status=3, **podman.settings).stderr
    assert "is not in its registry" in error
    assert any("nvidia/cuda/manifests" in path for path in podman.hub.seen)


@pytest.mark.slow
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


@pytest.mark.parametrize(("option", "said"), [("--backend=buildkit", "no BuildKit"), ("--network=none", "host's")])
def test_what_podman_cannot_do_is_refused(podman, built, spec, option, said):
    arguments = ["build", spec, "--flavor", "portable", "--no-pull", "--no-cache", option]
    assert said in builder(*arguments, status=2, **podman.settings).stderr


@pytest.mark.slow
def test_without_cdi_the_work_on_a_gpu_is_skipped(podman, built, spec):
    checks = by_id(json.loads(builder("test", spec, "--json", status=1, **podman.settings).stdout))
    assert {"wheel", "framework", "cpu:matmul", "library:libcudart.so.12"} <= having("passed", checks)
    assert checks["library:libcudnn.so.9"]["cause"] == "cudnn-missing"
    assert checks["execution"]["status"] == "skipped"


def test_cdi_gives_the_checks_and_the_program_the_selected_gpus(podman, built, spec, driver_libraries, nvml):
    def shown(*arguments):
        command = ["run", spec, "--no-pull", *arguments, "--", "cat", "/stand-in-gpus"]
        return builder(*command, cwd=spec, **podman.settings, **nvml(";".join(GPUS))).stdout.strip()

    with podman.with_gpus(driver_libraries, GPUS):
        report = json.loads(builder("test", spec, "--gpus=device=1", "--json", status=1, **podman.settings).stdout)
        assert (shown(), shown("--gpus", "1"), shown("--gpus", "device=1")) == (";".join(GPUS), *GPUS)
    assert {"wheel", "framework", "library:libcudart.so.12"} <= having("passed", by_id(report))
    assert (report["driver"], report["gpus"]) == ("550.54.15", [{"name": "NVIDIA A100", "capability": "8.0"}])
    podman.client.volumes.get("builder-jit-cache").remove()


def test_doctor_knows_podman(podman, driver):
    result = builder("doctor", "--json", **podman.settings, **driver(GPUS[0]))
    (link,) = [link for link in json.loads(result.stdout)["links"] if link["name"] == "Docker"]
    assert link["detail"].startswith("Podman 5.8")


@pytest.mark.slow
def test_doctor_starts_cuda_in_the_image_and_names_a_missing_specification(podman, built, driver_libraries, driver):
    def links():
        result = builder("doctor", "--image", TAG, "--json", status=1, **podman.settings, **driver(GPUS[0]))
        return {link["name"]: link for link in json.loads(result.stdout)["links"]}

    with podman.with_gpus(driver_libraries, GPUS):
        found = links()
    assert found["Docker"]["status"] == found["CUDA in the image"]["status"] == "fine"
    assert not podman.client.volumes.list()
    assert links()["Docker"]["status"] == "broken"


def test_run_works_in_this_folder_with_or_without_an_init(podman, built, spec, tmp_path):
    run = ["run", spec, "--cpu", "--no-pull", "--"]
    result = builder(*run, "sh", "-c", "echo made >file; exit 7", cwd=tmp_path, status=7, **podman.settings)
    assert (tmp_path / "file").read_text() == "made\n"
    assert ("catatonit" in result.stderr) != bool(shutil.which("catatonit"))
    line = shlex.split(builder(*run[:-1], "--dry-run", **podman.settings).stdout)
    assert line[:4] == ["podman", "--url", podman.settings["DOCKER_HOST"], "run"]

    waiting = "import signal, sys; signal.signal(15, lambda *_: sys.exit(9)); print('up', flush=True); signal.pause()"
    process = start(*run, "python", "-c", waiting, cwd=tmp_path, **podman.settings)
    assert process.stdout.readline() == "up\n"
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=30)
    assert process.returncode == 9


def test_push_and_pull_take_dockers_login_or_podmans(podman, registry_program, tmp_path):
    spec = copy_of(TF28, tmp_path / "tiny")
    lock = json.loads(builder("show", spec, "--json").stdout)["lock_digest"]
    (tmp_path / "Dockerfile").write_text(f"FROM scratch\nLABEL builder.flavor=portable builder.lock={lock}\nCOPY * /")
    tag = f"{REPOSITORY}:tiny-portable"
    podman.run("build", "--quiet", "--layers=false", "--format=docker", "--tag", f"docker.io/library/{tag}", tmp_path)
    image_id = podman.client.images.get(tag).id
    remember(Report(image_id, "python", {}, None, (), (Check("framework", "passed", "", "loads"),)))

    with running(registry_program, tmp_path / "registry", True, podman.registry_address) as registry:
        no_dockers = podman.settings | registry.settings | {"DOCKER_CONFIG": tmp_path}
        assert "refuses the credentials" in builder("push", spec, status=3, **no_dockers).stderr
        (pushed,) = json.loads(builder("push", spec, "--json", **podman.settings, **registry.settings).stdout)
        assert registry.tags()["tiny-portable"] == pushed["digest"]
        assert podman.client.images.get(image_id).tags == [f"docker.io/library/{tag}"]
        podman.client.images.remove(tag)

        assert "refuses the credentials" in builder("pull", spec, status=3, **no_dockers).stderr
        podman.run("login", "--username", USER, "--password-stdin", registry.address, input=PASSWORD)
        assert "registry has no" in builder("pull", TF28, status=3, **no_dockers).stderr
        for arguments in ([], ["--digest", pushed["digest"]]):
            builder("pull", spec, *arguments, **no_dockers)
            assert podman.client.images.get(tag).id == image_id
            podman.client.images.remove(tag)


def test_prune_removes_builders_images_and_spares_the_users(podman, built, tmp_path):
    """It comes last, as it takes the image of the other tests."""
    (tmp_path / "Dockerfile").write_text("FROM scratch\nCOPY Dockerfile /")
    podman.run("build", "--quiet", "--tag", "mine", tmp_path)
    assert shell(podman.client, TAG, "echo there") == "there\n"
    result = json.loads(builder("prune", "--json", **podman.settings).stdout)
    assert {TAG, "builder-debian:12", built["log"]} <= {each["name"] for each in result["removed"]}
    assert result["freed"] > built["size"] / 2
    assert [image.tags for image in podman.client.images.list(all=True)] == [["localhost/mine:latest"]]
    assert not Path(built["log"]).exists()


@pytest.mark.slow
def test_readmes_first_command_passes_on_an_empty_podman(programs, tmp_path):
    with service(programs, closed_address()) as empty:
        result = builder("build", TF28, XDG_STATE_HOME=tmp_path, **empty.settings)
    assert "TensorFlow 2.8.4 registers the GPU" in result.stdout
    assert f"Built {REPOSITORY}:{TF28}-portable" in result.stdout
