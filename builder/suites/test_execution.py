"""Real work under `--gpus all`."""

import re
from typing import NoReturn

import pytest

from builder.diagnose.gpu import why_no_gpu
from builder.engine.container import CannotStart, start
from builder.suites.plugin import Note
from builder.suites.probing import Prober
from builder.suites.target import Target
from builder.suites.workload import assert_computes

# An old wheel's first compilation for a new GPU can take half an hour.
TIMEOUT = 3600
NO_GPU = r"could not select device driver|GPU vendor from CDI|driver not loaded|libnvidia-ml\.so|no adapters were found"


@pytest.mark.check("execution", "execution")
def test_work_on_the_gpu_matches_the_cpu(target: Target, pytestconfig: pytest.Config, note: Note) -> None:
    def not_run(reason: str) -> NoReturn:
        assert not pytestconfig.getoption("require_gpu"), f"a GPU is required, but {reason}"
        pytest.skip(f"not run on a GPU: {reason}")

    if pytestconfig.getoption("no_execution"):
        not_run(why_no_gpu() or "`builder test` does that")
    # The engine decides, not this host's NVML: it may be on another machine.
    try:
        with start(target.api, target.image.id, gpus=True) as container:
            _, work = assert_computes(Prober(container, TIMEOUT), target.installed.framework, "GPU")
    except CannotStart as error:
        if re.search(NO_GPU, str(error)):
            not_run(why_no_gpu() or "the engine offers no GPU; install the NVIDIA Container Toolkit")
        pytest.fail(f"the image does not start under --gpus all: {error}")
    note(f"{', '.join(work)} ran on the GPU and match the CPU")
