"""The verdict on each GPU that the user names."""

import pytest

from builder.catalog.report import FIT
from builder.gpus.named import NamedMachine
from builder.suites.inspection import Inspection
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, skip


@pytest.mark.check(FIT, "loads")
def test_every_package_runs_on_the_named_gpu(inspection: Inspection, machine: NamedMachine, note: Note) -> None:
    fit = inspection.fit_on(machine)
    reason = fit.with_caveats
    if fit.runs == "no":
        raise Failure(fit.cause or "gpu-too-new", f"it cannot run on {machine}. {reason}")
    if fit.runs == "unknown":
        skip(f"unknown on {machine}. {reason}")
    note(f"by its binaries, it runs {fit.runs} on {machine}. {reason}")
