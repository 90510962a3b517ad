"""The real TensorFlow 2.8.4 wheel on NVIDIA's real libraries."""

import base64
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from elftools.elf.elffile import ELFFile

from builder.catalog.images import find_one
from builder.catalog.labels import ImageLabels
from builder.engine.client import local_image
from builder.engine.connection import Engine
from builder.gpus.nvml import why_no_gpu
from builder.host.network import NetworkSettings
from builder.needs.frameworks import FRAMEWORKS
from builder.suites import test_loader
from builder.suites.backend import TimeLimit
from builder.suites.inspection import CheckOptions, inspect
from builder.suites.probing import Prober
from builder.suites.targets import InImage
from builder.suites.verdicts import Failure, OptionalMissing
from builder.suites.work import perform
from builder.suites.workload import TOLERANCE, jobs
from tests.command import REPOSITORY, ROOT, TF28, builder, by_id, checks, having
from tests.integration.engine import changed, shell

pytestmark = pytest.mark.docker
LIBRARIES = "/usr/local/cuda/lib64"


def test_build_ends_with_tensorflow_registering_the_gpu(client, tf28):
    found = by_id(tf28["report"])
    assert having("skipped", found) == {"tensorrt", "execution"}
    assert not having("failed", found)
    assert "TensorFlow 2.8.4 registers the GPU" in found["rehearsal"]["detail"]
    assert found["cudnn"]["detail"] == "8.1.0, built for CUDA 11.2"
    assert found["library:libcusparse.so.11"]["detail"].startswith("11.4.1 ")
    assert found["cpu:jit-convolution"]["status"] == "passed"
    assert found["library:libcudnn_cnn_infer.so.8"]["status"] == "passed"
    assert client.images.get(f"{REPOSITORY}:{TF28}-portable").id == tf28["id"]
    assert "passed rehearsal" in Path(tf28["log"]).read_text()


def test_image_states_its_lock_and_asks_for_the_gpu(client, tf28):
    config = client.images.get(tf28["id"]).attrs["Config"]
    assert config["Labels"]["builder.lock"] == find_one(TF28).current_lock().digest
    wanted = {
        "NVIDIA_VISIBLE_DEVICES=all",
        "NVIDIA_DRIVER_CAPABILITIES=compute,utility",
        "NVIDIA_REQUIRE_CUDA=cuda>=11.0",
    }
    assert wanted <= set(config["Env"])


def test_image_keeps_licences_and_no_tools_or_driver(client, tf28):
    assert "NVIDIA_EULA" in shell(client, tf28["id"], "ls /usr/local/cuda/licenses/cudatoolkit")
    assert not shell(client, tf28["id"], "ls -A /tmp; command -v uv lbzip2; ldconfig -p | grep libcuda.so; true")
    assert "No broken requirements" in shell(client, tf28["id"], "pip check")


def test_added_binaries_need_no_newer_glibc_than_ubuntu_18_04_has(client, tf28):
    """/opt/python is the same in both flavors, and uv runs in both."""
    installer = "/opt/builder/with-settings python /opt/builder/fetch_tools.py /tmp/uv uv >/dev/null"
    binaries = r"find /opt/python /tmp/uv -type f \( -name '*.so*' -o -path '*/bin/*' \)"
    scan = binaries + r" -exec env LC_ALL=C grep -aHoE 'GLIBC_2\.[0-9]+' {} +"
    settings = NetworkSettings.of_host().build_arguments()
    output = shell(client, tf28["id"], f"{installer} && {scan}", environment=settings, network_mode="host")
    mentions = [line.split(":GLIBC_2.") for line in output.splitlines()]
    assert {"/tmp/uv/bin/uv", "/opt/python/bin/python3.9"} <= {path for path, _ in mentions}
    # A linker mentions versions that it does not need itself.
    for path in {path for path, minor in mentions if int(minor) > 27}:
        binary = ELFFile(io.BytesIO(base64.b64decode(shell(client, tf28["id"], f"base64 {path}"))))
        needs = [
            need.name for _, group in binary.get_section_by_name(".gnu.version_r").iter_versions() for need in group
        ]
        assert max(int(need.split(".")[1]) for need in needs if need.startswith("GLIBC_2.")) <= 27, path


def test_removed_library_fails_by_name(client, tf28, tmp_path):
    with changed(client, tf28["id"], f"rm {LIBRARIES}/libcusparse*") as broken:
        result = builder("test", broken, "--junit", tmp_path / "junit.xml", status=1)
    failed = [line for line in result.stdout.splitlines() if "FAILED" in line]
    assert len(failed) == 3
    assert all("libcusparse.so.11" in line for line in failed)
    assert "would use no GPU" in failed[-1]
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("failures") == "3"


def test_each_fault_fails_its_own_check(client, tf28):
    faults = f"""
        cd {LIBRARIES}
        rm libcudnn_adv_train.so* libnvrtc-builtins* ../nvvm/libdevice/* ../bin/ptxas
        ln -sf libcufft.so.10 libcusolver.so.11
        truncate -s 100000 libcupti.so.11.2
        mv libcurand* /opt/python/lib/
    """
    with changed(client, tf28["id"], faults, LD_LIBRARY_PATH="/usr/local/cuda/lib64/stubs") as broken:
        # ctypes finds cuRAND through the interpreter's RPATH. TensorFlow does not, and neither may the check.
        shell(client, broken, "python -c \"import ctypes; ctypes.CDLL('libcurand.so.10')\"")
        found = checks(broken, 1)
    libraries = ["libcudnn_adv_train.so.8", "libcusolver.so.11", "libcupti.so.11.2", "libcurand.so.10"]
    others = {"ldconfig", "library-path", "nvrtc", "ptxas", "libdevice", "rehearsal"}
    assert having("failed", found) == others | {f"library:{name}" for name in libraries}
    assert "some other library" in found["library:libcusolver.so.11"]["detail"]
    assert "SIGBUS" in found["library:libcupti.so.11.2"]["detail"]
    assert "builtins" in found["nvrtc"]["detail"]


def test_pytest_runs_the_suites_directly_and_can_require_a_gpu(tf28):
    command = [sys.executable, "-m", "pytest", "tests/", "--image", tf28["tag"], "--require-gpu", "-rpf", "--tb=line"]
    command += ["-k", "ldconfig or cusparse or gpu_matches"]
    output = subprocess.run(command, cwd=ROOT, text=True, capture_output=True).stdout
    assert "PASSED builder/suites/test_loader.py::test_ldconfig_lists_every_library" in output
    assert "tests/unit" not in output
    assert ("a GPU is required" in output) == bool(why_no_gpu())


def test_gpu_work_never_passes_on_the_cpu(client, tf28):
    with InImage(Engine(client.api), local_image(client.api, tf28["id"])).open() as place:
        performance = perform(Prober(place, "python", {}, TimeLimit(120)), FRAMEWORKS["tensorflow"], "GPU", ["matmul"])
    assert "TensorFlow finds no GPU" in str(performance.started)


def test_tf_trt_is_run_though_convert_returns_nothing(client, tf28):
    job = jobs()["tensorrt"]
    volumes = [f"{ROOT}/builder/probes:/test/probes:ro", f"{ROOT}/tests/fake_nvidia/converter.py:/test/converter.py:ro"]
    command = f"python /test/converter.py {shlex.quote(json.dumps(job.inputs))}"
    outcomes = json.loads(shell(client, tf28["id"], command, volumes=volumes))
    assert outcomes["TRTEngineOp"] == "TF-TRT converted nothing"
    assert job.error_of(outcomes["Conv2D"]) < TOLERANCE


def test_compat_folder_fails_builders_image_and_is_a_warning_in_anothers(client, tf28):
    """The one check, in a container that is changed in place, since committing a copy takes half a minute."""
    check = test_loader.test_library_path_holds_the_driver_mounts_and_no_other_driver
    with inspect(
        InImage(Engine(client.api), local_image(client.api, tf28["id"])), CheckOptions(gpus=None)
    ) as inspection:
        host = inspection.prober.host
        host.check_output("mkdir /usr/local/cuda/compat && echo driver >/usr/local/cuda/compat/libcuda.so.460.106.00")
        with pytest.raises(Failure, match="error 804"):
            check(host, inspection, print)
        inspection.pins = ImageLabels({})
        with pytest.raises(OptionalMissing, match="error 804"):
            check(host, inspection, print)
