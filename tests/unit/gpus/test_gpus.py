import json
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.fit import fit
from builder.catalog.images import catalog, find_one
from builder.diagnose.causes import causes
from builder.gpus.cards import capability_of, written
from builder.gpus.drivers import lowest_driver
from builder.gpus.faults import known_faults
from builder.gpus.fit import Software, failing_features, fit_of, generations
from builder.lock.stack_choice import choose_stack
from builder.suites.workload import jobs
from builder.support.errors import BadInput
from builder.support.versions import release
from tests.command import ROOT, TF28, builder, copy_of

LOCKS = [image.current_lock() for image in catalog()]
OUTCOMES = yaml.safe_load((ROOT / "tests/fixtures/gpu-outcomes.yaml").read_text())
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
        (TF28, "H100", "550.54", "unknown", "does not promise that this cuDNN runs on a later GPU"),
        ("tf-2.14-*", "H100", "550.54", "after compiling", "compute_80"),
        ("tf-2.14-*", "RTX 5090", None, "unknown", "cuDNN 8.7.0.84"),
        ("tf-2.16-*", "RTX 5090", None, "no", "CUDA_ERROR_INVALID_PTX"),
        ("tf-2.21-*", "RTX 5090", None, "no", "CUDA_ERROR_INVALID_PTX"),
        ("tf-2.22-*", "RTX 5090", None, "unknown", "nightlies"),
        ("tf-2.20-*", "B200", None, "unknown", "RTX 50"),
        ("tf-2.20-*", "H100", None, "natively", "sm_90"),
        ("tf-2.22-*", "T4", None, "natively", "sm_70"),
        ("tf-2.21-*", "V100", None, "no", "cuDNN 9.24.0.43 needs compute capability 7.5"),
        ("tf-2.2-*", "T4", None, "natively", "XLA can fail without ptxas"),
        ("jax-0.4-*", "RTX 5090", None, "no", "ptxas"),
        ("jax-0.5-*", "RTX 5090", None, "after compiling", "compute_90"),
        (TF28, "T4", "440.33", "no", "needs driver 450.80.02"),
        ("tf-1.15-*", "RTX 3090", None, "no", "cuDNN 7.6.5.32"),
        ("tf-1.15-*", "T4", None, "natively", "sm_70"),
        ("tf-2.17-*", "GTX 980", None, "no", "no code for 5.2"),
        ("tf-2.18-*", "RTX 5090", "575", "no", "CUDA_ERROR_INVALID_PTX"),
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
    assert listed["fit"]["runs"] == "unknown"
    assert listed["fit"]["reason"] in builder("show", TF28, *machine).stdout


def test_cuda_version_is_not_taken_for_a_driver():
    assert "not its CUDA Version" in builder("list", "--driver", "12.4", status=2).stderr


@pytest.mark.parametrize("case", OUTCOMES, ids=lambda case: f"{case['image']} on {case['gpu']}")
def test_list_agrees_with_what_people_report(case, tmp_path):
    def as_reported(lock):
        lock["stack"]["cudnn"] = case.get("cudnn", lock["stack"]["cudnn"])

    copy_of(case["image"], tmp_path / "images/reported", as_reported)
    machine = ["--gpu", case["gpu"], *(["--driver", case["driver"]] if "driver" in case else [])]
    (listed,) = json.loads(builder("list", "reported", *machine, "--json", cwd=tmp_path).stdout)
    assert listed["fit"]["runs"] in (("natively", "after compiling") if case["works"] else ("no",))


def installed(name, **changes):
    lock = find_one(name).current_lock()
    stack = lock.stack
    return replace(
        Software(lock.needs, stack.cuda, stack.cudnn, None, stack.driver, {}, lock.spec.frameworks), **changes
    )


@pytest.mark.parametrize(
    ("cudnn", "runs"),
    [("9.3.0", "no"), ("9.5.1", "no"), ("9.6.0", "unknown"), ("9.23.2", "unknown"), ("9.24.0", "natively")],
)
@pytest.mark.parametrize("version", ["2.21.0", "2.21.0rc1"])
def test_tensorflow_2_21_is_judged_by_its_cudnn(version, cudnn, runs):
    software = installed("tf-2.21-*", cudnn=cudnn, frameworks={"tensorflow": version})
    assert fit_of(software, (7, 5), None).runs == runs
    assert fit_of(software, None, "580").runs == ("no" if runs == "no" else "unknown")


def test_tensorflow_2_21_is_locked_with_a_cudnn_that_trains_unless_its_spec_names_another():
    lock = find_one("tf-2.21-*").current_lock()
    assert release(lock.stack.cudnn) >= (9, 24)
    assert choose_stack(lock.spec, lock.needs) == lock.stack
    assert choose_stack(lock.spec.model_copy(update={"cudnn": "9.3"}), lock.needs).cudnn == "9.3.0.75"
    earlier = find_one("tf-2.20-*").current_lock()
    assert choose_stack(earlier.spec, earlier.needs).cudnn == "9.3.0.75"


def test_own_build_with_code_for_the_gpu_is_not_blamed_for_pypis():
    software = installed("tf-2.20-*", cuda="12.8", cudnn="9.8.0")
    assert fit_of(software, (12, 0), None).runs == "no"
    needs = software.needs["tensorflow"].model_copy(update={"compute_capabilities": ("sm_120",)})
    assert fit_of(replace(software, needs={"tensorflow": needs}), (12, 0), None).runs == "natively"


def test_compiled_work_is_a_known_fault_only_without_ptxas():
    assert set(failing_features(installed("tf-2.2-*", has_ptxas=False), (7, 5))) == {"jit", "jit-convolution"}
    assert not failing_features(installed("tf-2.2-*"), (7, 5))


def test_known_faults_name_sources_and_only_known_causes_gpus_and_work():
    for fault in known_faults():
        assert fault.sources
        assert bool(fault.work) != (fault.runs in ("no", "unknown"))
        assert (fault.cause in causes()) == (fault.runs == "no")
        assert set(map(capability_of, fault.gpus)) <= set(generations())
        assert set(fault.work) <= set(jobs())
