from dataclasses import replace

import pytest

from builder.catalog.images import find_one
from builder.diagnose.causes import causes
from builder.gpus.cards import capability_of
from builder.gpus.faults import known_faults
from builder.gpus.fit import failing_features, fit_of
from builder.gpus.software import Software
from builder.gpus.support import generations
from builder.suites.workload import jobs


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


def test_own_build_with_code_for_the_gpu_is_not_blamed_for_pypis():
    software = installed("tf-2.20-*", cuda="12.8", cudnn="9.8.0")
    assert fit_of(software, (12, 0), None).runs == "no"
    needs = software.needs["tensorflow"].model_copy(update={"compute_capabilities": ("sm_120",)})
    assert fit_of(replace(software, needs={"tensorflow": needs}), (12, 0), None).runs == "natively"


def test_compiled_work_is_a_known_fault_only_without_ptxas():
    assert set(failing_features(installed("tf-2.2-*", has_ptxas=False), (7, 5))) == {"jit", "jit-convolution"}
    assert not failing_features(installed("tf-2.2-*"), (7, 5))


@pytest.mark.parametrize(
    ("gpu", "reports", "failing"),
    [
        ((8, 9), {}, {"fft"}),
        ((8, 9), {"libcufft": "10.7.2"}, {"fft"}),
        ((8, 9), {"libcufft": "10.9.0"}, set()),
        ((8, 6), {}, set()),
        ((9, 0), {}, set()),
    ],
)
def test_cufft_of_cuda_11_7_fails_on_one_generation_unless_it_is_replaced(gpu, reports, failing):
    assert set(failing_features(installed("torch-1.13-*", reports=reports), gpu)) == failing


def test_known_faults_name_sources_and_only_known_causes_gpus_and_work():
    for fault in known_faults():
        assert fault.sources
        assert bool(fault.work) != (fault.runs in ("no", "unknown"))
        assert (fault.cause in causes()) == (fault.runs == "no")
        assert set(map(capability_of, fault.gpus)) <= set(generations())
        assert set(fault.work) <= set(jobs())
