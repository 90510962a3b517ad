"""A real Apptainer makes a .sif of a small image, and the checks run in it with no engine."""

import json
import os

import jsonschema
import pytest

from builder.engine.connection import Engine
from builder.workflows.sif import write_sif
from tests.command import ROOT, builder, by_id, having
from tests.fake_packages import library
from tests.integration.engine import quiet_progress
from tests.integration.small import build_small, derived

pytestmark = pytest.mark.docker


@pytest.fixture(scope="module")
def sif(client, debian, apptainer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sif")
    small = build_small(client, debian, folder / "files")
    # Neither counts under Apptainer.
    with derived(client, small, 'USER app\nENTRYPOINT ["/nowhere"]') as image, quiet_progress() as progress:
        write_sif(Engine(client.api), image, folder / "a b.sif", progress)
    assert {path.name for path in folder.iterdir()} == {"files", "a b.sif"}
    return folder / "a b.sif"


def report_of(sif, *arguments, status=0, **variables):
    printed = builder("test", sif, "--json", *arguments, status=status, DOCKER_HOST="unix:///nowhere", **variables)
    return json.loads(printed.stdout)


def test_sound_image_passes_with_no_engine_and_the_hosts_folders_are_not_searched(sif, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (tmp_path / "bin/python3").chmod(0o755)
    report = report_of(sif, "--gpu", "A100", APPTAINER_BIND=tmp_path)
    assert not (tmp_path / "ran").exists()
    jsonschema.validate(report, json.loads((ROOT / "docs/report.schema.json").read_text()))
    found = by_id(report)
    assert {"binaries@ops", "python", "fit:A100"} <= having("passed", found)
    assert "entrypoint" not in found
    assert found["library-path"]["detail"] == "/.singularity.d/libs"


@pytest.mark.slow
def test_hosts_variable_and_a_library_that_hides_the_images_count(sif, tmp_path):
    library(tmp_path / "libcublas.so.12")
    given = ["-e", f"LD_LIBRARY_PATH={tmp_path}"]
    found = by_id(report_of(sif, *given, status=1, CUDA_VISIBLE_DEVICES="", APPTAINER_BIND=tmp_path))
    assert having("failed", found) == {"variables", "binaries@ops"}


@pytest.mark.slow
def test_driver_that_apptainer_brings_is_not_taken_for_the_images_own(sif, driver_libraries, driver, tmp_path):
    """`--nv` asks ldconfig for the host's driver."""
    entries = "".join(f"\t{path.name} (libc6,x86-64) => {path}\n" for path in driver_libraries)
    (tmp_path / "ldconfig").write_text(f"#!/bin/sh\nprintf '2 libs found\n{entries}'\n")
    (tmp_path / "ldconfig").chmod(0o755)
    report = report_of(sif, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}", **driver("A100:8.0"))
    assert by_id(report)["library-path"]["status"] == "passed"
    assert [gpu["name"] for gpu in report["gpus"]] == ["A100"]


def test_file_that_is_cut_short_is_named(sif, tmp_path):
    (tmp_path / "cut.sif").write_bytes(sif.read_bytes()[: 1 << 20])
    error = report_of(tmp_path / "cut.sif", status=2)["error"]
    assert "cut short" in error["summary"]


def test_apptainer_that_cannot_start_it_is_quoted(sif):
    error = report_of(sif, status=3, APPTAINER_BIND="/no/such/folder")["error"]
    assert "/no/such/folder" in " ".join(error["details"])
