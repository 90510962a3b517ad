"""Which commands resolve a lock, and which write one."""

import shutil

import pytest

from builder.catalog.images import find_one
from tests.command import TF28, copy_of

REGISTRY = ["--registry", "localhost:1/team"]
READERS = [["list"], ["show"], ["render"], ["report"], ["matrix"]]
OTHERS = [
    ["build"],
    ["run", "--cpu"],
    ["sweep"],
    ["outdated"],
    ["push", *REGISTRY],
    ["pull", *REGISTRY],
    ["publish", *REGISTRY, "--flavor", "portable", "--output", "out"],
]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def resolutions(monkeypatch):
    """Resolving gives the catalog's lock less one package. This lists the images that were resolved."""
    lock = find_one(TF28).current_lock()
    resolved = []

    def resolve_image(image, network, earlier):
        resolved.append(image.name)
        return lock.model_copy(update={"wheels": lock.wheels[:-1]})

    def resolve_variant(image, own_lock, variant, network):
        return own_lock.model_copy(update={"variant": variant, "of": own_lock.digest})

    # This comes first, or a late import would keep the stand-in for good.
    monkeypatch.setattr("builder.workflows.init.attempt.resolve_image", resolve_image)
    monkeypatch.setattr("builder.lock.extend.resolve_image", resolve_image)
    monkeypatch.setattr("builder.lock.variants.resolve_variant", resolve_variant)
    return resolved


@pytest.fixture
def unlocked(spec):
    for path in spec.iterdir():
        if path.name != "image.yaml":
            path.unlink()
    return spec


@pytest.mark.parametrize(
    "command", [*READERS, ["render", "--variant", "jupyter"], ["run", "--cpu", "--dry-run"]], ids=" ".join
)
def test_command_that_only_reads_writes_nothing(cli, resolutions, unlocked, tmp_path, command):
    before = files_in(tmp_path)
    assert cli(*command, unlocked).stdout
    assert (resolutions, files_in(tmp_path)) == (["mine"], before)


@pytest.mark.parametrize(("command", "status"), [("push", 2), ("pull", 3)])
def test_push_and_pull_replace_no_lock(cli, engine, resolutions, unlocked, command, status):
    cli(command, unlocked, *REGISTRY, status=status)
    assert [path.name for path in unlocked.iterdir()] == ["image.yaml"]


def test_build_saves_the_locks_that_it_resolves(cli, engine, resolutions, unlocked):
    arguments = ["build", unlocked, "--flavor", "portable", "--variant", "jupyter"]
    cli(*arguments)
    cli(*arguments, "--locked")
    assert resolutions == ["mine"]
    cli("render", "--check", unlocked)


@pytest.mark.parametrize("command", [*READERS, *OTHERS], ids=lambda command: command[0])
def test_locked_refuses_a_stale_lock_and_changes_nothing(cli, resolutions, spec, command):
    (spec / "image.yaml").write_text("frameworks: {tensorflow: 2.8.3}\n")
    before = files_in(spec)
    assert "builder lock" in cli(*command, spec, "--locked", status=2).stderr
    assert (resolutions, files_in(spec)) == ([], before)


def test_locked_refuses_a_variant_that_has_no_lock(cli, spec):
    assert cli("build", spec, "--variant", "devel", "--locked", "--json", status=2).code == "stale-lock"


@pytest.fixture
def installed(monkeypatch, tmp_path):
    """The catalog of a builder that was installed from a wheel."""
    images = copy_of(TF28, tmp_path / "site-packages/images" / TF28).parent
    for module in ("builder.catalog.paths", "builder.catalog.names"):
        monkeypatch.setattr(f"{module}.IMAGES", images)
        monkeypatch.setattr(f"{module}.IS_INSTALLED", True)
    return images


def test_nothing_is_written_into_the_installed_package(cli, engine, resolutions, installed):
    before, shipped = files_in(installed), cli("show", TF28, "--json").json["lock_digest"]
    assert cli("lock", TF28, "--json").json[0]["changed"]
    cli("sweep", TF28)
    assert files_in(installed) == before

    assert cli("show", TF28, "--json").json["lock_digest"] != shipped
    cli("render", "--check", TF28)
    cli("report", TF28, "--check")


def test_upgrade_is_not_hidden_by_the_users_older_lock(cli, resolutions, installed):
    shipped = cli("show", TF28, "--json").json["lock_digest"]
    cli("lock", TF28)
    shutil.copy(installed / TF28 / "Dockerfile.nvidia", installed / TF28 / "Dockerfile.portable")
    assert cli("show", TF28, "--json").json["lock_digest"] == shipped
