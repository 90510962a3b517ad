"""What commit 2410149 wrote to disk, or into an image, opens whole."""

import json
import shutil

import pytest

from tests.contract import engine
from tests.contract.bench import FORMAT_1, FORMAT_1_WHEELS, REGISTRY
from tests.contract.pins import PINNED, pinned
from tests.contract.runs import as_passed

pytestmark = pytest.mark.xdist_group("contract")
FILES = PINNED / "released/files"


def read(path):
    return json.loads(path.read_text())


def released_labels(name):
    return dict(label.split("=", 1) for label in pinned("released", "labels")[name])


DIGESTS = {FILES / name: digest for name, digest in read(FILES / "digests.json").items()}
DIGESTS |= {folder: released_labels(folder.name)["builder.lock"] for folder in (FORMAT_1, FORMAT_1_WHEELS)}


def only_keys_of(stored, opened):
    """Return `opened` without the keys that `stored` does not have, at any depth."""
    if isinstance(stored, dict) and isinstance(opened, dict):
        return {key: only_keys_of(stored[key], opened[key]) for key in stored if key in opened}
    if isinstance(stored, list) and isinstance(opened, list) and len(stored) == len(opened):
        return [only_keys_of(*pair) for pair in zip(stored, opened, strict=True)]
    return opened


def contents(folder):
    return {path: path.read_bytes() for path in folder.glob("images/*/*")}


@pytest.fixture(scope="module")
def shown(bench):
    folder = bench.folder(**{each.name: each for each in DIGESTS})
    before = contents(folder)
    printed = {each: bench.json(folder, "show", each.name) for each in DIGESTS}
    # A spec that is read differently would not match its lock, and be resolved again.
    assert contents(folder) == before
    return printed


@pytest.mark.parametrize("folder", DIGESTS, ids=lambda folder: folder.name)
def test_spec_and_lock_open_whole_and_keep_their_digest(shown, folder):
    stored = read(folder / "image.lock.json")
    assert only_keys_of(stored, shown[folder]["lock"]) == stored
    assert shown[folder]["lock_digest"] == DIGESTS[folder]


def test_variants_lock_is_used_with_no_index(bench):
    folder = bench.folder(new=FILES / "by-add")
    (jupyterlab,) = read(FILES / "by-add/image.jupyter.lock.json")["jupyter"]
    dockerfile = bench.run(folder, "render", "new", "--variant", "jupyter", PIP_INDEX_URL=f"{bench.mirror.url}/nothing")
    assert jupyterlab["sha256"] in dockerfile


@pytest.mark.parametrize("source", [FILES, FORMAT_1_WHEELS], ids=["failed", "passed"])
def test_sweep_report_opens_whole(bench, runs, source):
    stored, (current,) = read(source / "image.portable.report.json"), runs.builds["report"][-1]
    assert "store" not in stored
    # Only a current report is printed, so it gets today's values of the keys that decide that.
    stored |= {key: current[key] for key in ("recipe", "suites") if key in current}
    folder = bench.folder(small=FORMAT_1_WHEELS)
    (folder / "images/small/image.portable.report.json").write_text(json.dumps(stored))
    (opened,) = bench.json(folder, "report", "small")
    assert only_keys_of(stored, opened) == stored
    assert opened.get("store", "classic") == "classic"


def test_sweep_report_of_an_earlier_recipe_is_no_error(bench):
    assert "`small`" in bench.run(bench.folder(small=FORMAT_1_WHEELS), "report", "small")


def test_report_of_test_decides_a_promotion(runs):
    report = read(FILES / "test-report.json")
    runs.promote(report | {"image_id": engine.DIGEST}, status=1)
    assert json.loads(runs.promote(as_passed(report)))["digest"] == engine.DIGEST


def test_record_of_a_push_makes_a_job(bench):
    stored = read(FILES / "small.pushed.json")
    (job,) = bench.json(bench.folder(), "matrix", "--published", FILES)["include"]
    assert job.items() >= {key: stored[key] for key in ("name", "flavor", "repository", "digest")}.items()


def test_image_with_the_released_labels_is_pulled_and_pruned(bench):
    folder, name = bench.folder(), FORMAT_1.name
    with engine.running(registry={f"{REGISTRY}:{name}": engine.Image(labels=released_labels(name))}) as played:
        (pulled,) = bench.json(folder, "pull", FORMAT_1, **played.settings)
        pruned = bench.json(folder, "prune", **played.settings)
    assert pulled["flavor"] == "nvidia"
    assert {"kind": "image", "name": pulled["tag"]} in pruned["removed"]


@pytest.fixture
def with_records(bench):
    folder = bench.folder(small=FORMAT_1_WHEELS)
    for kind in ("made", "reports"):
        shutil.copytree(FILES / kind, folder / ".state/builder" / kind)
    return folder


def test_untagged_image_that_is_on_record_is_pruned_and_no_other(bench, with_records):
    ours = engine.Image(id=read(FILES / "small.pushed.json")["id"])
    with engine.running(images=[ours, engine.Image()]) as played:
        pruned = bench.json(with_records, "prune", **played.settings)
    assert [each["name"] for each in pruned["removed"] if each["kind"] == "image"] == [ours.id[7:19]]


def test_remembered_report_is_trusted_or_refused_but_breaks_nothing(bench, with_records):
    """A later release may want an image checked again by its own checks, which is status 1."""
    labels = released_labels(FORMAT_1_WHEELS.name)
    image = engine.Image(
        labels=labels, id=read(FILES / "small.pushed.json")["id"], tags=["builder-tests:small-portable"]
    )
    with engine.running(images=[image]) as played:
        ended = bench.attempt(with_records, "push", "small", **played.settings)
    assert (ended.returncode, bool(played.registry)) in [(0, True), (1, False)]
