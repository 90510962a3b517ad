import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.images import catalog, find_one
from builder.errors import BadInput
from builder.gpus.cards import capability_of, written
from builder.gpus.drivers import lowest_driver
from builder.gpus.fit import fit, generations
from tests.command import TF28, builder

LOCKS = [image.current_lock() for image in catalog()]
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
    assert {name: written(capability_of(name)) for name in NAMES[capability]} == dict.fromkeys(
        NAMES[capability], capability
    )


def test_each_generations_example_is_of_it():
    assert all(capability_of(facts["example"]) == gpu for gpu, facts in generations().items())


@pytest.mark.parametrize(
    "name", ["Radeon RX 7900 XTX", "Apple M4", "Apple M2", "Intel Arc A770", "AMD Radeon RX 5090", ""]
)
def test_other_makers_gpus_are_not_mistaken(name):
    with pytest.raises(BadInput, match="compute capability"):
        capability_of(name)


@pytest.mark.parametrize(
    ("name", "gpu", "driver", "runs", "said"),
    [
        (TF28, "RTX 4090", "550.54", "natively", "TensorRT 7.2.2 does not support it"),
        (TF28, "RTX 3090", "450.80.02", "no", "this GPU needs driver 455"),
        (TF28, "H100", "550.54", "after compiling", "compute_80"),
        (TF28, "T4", "440.33", "no", "needs driver 450.80.02"),
        ("tf-1.15-*", "RTX 3090", None, "no", "cuDNN 7.6.5.32"),
        ("tf-1.15-*", "T4", None, "natively", "sm_70"),
        ("tf-2.17-*", "GTX 980", None, "no", "no code for 5.2"),
        ("tf-2.18-*", "RTX 5090", "575", "after compiling", "compute_90"),
        ("torch-2.4-*", "RTX 5090", None, "no", "no code for 12.0"),
        ("torch-2.8-*", "RTX 5090", "570.26", "natively", "sm_120"),
        ("torch-2.8-*", "GTX 1080", None, "no", "no code for 6.1"),
        ("torch-2.11-*", "RTX 4090", "550.54", "no", "needs driver 580"),
        ("torch-2.11-*", "RTX 4090", "580", "natively", "sm_86"),
        ("torch-1.13-*", "RTX 4090", None, "natively", "cuFFT"),
        ("jax-0.8-*", "V100", None, "no", "cuDNN 9.18.1.3 needs compute capability 7.5"),
        ("ort-1.20-*", "H100", "525.60.13", "no", "takes driver 535"),
        ("ort-1.20-*", "H100", "535.104", "after compiling", "compute_80"),
        ("ort-1.32-*", "12.1", None, "no", "no code for 12.1"),
    ],
)
def test_verdicts(name, gpu, driver, runs, said):
    found = fit(find_one(name).current_lock(), capability_of(gpu), driver)
    assert found.runs == runs
    assert said in " ".join([found.reason, *found.caveats])


@given(st.sampled_from(LOCKS), st.sampled_from(list(generations())), st.integers(380, 620), st.integers(0, 100))
def test_a_later_driver_never_makes_it_worse(lock, gpu, driver, later_by):
    earlier, later = (fit(lock, gpu, f"{each}.99").runs for each in (driver, driver + later_by))
    assert earlier in ("no", later)


def test_stacks_agree_with_the_table_of_drivers():
    assert all(lock.stack.driver == lowest_driver(lock.stack.cuda) for lock in LOCKS)


def test_list_and_show_give_the_same_verdict():
    machine = ["--gpu", "H100", "--driver", "550.54"]
    (listed,) = json.loads(builder("list", TF28, *machine, "--json").stdout)
    assert listed["fit"]["runs"] == "after compiling"
    assert listed["fit"]["reason"] in builder("show", TF28, *machine).stdout


def test_cuda_version_is_not_taken_for_a_driver():
    assert "not its CUDA Version" in builder("list", "--driver", "12.4", status=2).stderr
