"""Through the real nvidia-ml-py and a fake NVML, with no Docker."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from builder.diagnose.links import cuda, host
from builder.diagnose.links.machine import Machine
from builder.engine.capabilities import Capabilities
from builder.gpus.nvml import DriverInfo
from builder.probes.__main__ import MARK
from builder.support.errors import Unavailable
from builder.workflows.doctor import engine, facts
from builder.workflows.doctor.facts import ContainerHost, Toolkit
from tests.command import ROOT, builder

NO_NVML = DriverInfo(None, None, (), 12, "NVML Shared Library Not Found")
BARE = Machine("Linux", (), None, False, False, NO_NVML, None, None)


def doctor(status, **variables):
    result = builder("doctor", "--json", status=status, DOCKER_HOST="unix:///nowhere", **variables)
    answer = json.loads(result.stdout)
    return answer | {"causes": [each["cause"] for each in answer["findings"] if each["severity"] != "info"]}


def nvml_in_a_child():
    """The loader reads LD_LIBRARY_PATH only when a process starts."""
    command = [sys.executable, "-m", "builder.probes", "nvml", "survey", "{}"]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    return DriverInfo.read(json.loads(output.rpartition(MARK)[2]))


@pytest.fixture
def links_with(monkeypatch):
    """Gives the machine's own links under these variables, in a fraction of the time that the command takes."""
    monkeypatch.setattr(DriverInfo, "of_host", nvml_in_a_child)

    def links(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        machine = facts.this_machine()
        return [host.hardware(machine), host.driver(machine), cuda.on_host(machine.cuda), host.visibility(machine)]

    return links


def faults(links):
    return [(finding.cause, finding.severity) for link in links for finding in link.findings]


def test_sound_machine_needs_no_docker_and_gets_the_images_that_fit(driver):
    answer = doctor(0, **driver("NVIDIA H100:9.0"))
    assert answer["causes"] == []
    assert "torch-2.4-cuda12.1" in answer["images"]
    assert not {"tf-2.8-cuda11.2", "torch-2.12-cuda13.0"} & set(answer["images"])


def test_broken_driver_does_not_hide_a_variable_that_hides_the_gpus(links_with, driver):
    links = links_with(**driver("Tesla T4:7.5"), FAKE_ERROR=18, CUDA_VISIBLE_DEVICES="-1")
    assert faults(links) == [("driver-library-mismatch", "error"), ("gpu-hidden", "error")]


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"FAKE_ERROR": 18}, ("driver-library-mismatch", "error")),
        ({"FAKE_DRIVER": "470.57.02"}, ("driver-too-old", "warning")),
        ({"CUDA_VISIBLE_DEVICES": "1"}, ("gpu-hidden", "error")),
        ({"CUDA_VISIBLE_DEVICES": "0,5"}, ("gpu-hidden", "warning")),
    ],
)
def test_each_broken_link_is_named(links_with, driver, settings, fault):
    assert faults(links_with(**driver("Tesla T4:7.5"), **settings)) == [fault]


def test_driver_that_is_not_loaded_is_missing(links_with, driver):
    assert ("driver-missing", "error") in faults(links_with(**driver(""), FAKE_ERROR=9))


def test_json_names_every_broken_link_and_holds_no_secret_and_no_home(driver, tmp_path):
    secret = "s3cret-of-the-tests"
    settings = {
        "CUDA_VISIBLE_DEVICES": "-1",
        "CUDA_HOME": tmp_path / secret,
        "HOME": tmp_path,
        "HF_TOKEN": secret,
        "https_proxy": f"http://a:{secret}@p",
    }
    answer = doctor(1, **driver("Tesla T4:7.5"), **settings)
    assert answer["causes"] == ["gpu-hidden", "cuda-home-missing"]
    text = json.dumps(answer)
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


@pytest.mark.parametrize(
    ("script", "makers"),
    [("echo Intel UHD Graphics; echo NVIDIA RTX A2000", ("NVIDIA", "Intel")), ("echo NVIDIA; exit 1", None)],
)
def test_powershell_lists_the_gpus_on_windows(tmp_path, monkeypatch, script, makers):
    powershell = tmp_path / "powershell.exe"
    powershell.write_text(f"#!/bin/sh\n{script}\n")
    powershell.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert facts._makers("Windows", tmp_path) == makers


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
def test_cuda_that_does_not_start_is_named_though_nvml_answers(links_with, driver, status, cause):
    assert faults(links_with(**driver("NVIDIA H100:9.0"), FAKE_CUINIT=status)) == [(cause, "error")]


def test_driver_without_its_cuda_library_is_a_warning(links_with, nvml):
    assert faults(links_with(**nvml("Tesla T4:7.5"))) == [("driver-missing", "warning")]


@pytest.mark.parametrize(("lost", "others"), [(0, "B, C"), (1, "A, C"), (2, "A, B")])
def test_gpu_that_does_not_answer_is_named_beside_the_others(links_with, driver, lost, others):
    links = links_with(**driver("A:7.5;B:7.5;C:7.5"), FAKE_LOST=lost)
    assert faults(links) == [("gpu-not-answering", "warning")]
    assert links[0].detail == f"{others}, GPU {lost} (no answer)"


@pytest.mark.parametrize(("needed", "severity"), [(False, "info"), (True, "error")])
def test_missing_engine_is_an_error_only_for_an_image_and_keeps_its_fix(needed, severity):
    no_engine = ContainerHost(Unavailable("no engine answers", "Start Docker.\nOr Podman."), Toolkit())
    (finding,) = engine.containers(BARE, no_engine, needed).findings
    assert (finding.cause, finding.severity, finding.fix) == ("docker-missing", severity, "Start Docker. Or Podman.")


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
    folder = tmp_path / "etc/cdi"
    folder.mkdir(parents=True)
    (folder / "nvidia.yaml.old").write_text("kind: nvidia.com/gpu")
    (folder / "amd.json").write_text('{"kind": "amd.com/gpu"}')
    assert not facts._toolkit(tmp_path).has_cdi_devices
    (folder / "gpus.yaml").write_text("kind: nvidia.com/gpu")
    assert facts._toolkit(tmp_path).has_cdi_devices
