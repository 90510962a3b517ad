"""Through the real nvidia-ml-py and a stand-in NVML, with no Docker."""

import json
import sys
from dataclasses import replace

import pytest

from builder.catalog.images import find_one
from builder.diagnose.links import host, software
from builder.diagnose.links.machine import Machine
from builder.engine.capabilities import Capabilities
from builder.gpus.fit import Software
from builder.gpus.nvml import DriverInfo, Gpu
from builder.workflows.doctor import engine, facts
from builder.workflows.doctor.facts import ContainerHost, Toolkit
from tests.command import builder

NO_NVML = DriverInfo(None, None, (), 12, "NVML Shared Library Not Found")
BARE = Machine("Linux", (), None, False, False, NO_NVML, None, None)


def doctor(status, **variables):
    result = builder("doctor", "--json", status=status, DOCKER_HOST="unix:///nowhere", **variables)
    answer = json.loads(result.stdout)
    return answer | {"causes": [each["cause"] for each in answer["findings"] if each["severity"] != "info"]}


def test_sound_machine_needs_no_docker_and_gets_the_images_that_fit(driver):
    answer = doctor(0, **driver("NVIDIA H100:9.0"))
    assert answer["causes"] == []
    assert "torch-2.4-cuda12.1" in answer["images"]
    assert not {"tf-2.8-cuda11.2", "torch-2.12-cuda13.0"} & set(answer["images"])


@pytest.mark.parametrize(
    ("settings", "status", "causes"),
    [
        ({"STAND_IN_ERROR": 18}, 1, ["driver-library-mismatch"]),
        ({"STAND_IN_DRIVER": "470.57.02"}, 0, ["driver-too-old"]),
        ({"CUDA_VISIBLE_DEVICES": "1"}, 1, ["gpu-hidden"]),
        ({"CUDA_VISIBLE_DEVICES": "0,5"}, 0, ["gpu-hidden"]),
        (
            {"STAND_IN_ERROR": 18, "CUDA_VISIBLE_DEVICES": "-1", "CUDA_HOME": ":/usr/local/cuda"},
            1,
            ["driver-library-mismatch", "gpu-hidden", "cuda-home-missing"],
        ),
    ],
)
def test_each_broken_link_is_named_and_hides_no_later_one(driver, settings, status, causes):
    assert doctor(status, **driver("Tesla T4:7.5"), **settings)["causes"] == causes


def test_driver_that_is_not_loaded_is_missing(driver):
    assert "driver-missing" in doctor(1, **driver(""), STAND_IN_ERROR=9)["causes"]


def test_json_holds_no_secret_and_no_home(driver, tmp_path):
    secret = "s3cret-of-the-tests"
    settings = {
        "CUDA_HOME": tmp_path / secret,
        "HOME": tmp_path,
        "HF_TOKEN": secret,
        "https_proxy": f"http://a:{secret}@p",
    }
    text = json.dumps(doctor(0, **driver("Tesla T4:7.5"), **settings))
    assert "'~/***'" in text
    assert secret not in text
    assert "GPU-5eed" not in text


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"sys/bus/pci/devices/0/class": "0x030000", "sys/bus/pci/devices/0/vendor": "0x1002"}, "ROCm"),
        ({"sys/bus/pci/devices/0/class": "0x030000", "sys/bus/pci/devices/0/vendor": "0x8086"}, "OpenVINO"),
        ({"sys/bus/pci/devices/0/class": "0x020000", "sys/bus/pci/devices/0/vendor": "0x10de"}, "only on NVIDIA's"),
        ({"dev/mali0": ""}, "Arm NN"),
    ],
)
def test_other_makers_gpu_is_named_with_what_can_use_it(tmp_path, files, said):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (finding,) = host.hardware(replace(BARE, makers=facts._makers("Linux", tmp_path))).findings
    assert (finding.cause, said in finding.fix) == ("no-gpu", True)


@pytest.mark.parametrize(("system", "said"), [("Darwin", "mps"), ("Windows", "driver in Windows")])
def test_it_starts_on_other_systems(system, said):
    pretend = f"import platform, os; platform.system = lambda: {system!r}; del os.getuid, os.fork"
    program = (sys.executable, "-c", f"{pretend}; from builder.cli import main; main()")
    assert said in builder("doctor", program=program, status=1, DOCKER_HOST="unix:///nowhere").stdout


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (802, "fabric-manager-missing"),
        (804, "driver-library-mismatch"),
        (999, "driver-stuck"),
        ("abort", "driver-stuck"),
    ],
)
def test_cuda_that_does_not_start_is_named_though_nvml_answers(driver, status, cause):
    assert doctor(1, **driver("NVIDIA H100:9.0"), STAND_IN_CUINIT=status)["causes"] == [cause]


def test_driver_without_its_cuda_library_is_a_warning(nvml):
    assert doctor(0, **nvml("Tesla T4:7.5"))["causes"] == ["driver-missing"]


@pytest.mark.parametrize("lost", range(3))
def test_gpu_that_does_not_answer_is_named_beside_the_others(driver, lost):
    answer = doctor(0, **driver("A:7.5;B:7.5;C:7.5"), STAND_IN_LOST=lost)
    assert answer["causes"] == ["gpu-not-answering"]
    assert answer["links"][0]["detail"] == ", ".join([*"ABC".replace("ABC"[lost], ""), f"GPU {lost} (no answer)"])


def test_toolkit_is_an_error_only_for_an_image():
    bare = ContainerHost(Capabilities("Docker", "28.0", "amd64", "classic"), Toolkit())
    assert [engine.containers(BARE, bare, needed).status for needed in (False, True)] == ["warning", "broken"]


HOOK, CDI = Toolkit(has_runtime_hook=True), Toolkit(has_cdi_hook=True, has_cdi_devices=True)
DESKTOP = {"OperatingSystem": "Docker Desktop", "KernelVersion": "6.10.14-linuxkit", "Runtimes": {"nvidia": {}}}


@pytest.mark.parametrize(
    ("system", "version", "info", "toolkit", "status"),
    [
        ("Linux", "20.10.24+dfsg1", {}, HOOK, "fine"),
        ("Linux", "28.5.2", {"Runtimes": {"nvidia": {}}}, Toolkit(), "fine"),
        ("Linux", "29.1.5", {}, CDI, "broken"),
        ("Linux", "29.2.0", {}, CDI, "fine"),
        ("Linux", "29.2.0", {}, Toolkit(has_cdi_devices=True), "broken"),
        ("Linux", "29.2.0", {}, Toolkit(has_cdi_hook=True), "broken"),
        ("Linux", "28.5.2", {"DockerRootDir": "/var/snap/docker/common"}, HOOK, "broken"),
        ("Linux", "29.2.0", DESKTOP, HOOK, "broken"),
        ("Darwin", "29.2.0", DESKTOP, Toolkit(), "broken"),
        ("Windows", "29.2.0", DESKTOP, Toolkit(), "broken"),
        ("Windows", "29.2.0", DESKTOP | {"KernelVersion": "6.6.87.2-microsoft-standard-WSL2"}, Toolkit(), "fine"),
        ("Linux", "podman 5.4.0", {}, CDI, "fine"),
        ("Linux", "podman 5.8.2", {}, HOOK, "broken"),
        ("Linux", "podman 4.9.3", {}, CDI, "broken"),
        ("Windows", "podman 5.8.2", {}, Toolkit(), "unchecked"),
    ],
)
def test_engine_is_judged_by_its_system_and_version(system, version, info, toolkit, status):
    components = [{"Name": "Podman Engine" if "podman" in version else "Engine"}]
    answer = {"Version": version.split()[-1], "Components": components}
    found = Capabilities.read(answer, info, "http+docker://localhost")
    assert engine.containers(replace(BARE, system=system), ContainerHost(found, toolkit), True).status == status


def test_only_a_cdi_specification_of_nvidias_gpus_counts(tmp_path):
    (folder := tmp_path / "etc/cdi").mkdir(parents=True)
    (folder / "nvidia.yaml.old").write_text("kind: nvidia.com/gpu")
    (folder / "amd.json").write_text('{"kind": "amd.com/gpu"}')
    assert not facts._toolkit(tmp_path).has_cdi_devices
    (folder / "gpus.yaml").write_text("kind: nvidia.com/gpu")
    assert facts._toolkit(tmp_path).has_cdi_devices


def software_of(name):
    lock = find_one(name).current_lock()
    return [Software(lock.needs, lock.stack.cuda, lock.stack.cudnn, None, lock.stack.driver, {})]


@pytest.mark.parametrize(
    ("capability", "driver", "cause"),
    [("12.0", "575.1", "gpu-too-new"), ("3.7", "550.1", "gpu-too-old"), ("8.0", "470.1", "driver-too-old")],
)
def test_framework_is_compared_with_the_gpu_and_the_driver(capability, driver, cause):
    survey = DriverInfo(driver, None, (Gpu(0, "GPU", "GPU-a", capability),), None, None)
    assert [each.cause for each in software.capability(survey, software_of("torch-2.4-cuda12.1")).findings] == [cause]


def test_pair_of_which_nothing_is_known_is_not_called_fine():
    survey = DriverInfo("550.1", None, (Gpu(0, "H100", "GPU-a", "9.0"),), None, None)
    link = software.capability(survey, software_of("tf-2.8-cuda11.2"))
    assert (link.status, "may run" in link.detail) == ("unchecked", True)


@pytest.mark.parametrize(
    ("toolkit", "found"),
    [
        ({"nvcc": "/bin/nvcc", "version": "11.8"}, [("toolkit-version-mismatch", "warning")]),
        ({"nvcc": "/bin/nvcc", "version": "12.4"}, [("toolkit-version-mismatch", "info")]),
        ({"nvcc": "/bin/nvcc", "version": "12.1"}, []),
        ({"conda_cudatoolkit": True}, [("cuda-home-missing", "info")]),
    ],
)
def test_nvcc_is_compared_with_pytorch(toolkit, found):
    nothing = {"variable": None, "home": None, "nvcc": None, "version": None, "conda_cudatoolkit": False}
    link = software.compiler(nothing | toolkit, software_of("torch-2.4-cuda12.1"))
    assert [(each.cause, each.severity) for each in link.findings] == found
