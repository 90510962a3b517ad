"""How `doctor` judges a framework against the GPU, the driver and nvcc."""

import pytest

from builder.catalog.fit import fit
from builder.catalog.images import find_one
from builder.diagnose.links import software
from builder.gpus.cards import capability_of
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.software import Software


def software_of(name):
    lock = find_one(name).current_lock()
    return [Software(lock.needs, lock.stack.cuda, lock.stack.cudnn, None, lock.stack.driver, {})]


def capability_link(name, capability, driver):
    gpu = Gpu(0, "GPU", "GPU-a", capability)
    verdict = fit(find_one(name).current_lock(), capability_of(capability), driver)
    return software.capability(DriverInfo(driver, None, (gpu,), None, None), {gpu: verdict})


@pytest.mark.parametrize(
    ("capability", "driver", "cause"),
    [("12.0", "575.1", "gpu-too-new"), ("3.7", "550.1", "gpu-too-old"), ("8.0", "470.1", "driver-too-old")],
)
def test_framework_is_compared_with_the_gpu_and_the_driver(capability, driver, cause):
    assert [each.cause for each in capability_link("torch-2.4-cuda12.1", capability, driver).findings] == [cause]


def test_pair_of_which_nothing_is_known_is_not_called_fine():
    link = capability_link("tf-2.8-cuda11.2", "9.0", "550.1")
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
