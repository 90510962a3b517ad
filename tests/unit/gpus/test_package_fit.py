import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.gpus.cards import capability_of
from builder.gpus.fit import WORST_FIRST, Fit
from builder.gpus.package_fit import PackageCode, fit_of_all, fit_of_package
from builder.gpus.support import generations
from builder.needs.binaries import Kernels

# The fat binaries of real wheels, as counts by their targets.
VLLM = {
    "sm_70 sm_75 sm_80 sm_89 sm_90 sm_100 sm_120": 34,
    "sm_90a": 22,
    "sm_80 sm_87 sm_90 compute_90": 25,
    "sm_80 compute_80": 60,
    "sm_80 sm_90a": 332,
}
PADDLE = {"sm_61 sm_70 sm_75 sm_80 sm_86": 803, "sm_80 sm_86": 43, "sm_35 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90": 3}
TENSORFLOW = {"sm_60 sm_70 sm_80 sm_89 compute_90a": 1149, "sm_60 sm_70 sm_80 sm_89 sm_90 compute_90": 279}
SGL_KERNEL = {"sm_80 sm_86 sm_90a": 182, "sm_80 sm_89 sm_90 sm_90a sm_100a sm_120a": 149}
TORCH = {"sm_75 sm_80 sm_86 sm_90 sm_100 sm_120": 384, "sm_80 sm_86 sm_90 sm_100 sm_120": 99}
LATER_VLLM = {"sm_90a": 201, "sm_80 compute_80": 91, "sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120": 59, "sm_75": 10}
WITH_A_STRAY = {"sm_70 sm_80 sm_90": 30, "sm_52 compute_52": 1}


def code(counts, title="ops 1.0", **facts):
    kernels = [Kernels(targets=targets.split(), count=count) for targets, count in counts.items()]
    return PackageCode(title=title, kernels=kernels, **{"cuda": "12.1", "ptx": "8.1"} | facts)


def runs(package, gpu, driver=None):
    return fit_of_package(package, capability_of(gpu), driver).runs


@pytest.mark.parametrize(
    ("counts", "gpu", "verdict"),
    [
        (VLLM, "T4", "natively"),
        (VLLM, "RTX 5090", "natively"),
        (VLLM, "GTX 1080", "no"),
        (LATER_VLLM, "A100", "natively"),
        (TORCH, "T4", "natively"),
        (PADDLE, "H100", "no"),
        (PADDLE, "RTX 4090", "natively"),
        (TENSORFLOW, "H100", "after compiling"),
        (TENSORFLOW, "B200", "no"),
        (SGL_KERNEL, "RTX 5090", "natively"),
        (SGL_KERNEL, "12.1", "no"),
        (WITH_A_STRAY, "GTX 1080", "no"),
        (WITH_A_STRAY, "RTX 5090", "no"),
        (WITH_A_STRAY, "A100", "natively"),
        ({"sm_70 sm_80": 5, "sm_70 sm_80 sm_90 sm_120": 5}, "RTX 5090", "no"),
        ({"sm_100f": 1}, "B300", "natively"),
        ({"compute_100f": 1}, "RTX 5090", "no"),
        ({"sm_80 compute_80": 1}, "RTX 5090", "after compiling"),
        ({"sm_80 unread": 1}, "RTX 5090", "unknown"),
        ({"sm_80 unread": 1}, "RTX 4090", "natively"),
    ],
)
def test_ordinary_kernels_decide(counts, gpu, verdict):
    assert runs(code(counts), gpu) == verdict


@pytest.mark.parametrize(
    ("facts", "gpu", "driver", "verdict"),
    [
        ({"ptx": "8.7"}, "H100", "570.86", "after compiling"),
        ({"ptx": "8.8"}, "H100", "570.86", "no"),
        ({"ptx": "99.0"}, "H100", "570.86", "unknown"),
        ({}, "RTX 5090", "550.54", "no"),
        ({"cuda": "13"}, "A100", "570.86", "no"),
        ({"oldest_gpu": "8.6"}, "A100", None, "no"),
        ({"tensorrt": "8.6.0"}, "RTX 5090", None, "no"),
        ({"ptxas": "12.4"}, "RTX 5090", None, "no"),
        ({"doubt": "it is damaged"}, "A100", None, "unknown"),
        ({"doubt": "it is damaged"}, "T4", None, "no"),
    ],
)
def test_driver_and_libraries_count_too(facts, gpu, driver, verdict):
    assert runs(code({"sm_80 compute_80": 1}, **facts), gpu, driver) == verdict


def test_library_that_is_older_than_the_gpu_has_to_be_compiled():
    assert runs(code({"sm_120": 1}, loaded_cuda="12.1"), "RTX 5090") == "after compiling"


def test_package_that_decides_is_named_and_so_are_others_that_cannot_run():
    packages = [code(VLLM, "vllm 1"), code({"sm_80": 1}, "faiss 2"), code(PADDLE, "paddle 3")]
    fit = fit_of_all({"torch 2": Fit("natively", "it has sm_120")}, packages, (12, 0), None)
    assert (fit.runs, fit.cause) == ("no", "gpu-too-new")
    assert fit.reason == "faiss 2: it has no code for 12.0, only sm_80. Nor can paddle 3"


def test_what_came_with_a_framework_is_only_a_caveat():
    triton = code({}, "triton 3", oldest_gpu="7.0", is_a_feature=True)
    fit = fit_of_all({"torch 2": Fit("natively", "it has sm_60")}, [triton], (6, 1), None)
    assert (fit.runs, fit.caveats) == ("natively", ("triton 3 does not run: it needs compute capability 7.0 or later",))


@given(
    st.lists(st.sampled_from([VLLM, PADDLE, TENSORFLOW, SGL_KERNEL]), min_size=1), st.sampled_from(list(generations()))
)
def test_image_runs_as_its_worst_package_does(all_counts, gpu):
    packages = [code(counts, f"ops {number}") for number, counts in enumerate(all_counts)]
    worst = min((fit_of_package(each, gpu, None).runs for each in packages), key=WORST_FIRST.index)
    assert fit_of_all({}, packages, gpu, None).runs == worst
