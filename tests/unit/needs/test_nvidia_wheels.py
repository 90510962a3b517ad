import pytest

from builder.needs.nvidia_wheels import component, components, components_of, lowest, sonames, sonames_in, wheel_of
from builder.support.errors import BadInput


def test_nvidias_wheels_are_known_under_all_their_names():
    requirements = [
        "nvidia-cuda-runtime-cu12>=12.1.105",
        "nvidia-cudnn-cu13<10,>=9.12",
        "cuda-toolkit[cufft,cupti]==13.0",
    ]
    assert components([*requirements, "nvidia-cublas==13.4", "numpy"]) == [
        "cudart",
        "cudnn",
        "cufft",
        "cupti",
        "cublas",
    ]
    assert (lowest(requirements, "cudart"), lowest(requirements, "cudnn")) == ("12.1.105", "9.12")
    assert component("nvidia-ml-py") is None


@pytest.mark.parametrize(
    ("name", "cuda", "cudnn", "requirement"),
    [
        ("cudart", "12.1", "8.9", "nvidia-cuda-runtime-cu12==12.1.*"),
        ("nvrtc", "13.0", "9.12", "nvidia-cuda-nvrtc==13.0.*"),
        ("cublas", "13.0", "9.12", "nvidia-cublas"),
        ("nccl", "13.0", "9.12", "nvidia-nccl-cu13"),
        ("cudnn", "12.1", "9", "nvidia-cudnn-cu12~=9.0"),
        ("cudnn", "13.0", "9.12.0.46", "nvidia-cudnn-cu13~=9.12"),
    ],
)
def test_component_has_a_wheel_for_each_cuda(name, cuda, cudnn, requirement):
    assert wheel_of(name, cuda, cudnn) == requirement


@pytest.mark.parametrize(
    ("project", "version", "libraries"),
    [
        ("nvidia-cuda-cupti-cu11", "11.7.101", ("libcupti.so.11.7",)),
        ("nvidia-cudnn-cu12", "8.9.2.26", ("libcudnn.so.8",)),
        ("nvidia-cufft", "12.0.0.15", ("libcufft.so.12",)),
        ("numpy", "2.0", ()),
    ],
)
def test_wheels_name_and_version_tell_its_libraries(project, version, libraries):
    assert sonames_in(project, version) == libraries


def test_libraries_of_one_wheel_name_it_once():
    assert components_of(["libcublas.so.12", "libm.so.6", "libcublasLt.so.12", "libcudnn.so.8"]) == ["cublas", "cudnn"]


def test_libraries_of_an_unknown_cuda_are_not_guessed():
    with pytest.raises(BadInput):
        sonames(["cudart"], "99.0", "9")
