"""The image's environment variables."""

import pytest

from builder.diagnose.causes import SEVERITIES
from builder.diagnose.variables import findings_for_the_program, findings_for_the_toolkit
from builder.suites.inspection import Inspection
from builder.suites.plugin import Note
from builder.suites.targets.start import Start
from builder.suites.verdicts import Failure


@pytest.mark.check("variables", "loads")
def test_no_variable_hides_the_gpu_or_the_driver(inspection: Inspection, start: Start, note: Note) -> None:
    image = inspection.target.image
    assert image
    on_the_gpu = [installed.key for installed in inspection.installed if installed.is_gpu_build]
    found = [
        *findings_for_the_toolkit({**image.variables, **inspection.target.variables}),
        *findings_for_the_program(inspection.prober.variables, on_the_gpu),
    ]
    findings = sorted((finding for _, finding in found), key=lambda finding: SEVERITIES.index(finding.severity))
    if not findings:
        note("none hides the GPU or the driver")
        return
    message = "\n".join(f"{finding.message} {finding.fix}" for finding in findings)
    if findings[0].severity == "error":
        raise Failure(findings[0].cause, message)
    raise inspection.options.warning(findings[0].cause, message)
