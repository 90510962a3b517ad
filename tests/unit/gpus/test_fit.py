from functools import cache

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.fit import fit
from builder.catalog.images import catalog, find_one
from builder.gpus.cards import capability_of, is_known
from builder.gpus.drivers import lowest_driver
from builder.gpus.support import generations
from tests.command import ROOT, TF28

LOCKS = [image.current_lock() for image in catalog()]
OUTCOMES = yaml.safe_load((ROOT / "tests/fixtures/gpu-outcomes.yaml").read_text())


@cache
def lock_of(name):
    return find_one(name).current_lock()


def test_each_generation_is_known_and_its_example_is_of_it():
    for gpu, facts in generations().items():
        assert is_known(gpu)
        assert capability_of(facts["example"]) == gpu


@pytest.mark.parametrize(
    ("name", "gpu", "driver", "runs", "cause", "named"),
    [
        (TF28, "RTX 4090", "550.54", "natively", None, "TensorRT 7.2.2"),
        (TF28, "RTX 3090", "450.80.02", "no", "driver-too-old", "455"),
        (TF28, "H100", "550.54", "unknown", None, "cuDNN 8.1"),
        ("tf-2.14-*", "H100", "550.54", "after compiling", "gpu-too-new", "compute_80"),
        ("tf-2.14-*", "RTX 5090", None, "unknown", None, "cuDNN 8.7.0.84"),
        ("tf-2.16-*", "RTX 5090", None, "no", "gpu-too-new", "CUDA_ERROR_INVALID_PTX"),
        ("tf-2.21-*", "RTX 5090", None, "no", "gpu-too-new", "CUDA_ERROR_INVALID_PTX"),
        ("tf-2.22-*", "RTX 5090", None, "unknown", None, "nightlies"),
        ("tf-2.20-*", "B200", None, "no", "gpu-too-new", "sm_90a"),
        ("tf-2.21-*", "B200", None, "unknown", None, "RTX 50"),
        ("tf-2.20-*", "H100", None, "natively", None, "sm_90"),
        ("tf-2.22-*", "T4", None, "natively", None, "sm_70"),
        ("tf-2.21-*", "V100", None, "no", "gpu-too-old", "cuDNN 9.24.0.43"),
        ("tf-2.2-*", "T4", None, "natively", None, "ptxas"),
        ("jax-0.4-*", "RTX 5090", None, "no", "gpu-too-new", "ptxas"),
        ("jax-0.5-*", "RTX 5090", None, "after compiling", "gpu-too-new", "compute_90"),
        (TF28, "T4", "440.33", "no", "driver-too-old", "450.80.02"),
        ("tf-1.15-*", "RTX 3090", None, "no", "gpu-too-new", "cuDNN 7.6.5.32"),
        ("tf-1.15-*", "T4", None, "natively", None, "sm_70"),
        ("tf-2.17-*", "GTX 980", None, "no", "gpu-too-old", "5.2"),
        ("tf-2.18-*", "RTX 5090", "575", "no", "gpu-too-new", "CUDA_ERROR_INVALID_PTX"),
        ("torch-2.4-*", "RTX 5090", None, "no", "gpu-too-new", "12.0"),
        ("torch-2.8-*", "RTX 5090", "570.26", "natively", None, "sm_120"),
        ("torch-2.8-*", "GTX 1080", None, "no", "gpu-too-old", "6.1"),
        ("torch-2.11-*", "RTX 4090", "550.54", "no", "driver-too-old", "580"),
        ("torch-2.11-*", "RTX 4090", "580", "natively", None, "sm_86"),
        ("torch-1.13-*", "RTX 4090", None, "natively", None, "cuFFT"),
        ("jax-0.8-*", "V100", None, "no", "gpu-too-old", "cuDNN 9.18.1.3"),
        ("ort-1.20-*", "H100", "525.60.13", "no", "driver-too-old", "535"),
        ("ort-1.20-*", "H100", "535.104", "after compiling", "gpu-too-new", "compute_80"),
        ("ort-1.32-*", "12.1", None, "no", "gpu-too-new", "12.1"),
    ],
)
def test_verdict_has_a_cause_and_names_what_decides_it(name, gpu, driver, runs, cause, named):
    found = fit(lock_of(name), capability_of(gpu), driver)
    assert (found.runs, found.cause) == (runs, cause)
    assert named in " ".join([found.reason, *found.caveats])


@given(st.sampled_from(LOCKS), st.sampled_from(list(generations())), st.integers(380, 620), st.integers(0, 100))
def test_a_later_driver_never_makes_it_worse(lock, gpu, driver, later_by):
    earlier, later = (fit(lock, gpu, f"{each}.99").runs for each in (driver, driver + later_by))
    assert earlier in ("no", later)


def test_stacks_agree_with_the_table_of_drivers():
    assert all(lock.stack.driver == lowest_driver(lock.stack.cuda) for lock in LOCKS)


@pytest.mark.parametrize("case", OUTCOMES, ids=lambda case: f"{case['image']} on {case['gpu']}")
def test_verdict_agrees_with_what_people_report(case):
    lock = lock_of(case["image"])
    if "cudnn" in case:
        lock = lock.model_copy(update={"stack": lock.stack.model_copy(update={"cudnn": case["cudnn"]})})
    found = fit(lock, capability_of(case["gpu"]), case.get("driver"))
    assert found.runs in (("natively", "after compiling") if case["works"] else ("no",))
