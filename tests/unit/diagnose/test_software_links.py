"""How `doctor` judges a framework against the GPU, the driver and nvcc."""

import pytest

from builder.catalog.images import find_one
from builder.diagnose.links import software
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.software import Software


def software_of(name):
    lock = find_one(name).current_lock()
    return [Software(lock.needs, lock.stack.cuda, lock.stack.cudnn, None, lock.stack.driver, {})]


@pytest.mark.parametrize(
    ("capability", "driver", "cause"),
    [("12.0", "575.1", "gpu-too-new"), ("3.7", "550.1", "gpu-too-old"), ("8.0", "470.1", "driver-too-old")],
)
def test_framework_is_compared_with_the_gpu_and_the_driver(capability, driver, cause):
    nvml = DriverInfo(driver, None, (Gpu(0, "GPU", "GPU-a", capability),), None, None)
    assert [each.cause for each in software.capability(nvml, software_of("torch-2.4-cuda12.1")).findings] == [cause]


def test_pair_of_which_nothing_is_known_is_not_called_fine():
    nvml = DriverInfo("550.1", None, (Gpu(0, "H100", "GPU-a", "9.0"),), None, None)
    link = software.capability(nvml, software_of("tf-2.8-cuda11.2"))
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
