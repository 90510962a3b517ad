import pytest

from builder.gpus.cards import capability_of, gpu_named_by_user, is_known, written
from builder.support.errors import BadInput

NAMES = {
    "3.7": ["Tesla K80"],
    "5.0": ["GeForce GTX 960M", "GTX 750 Ti"],
    "5.2": ["GeForce GTX 960", "Tesla M60", "GeForce GTX TITAN X"],
    "6.0": ["Tesla P100-PCIE-16GB"],
    "6.1": ["GTX 1080 Ti", "TITAN Xp", "TITAN X (Pascal)", "Tesla P40", "Quadro P1000", "1060"],
    "7.0": ["Tesla V100-SXM2-32GB", "TITAN V"],
    "7.5": ["Tesla T4", "Quadro RTX 6000", "GTX 1660 SUPER", "RTX 2080 Ti", "TITAN RTX"],
    "8.0": ["NVIDIA A100-SXM4-80GB", "A30", "sm_80"],
    "8.6": ["RTX A6000", "NVIDIA A10G", "NVIDIA GeForce RTX 3080 Ti Laptop GPU", "RTX A1000", "A40", "RTX 2050"],
    "8.9": ["RTX 4090", "rtx4090", "4090", "NVIDIA L40S", "L4", "NVIDIA RTX 6000 Ada Generation", " 8.9 "],
    "9.0": ["NVIDIA H100 80GB HBM3", "GH200", "H200 NVL"],
    "10.0": ["B200", "GB200"],
    "12.0": ["RTX 5090", "RTX PRO 6000 Blackwell", "compute_120"],
}


@pytest.mark.parametrize("capability", NAMES)
def test_names_as_people_and_nvidia_smi_write_them(capability):
    for name in NAMES[capability]:
        assert written(capability_of(name)) == capability, name
        assert is_known(gpu_named_by_user(name)), name


@pytest.mark.parametrize(
    "name", ["Radeon RX 7900 XTX", "Apple M4", "Apple M2", "Intel Arc A770", "AMD Radeon RX 5090", ""]
)
def test_other_makers_gpus_are_not_mistaken(name):
    with pytest.raises(BadInput):
        capability_of(name)


@pytest.mark.parametrize("cuda", ["12.4", " 11.8 ", "9.2", "10.1", "10.2", "11.2", "12.7", "13.0", "13.9"])
def test_cuda_version_is_not_taken_for_a_gpu(cuda):
    with pytest.raises(BadInput) as refusal:
        gpu_named_by_user(cuda)
    assert "compute_cap" in refusal.value.fix


@pytest.mark.parametrize("number", ["9.0", "10.0", "11.0", "12.0", "12.1"])
def test_capability_that_is_a_cuda_version_too_is_accepted(number):
    capability = gpu_named_by_user(number)
    assert written(capability) == number
    assert is_known(capability)


@pytest.mark.parametrize(("name", "capability"), [("99.9", (99, 9)), ("10.7", (10, 7)), ("sm_130", (13, 0))])
def test_any_other_capability_is_accepted_but_not_known(name, capability):
    assert gpu_named_by_user(name) == capability
    assert not is_known(capability)


def test_nvml_may_name_a_gpu_that_is_newer_than_the_tables():
    assert capability_of("13.0") == (13, 0)
