from types import SimpleNamespace

import pytest

from builder.needs.frameworks import FRAMEWORKS
from builder.probes.workload import BEGINS
from builder.suites.probing import Answer, ProbeDied
from builder.suites.verdicts import Failure
from builder.suites.work import Performance, perform
from builder.suites.workload import jobs

STARTED = {"version": "2.4.1"}


def test_each_computation_keeps_its_own_log_and_those_after_a_crash_get_a_new_process():
    done = {"device": "CPU", "values": []}
    answers = [
        Answer([STARTED, {"failed": True}], f"start{BEGINS}of matmul{BEGINS}of fft", "aborted"),
        Answer([STARTED, done], f"start{BEGINS}", None),
    ]
    asked = []

    def attempt(*_, jobs, **__):
        asked.append([name for name, _ in jobs])
        return answers.pop(0)

    results = perform(SimpleNamespace(attempt=attempt), FRAMEWORKS["torch"], "CPU", ["matmul", "fft", "jit"]).results
    assert asked == [["matmul", "fft", "jit"], ["jit"]]
    assert (str(results["matmul"]), str(results["fft"]), results["jit"]) == ("of matmul", "aborted\nof fft", done)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ({"device": "CPU", "values": jobs()["fft"].expected}, "work-misplaced"),
        ({"device": "GPU", "values": jobs()["fft"].expected[::-1]}, "wrong-result"),
    ],
)
def test_result_from_the_wrong_device_or_with_wrong_values_fails(result, cause):
    with pytest.raises(Failure) as raised:
        Performance("GPU", STARTED, {"fft": result}).judge("fft")
    assert raised.value.cause == cause


def test_framework_that_does_not_start_is_tried_once():
    answers = [Answer([], "ImportError", "the probe ended with status 1")]
    prober = SimpleNamespace(attempt=lambda *_, **__: answers.pop())
    assert isinstance(perform(prober, FRAMEWORKS["torch"], "CPU", ["matmul", "fft"]).started, ProbeDied)
