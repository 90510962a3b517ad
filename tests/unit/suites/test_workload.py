import math

import pytest

from builder.suites.workload import TOLERANCE, jobs


@pytest.mark.parametrize("name", jobs())
def test_wrong_missing_or_undefined_results_are_out_of_tolerance(name):
    job = jobs()[name]
    assert job.error_of(job.expected) == 0
    for wrong in ([0.0] * len(job.expected), job.expected[:-1], [*job.expected[:-1], math.nan], job.expected[::-1]):
        assert job.error_of(wrong) > TOLERANCE
