"""What `builder run` says on hosts whose GPUs differ or do not all answer."""

import pytest

from builder.catalog.images import find_one
from builder.gpus.nvml import DriverInfo, Gpu, LostGpu
from builder.gpus.selection import parse_selection
from builder.support.errors import Unavailable
from builder.workflows.gpu_warnings import gpu_warnings
from tests.command import builder

TORCH = "torch-2.8-cuda12.8"
DISPLAY_AND_WORK = (Gpu(0, "Quadro P620", "GPU-0", "6.1"), Gpu(1, "RTX 4090", "GPU-1", "8.9"))


def warnings(gpus, selection, lost=()):
    host = DriverInfo("575.1", "12.9", tuple(gpus), None, None, lost)
    return gpu_warnings(find_one(TORCH).current_lock(), host, parse_selection(selection))


def test_display_card_beside_one_that_fits_is_no_refusal():
    refusal, advice = warnings(DISPLAY_AND_WORK, "all")
    assert "cannot run on the Quadro P620" in refusal
    assert "RTX 4090: `--gpus device=1`" in advice


@pytest.mark.parametrize("selection", ["device=0", "1"])
def test_selecting_only_the_card_that_does_not_fit_names_the_one_that_does(selection):
    with pytest.raises(Unavailable, match="`--gpus device=1`") as refusal:
        warnings(DISPLAY_AND_WORK, selection)
    assert refusal.value.code == "gpu-too-old"


@pytest.mark.parametrize("index", range(3))
def test_gpu_that_does_not_answer_hides_no_other(index):
    gpus = [Gpu(each, "Tesla T4", f"GPU-{each}", "7.5") for each in range(3) if each != index]
    lost = (LostGpu(index, "it fell off the bus"),)
    assert warnings(gpus, f"device={gpus[0].index}", lost) == []
    with pytest.raises(Unavailable, match=f"GPU {index} does not answer"):
        warnings(gpus, f"device={index}", lost)


def test_run_asks_nvml_and_goes_on_to_the_engine(nvml):
    said = builder("run", TORCH, status=3, FAKE_LOST=2, **nvml("Quadro P620:6.1;RTX 4090:8.9;T4:7.5")).stderr
    for part in ["cannot run on the Quadro P620", "GPU 2 does not answer", "no Docker engine answers"]:
        assert part in said
