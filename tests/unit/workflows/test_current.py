"""When `build`, `run` and `push` take an image and its report for current."""

import json

import jinja2
import pytest

from builder.catalog.report import Check
from builder.host.state import read_state, remove_state, short_id, write_state
from tests.command import TF28, copy_of
from tests.unit.workflows.fake_engine import LOADS, NO_GPU, image_of

TAG = "builder:mine-portable"
REGISTRY = ["--registry", "localhost:1/team"]
FAILS_ON_A_GPU = (
    LOADS,
    Check("execution", "failed", "matmul fails on the GPU\ncuDNN 8.9 is required, but 8.1 is loaded", "execution"),
)
PASSES_ON_A_GPU = (LOADS, Check("execution", "passed", "matmul ran", "execution"))


@pytest.fixture
def build(cli, engine, spec):
    return lambda *options, status=0: cli("build", spec, "--flavor", "portable", "--json", *options, status=status)


@pytest.fixture
def push(cli, spec):
    return lambda status=0: cli("push", spec, *REGISTRY, "--json", status=status)


@pytest.fixture
def run(cli, spec, monkeypatch):
    monkeypatch.setattr("builder.cli.run._hand_over", lambda line: 0)
    return lambda *options: cli("run", spec, "--cpu", "--flavor", "portable", *options)


def as_an_earlier_builder_left_it(image_id):
    remove_state("origins", short_id(image_id))
    record = json.loads(read_state("reports", short_id(image_id)))
    del record["suites"], record["gpu_failures"]
    write_state("reports", short_id(image_id), json.dumps(record | {"code": "0" * 64}))


def test_build_renders_once(build, monkeypatch):
    rendered = []
    render = jinja2.Template.render
    monkeypatch.setattr(jinja2.Template, "render", lambda *a, **k: rendered.append(1) or render(*a, **k))
    build()
    assert len(rendered) == 1


def test_image_is_reused_until_its_recipe_or_its_base_changes(build, engine, upgrade):
    build()
    build()
    assert (engine.builds, engine.checked) == (1, 1)
    engine.images["debian"] = image_of("a newer debian")
    build()
    assert engine.builds == 2
    upgrade()
    build()
    assert (engine.builds, engine.checked) == (3, 3)


def test_tag_moves_only_to_an_image_that_passes(build, engine, upgrade):
    (good,) = build().json
    upgrade()
    engine.checks = (Check("cudnn", "failed", "wrong", "loads"),)
    (bad,) = build(status=1).json
    assert (bad["tag"], engine.images[TAG].id) == (None, good["id"])


def test_report_of_other_checks_is_trusted_by_neither_build_nor_push(build, push, engine, monkeypatch):
    build()
    monkeypatch.setattr("builder.workflows.records.SUITES_REVISION", 99)
    assert push(status=1).code == "not-checked"
    assert not engine.registry
    build()
    assert (engine.builds, engine.checked) == (1, 2)
    push()


def test_failure_on_a_gpu_is_kept_until_a_gpu_passes(cli, build, push, engine, spec):
    build()
    engine.checks = FAILS_ON_A_GPU
    cli("test", spec, status=1)
    engine.checks = (LOADS, NO_GPU)
    assert "on a GPU" in build().stderr
    cli("test", spec)
    assert push(status=1).code == "check-failed"

    engine.checks = PASSES_ON_A_GPU
    cli("test", spec)
    push()


def test_required_gpu_that_was_absent_is_no_failure_on_a_gpu(cli, build, push, engine, spec):
    build()
    engine.checks = (LOADS, Check("execution", "failed", "a GPU is required, but there is none", "execution"))
    cli("test", spec, status=1)
    push(status=1)
    engine.checks = (LOADS, NO_GPU)
    build()
    push()


def test_run_and_push_notice_another_recipe(build, run, push, engine, upgrade):
    (first,) = build().json
    run()
    assert engine.builds == 1
    upgrade()
    assert push(status=1).code == "outdated-image"
    assert TAG in run("--dry-run").stdout
    run()
    assert engine.images[TAG].id != first["id"]


def test_pulled_image_is_kept_while_its_lock_is_the_same(cli, build, run, push, engine, spec, upgrade, monkeypatch):
    build()
    push()
    engine.untag(TAG)
    monkeypatch.setenv("XDG_STATE_HOME", str(spec.parent / "another machine"))
    cli("pull", spec, *REGISTRY)
    upgrade()
    run()
    assert engine.builds == 1
    assert not [name for name in engine.images if name.startswith("localhost")]


def test_own_outdated_image_is_rebuilt_though_the_registry_gives_it_back(build, run, push, engine, upgrade):
    build()
    push()
    upgrade()
    run(*REGISTRY)
    assert engine.builds == 2


def test_publish_withholds_only_the_image_that_failed_on_a_gpu(cli, build, engine, spec, tmp_path, monkeypatch):
    monkeypatch.setattr("builder.workflows.publish.sbom", lambda name, target: "{}")
    build()
    engine.checks = FAILS_ON_A_GPU
    cli("test", spec, status=1)
    engine.checks = (LOADS, NO_GPU)
    options = ["--flavor", "portable", "--output", tmp_path / "out", "--json"]
    published = cli("publish", spec, copy_of(TF28, tmp_path / "other"), *REGISTRY, *options, status=1).json
    assert [each["name"] for each in published] == ["other"]


def test_records_of_an_earlier_builder_cost_a_check_but_no_build(cli, build, run, push, engine, spec):
    (built,) = build().json
    engine.checks = FAILS_ON_A_GPU
    cli("test", spec, status=1)
    as_an_earlier_builder_left_it(built["id"])
    engine.checks = (LOADS, NO_GPU)
    assert push(status=1).code == "outdated-image"
    run()
    assert (engine.builds, engine.checked) == (1, 3)
    assert push(status=1).code == "check-failed"


def test_file_written_into_a_copied_folder_stops_no_push(cli, push, engine, spec):
    (spec / "image.yaml").write_text((spec / "image.yaml").read_text() + "copy: {.: /app}\n")
    lock = json.loads((spec / "image.lock.json").read_text())
    lock["spec"]["copy"] = {".": "/app"}
    lock |= {"base": {"name": "base", "lock": "sha256:0"}, "added": {"requested": []}}
    (spec / "image.lock.json").write_text(json.dumps(lock))
    cli("build", spec, "--flavor", "portable", "--locked")
    cli("test", spec, "--junit", spec / "junit.xml")
    push()


@pytest.mark.parametrize(("file", "status"), [("trainer", 0), ("trainer.YML", 2)])
def test_file_hides_an_image_of_its_name_only_if_it_is_named_as_a_spec(cli, engine, tmp_path, file, status):
    (tmp_path / file).write_text("#!/bin/sh\n")
    engine.images[file] = image_of("theirs")
    cli("test", file, status=status)


def test_file_of_any_name_is_a_spec_where_no_image_has_that_name(cli, engine, tmp_path):
    (tmp_path / "trainer").write_text("frameworks: {}")
    assert cli("test", "trainer", "--json", status=2).code == "not-built"
