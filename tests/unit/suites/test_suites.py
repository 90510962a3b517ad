import math
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.report import Check, Report
from builder.cli import report_files
from builder.engine.capabilities import Capabilities
from builder.engine.gpu_request import device_request
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.selection import Selection, parse_selection
from builder.suites.pythons import wrapper_in
from builder.suites.workload import TOLERANCE, jobs
from builder.support.errors import BadInput


@pytest.mark.parametrize(
    ("entrypoint", "wrapper"),
    [
        (["/opt/nvidia/nvidia_entrypoint.sh"], ["/opt/nvidia/nvidia_entrypoint.sh"]),
        (["conda", "run", "-n", "env", "python", "serve.py"], ["conda", "run", "-n", "env"]),
        (["/opt/venv/bin/python3.10", "serve.py"], []),
        (["bash", "-lc"], ["bash", "-lc"]),
        (["bash", "-c", '. env/bin/activate; exec "$@"', "--"], ["bash", "-c", '. env/bin/activate; exec "$@"', "--"]),
        (["sh", "-c", ". env/bin/activate && exec python serve.py"], ["sh", "-c", '. env/bin/activate &&  "$0"']),
        (["sh", "-c", "uvicorn main:app"], []),
    ],
)
def test_only_what_prepares_the_environment_is_run_of_an_entrypoint(entrypoint, wrapper):
    assert wrapper_in(entrypoint) == wrapper


@pytest.mark.parametrize(
    ("text", "count", "devices"),
    [("all", -1, []), ("2", 2, []), ("0", 0, ["0"]), ('"device=0,2"', 0, ["0", "2"]), ("GPU-3a23", 0, ["GPU-3a23"])],
)
def test_gpus_are_selected_as_docker_selects_them(text, count, devices):
    request = device_request(parse_selection(text), Capabilities("Docker", "28.0", "amd64", "classic"))
    assert (request["Count"], request["DeviceIDs"], request["Capabilities"]) == (count, devices, [["gpu"]])


@pytest.mark.parametrize(("text", "devices"), [("all", ["all"]), ("2", ["0", "1"]), ("device=3,GPU-a", ["3", "GPU-a"])])
def test_podman_is_asked_for_the_same_gpus_by_cdis_names(text, devices):
    request = device_request(parse_selection(text), Capabilities("Podman", "5.8.2", "amd64", "podman"))
    assert (request["Driver"], request["DeviceIDs"]) == ("cdi", [f"nvidia.com/gpu={each}" for each in devices])


@given(st.text(alphabet='0123,=" devicGPU-al', max_size=12))
def test_selection_is_refused_or_reads_back(text):
    try:
        selection = parse_selection(text)
    except BadInput:
        return
    assert parse_selection(str(selection)) == selection
    assert selection == Selection() or selection.count or selection.devices


@pytest.mark.parametrize(
    ("variable", "indexes"), [(None, [0, 1]), ("", []), ("-1", []), ("1,0", [1, 0]), ("0,7,1", [0]), ("GPU-b", [1])]
)
def test_visible_gpus_end_at_the_first_wrong_entry(variable, indexes):
    survey = DriverInfo("550", "12.4", (Gpu(0, "T4", "GPU-aa", "7.5"), Gpu(1, "T4", "GPU-bb", "7.5")), None, None)
    assert [gpu.index for gpu in survey.visible(variable)] == indexes


@pytest.mark.parametrize("name", jobs())
def test_wrong_missing_or_undefined_results_are_out_of_tolerance(name):
    job = jobs()[name]
    assert job.error_of(job.expected) == 0
    for wrong in ([0.0] * len(job.expected), job.expected[:-1], [*job.expected[:-1], math.nan], job.expected[::-1]):
        assert job.error_of(wrong) > TOLERANCE


@given(st.text())
def test_any_output_of_an_image_stays_text_in_a_report(text):
    report = Report(None, "python", {}, None, (), (Check("framework", "failed", text, "loads"),))
    assert ElementTree.fromstring(report_files.junit(text, report)).find("*/testcase/failure") is not None
    row = report_files.markdown("image", report).split("\n")[4]
    assert row.replace("\\\\", "").replace("\\|", "").count("|") == 5
    assert "<" not in row.replace("<br>", "").replace("\\<", "")
