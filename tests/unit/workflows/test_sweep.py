"""`builder sweep`, and the stored reports that `builder report` shows."""

import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from builder.needs.frameworks import FRAMEWORKS
from builder.suites.plugin import suite_paths
from builder.workflows.fingerprint import SHARED_SOURCES, SUITES_REVISION
from tests.command import ROOT, TF214, copy_of

REPORT = "image.portable.report.json"
# When this list changes, raise SUITES_REVISION, and then write the new revision here.
CHECKS_OF_REVISION = {
    6: "all-reduce backend binaries compilers convolution convolution-backward cpu cuda cudnn entrypoint execution fft "
    "fit framework gcc import-order imports jit jit-convolution jupyter kernels late ldconfig libdevice library "
    "library-path matmul nvcc nvrtc own-cuda ptxas python rehearsal solver tensorrt training variables wheel"
}


def edit_report(folder, **changes):
    report = json.loads((folder / REPORT).read_text()) | changes
    (folder / REPORT).write_text(json.dumps({key: value for key, value in report.items() if value is not None}))


def test_new_check_or_new_work_needs_a_new_revision():
    names = {work for framework in FRAMEWORKS.values() for work in framework.work}
    for path in suite_paths():
        for function in vars(import_module(f"builder.suites.{Path(path).stem}")).values():
            names |= {mark.args[0] for mark in getattr(function, "pytestmark", [])}
    assert " ".join(sorted(names)) == CHECKS_OF_REVISION[SUITES_REVISION]


@pytest.mark.parametrize("path", SHARED_SOURCES)
def test_paths_that_affect_every_image_exist(path):
    assert (ROOT / path).exists()


def test_sweep_resumes_and_keeps_no_image(cli, engine, spec):
    cli("sweep", spec)
    cli("sweep", spec)
    assert engine.builds == 1
    assert not [tag for tag in engine.images if tag.startswith("builder")]
    assert cli("report", spec, "--check", "--json").json[0]["suites"] == SUITES_REVISION


@pytest.mark.parametrize(
    ("edits", "changed"),
    [
        ({"suites": None}, "checks"),
        ({"recipe": "sha256:0"}, "recipe"),
        ({"suites": 1, "recipe": "x"}, "recipe, checks"),
    ],
)
def test_outdated_report_says_what_changed_fails_only_the_check_and_is_renewed(cli, engine, spec, edits, changed):
    cli("sweep", spec)
    edit_report(spec, day="2026-01-02", **edits)
    assert f"| 2026-01-02, outdated ({changed}) |" in cli("report", spec).stdout
    assert cli("report", spec, "--json").json == []
    cli("report", spec, "--check", status=1)

    assert changed.split(",")[0] in cli("sweep", spec).stderr
    assert engine.checked == 2
    cli("report", spec, "--check")


def test_failed_build_is_reported_and_stops_no_other(cli, engine, spec, tmp_path):
    other = copy_of(TF214, tmp_path / "other")
    engine.breaks_at = "tensorflow==2.8.4"
    results = cli("sweep", spec, other, "--json", status=1).json
    assert {result["name"]: result["passed"] for result in results} == {"mine": False, "other": True}
    assert str(tmp_path) not in (spec / REPORT).read_text()
    assert "mine, portable: failed" in cli("report", spec, "--check", status=1).stderr


def test_missing_report_fails_the_check(cli, spec):
    assert "mine: not built" in cli("report", spec, "--check", status=1).stderr


def test_size_is_shown_with_the_store_that_measured_it(cli, engine, spec):
    engine.capabilities = replace(engine.capabilities, store="containerd")
    cli("sweep", spec)
    assert "| 2.00 GB (containerd) |" in cli("report", spec).stdout
