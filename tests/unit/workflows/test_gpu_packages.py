"""What the workflows make of an image's other GPU packages, and of checks that did not finish."""

from dataclasses import replace

import pytest

from builder.catalog.images import find_one
from builder.catalog.report import TIMED_OUT, Check, Report
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.package_fit import PackageCode
from builder.gpus.selection import Selection
from builder.needs.binaries import Kernels
from builder.support.errors import Unavailable
from builder.workflows import records
from builder.workflows.build import BuildOptions, build
from builder.workflows.gpu_warnings import gpu_warnings
from builder.workflows.show import entry
from tests.unit.workflows.fake_engine import LOADS

FAISS = PackageCode(title="faiss 1.0", kernels=[Kernels(targets=["sm_80"], count=1)], cuda="11.2")


@pytest.fixture(autouse=True)
def own_state(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def built(spec):
    (result,) = build([str(spec)], "runtime", BuildOptions("mine", "portable", False, None), True, print)
    return result


def test_list_and_run_use_the_gpu_code_that_a_build_has_read(engine, spec):
    image = find_one(str(spec))
    lock = image.current_lock()
    assert entry(image, lock, (7, 5))["fit"]["runs"] == "natively"

    image_id = built(spec).image.id
    # As `builder test` leaves it. The next build runs no checks.
    records.remember(Report(image_id, "python", {}, None, (), (LOADS,), package_code=(FAISS,)))
    built(spec)
    verdict = entry(image, lock, (7, 5))["fit"]
    assert (verdict["runs"], verdict["reason"]) == ("no", "faiss 1.0: it has no code for 7.5, only sm_80")

    host = DriverInfo("550.54", "12.4", (Gpu(0, "T4", "GPU-0", "7.5"),), None, None)
    (warning,) = gpu_warnings(lock, host, Selection())
    assert verdict["reason"] in warning


def test_gpu_that_an_image_does_not_suit_is_no_fault_of_it(engine, spec):
    report = built(spec).report
    records.remember(replace(report, checks=(*report.checks, Check("fit:K80", "failed", "no", "loads"))))
    assert records.last_report(report.image_id).report.checks == report.checks


def test_image_whose_checks_ran_out_of_time_is_neither_tagged_nor_blamed(engine, spec):
    engine.checks = (LOADS, Check("cudnn", "skipped", "it did not finish", "loads", TIMED_OUT))
    with pytest.raises(Unavailable, match="--timeout") as raised:
        built(spec)
    assert raised.value.code == TIMED_OUT
    assert not [name for name in engine.images if name.startswith("mine:")]
    assert not [name for name in engine.images if records.last_report(name)]
