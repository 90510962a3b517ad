"""Versions in a log are compared as numbers, and what is said to fit does fit."""

import string

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from packaging.version import Version

from builder.diagnose.advice import age
from builder.diagnose.explain import explain_text
from builder.diagnose.rules import compiled, rules
from builder.gpus.support import oldest_gpu_for

PART = st.integers(0, 120)
VERSIONS = st.tuples(PART, PART, PART).map(lambda parts: ".".join(map(str, parts)))
CUDAS = st.tuples(st.integers(9, 14), st.integers(0, 12)).map(lambda parts: ".".join(map(str, parts)))
TORCHES = st.tuples(st.integers(0, 20), st.integers(0, 2)).map(lambda parts: "2.{}.{}".format(*parts))


def relation(one, other):
    if Version(one) == Version(other):
        return None
    return "older" if Version(one) < Version(other) else "newer"


def relations_named(finding):
    return [word for word in ("older", "newer") if f"is the {word}" in finding.message]


@given(VERSIONS, VERSIONS, st.sampled_from(["", "+cu128", "+cpu"]))
def test_age_agrees_with_packaging_whatever_the_build(one, other, build):
    assert age(one + build, other) == relation(one, other)


@given(VERSIONS)
def test_version_is_as_old_as_its_series(version):
    assert age(version, version.rpartition(".")[0]) is None


@given(VERSIONS, VERSIONS)
def test_older_cudnn_is_named(loaded, built):
    (finding,) = explain_text(f"Loaded runtime CuDNN library: {loaded} but source was compiled with: {built}.")
    expected = relation(loaded, built)
    assert relations_named(finding) == ([expected] if expected else [])
    assert f"a later {Version(built).major}.x fits" in finding.message


@given(CUDAS, CUDAS)
def test_older_of_nvcc_and_pytorch_is_named(nvcc, built):
    log = f"The detected CUDA version ({nvcc}) mismatches the version that was used to compile PyTorch ({built})."
    (finding,) = explain_text(log)
    expected = relation(nvcc, built)
    assert relations_named(finding) == ([expected] if expected else [])
    assert f"toolkit of CUDA {built}" in finding.fix


@given(TORCHES, TORCHES)
def test_both_pytorches_of_a_companion_are_named_and_compared(wanted, installed):
    log = f"xFormers was built for:\n PyTorch {wanted}+cu126 with CUDA 1206 (you have {installed}+cu128)"
    (finding,) = explain_text(log)
    expected = relation(installed, wanted)
    assert relations_named(finding) == ([expected] if expected else [])
    assert f"PyTorch {wanted}+cu126, and {installed}+cu128 is installed" in finding.message


@given(st.integers(2, 41))
def test_base_that_is_advised_has_the_glibc(minor):
    (finding,) = explain_text(f"libc.so.6: version `GLIBC_2.{minor}' not found")
    advised = finding.message.rpartition(" has ")[2].rstrip(".")
    assert Version(advised) >= Version(f"2.{minor}")


@given(st.sampled_from([30, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72]))
def test_cuda_that_dropped_a_target_is_the_first_that_does_not_support_it(target):
    (finding,) = explain_text(f"nvcc fatal   : Unsupported gpu architecture 'compute_{target}'")
    first = next(cuda for cuda in ("11.0", "12.0", "13.0") if oldest_gpu_for("CUDA", cuda) > divmod(target, 10))
    assert finding.cause == "gpu-too-old"
    assert f"CUDA {first} has dropped" in finding.message


@given(st.integers(20, 129), st.sampled_from(["", "a", "f"]))
def test_target_of_a_build_is_never_called_the_gpu(target, suffix):
    (finding,) = explain_text(f"nvcc fatal   : Unsupported gpu architecture 'compute_{target}{suffix}'")
    assert finding.message.startswith(f"The build asks for the architecture sm_{target}")
    assert "The GPU has" not in finding.message


WITH_VALUES = [compiled(each) for rule in rules().values() for each in rule.patterns if compiled(each).groupindex]


@pytest.mark.parametrize("pattern", WITH_VALUES, ids=lambda pattern: pattern.pattern[:40])
@settings(max_examples=5, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_whatever_a_pattern_takes_can_be_worded(pattern, data):
    log = data.draw(st.from_regex(pattern, fullmatch=True, alphabet=string.printable))
    findings = explain_text(f"{log}\nGetting requirements to build wheel, jax")
    assert all(finding.message and finding.fix for finding in findings)
