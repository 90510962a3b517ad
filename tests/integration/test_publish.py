"""push, pull and sbom against a real registry. Its faults are tried with small images."""

import json
from contextlib import suppress

import docker
import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from builder.catalog.images import find_one
from builder.catalog.report import Check, Report
from builder.workflows.records import remember
from tests.command import REPOSITORY, TF28, builder, copy_of, only_small_downloads, shrink, start, wait_until
from tests.integration.engine import build
from tests.servers import PASSWORD

pytestmark = pytest.mark.docker
TAG = f"{REPOSITORY}:tiny-portable"


@pytest.fixture
def spec(tmp_path):
    return copy_of(TF28, tmp_path / "tiny")


@pytest.fixture
def tiny(client, debian, spec):
    """Makes a Debian with the spec's labels and tag, and puts a passing report of it on record."""

    def make(megabytes=1):
        container = client.containers.run(
            debian, f"dd if=/dev/urandom of=/ballast bs=1M count={megabytes}", detach=True
        )
        container.wait()
        lock = find_one(str(spec)).current_lock().digest
        image = container.commit(*TAG.split(":"), changes=[f"LABEL builder.flavor=portable builder.lock={lock}"])
        container.remove()
        remember(Report(image.id, "python", {}, None, (), (Check("framework", "passed", "", "loads"),)))
        made.append(image.id)
        return image

    made = []
    yield make
    for image_id in made:
        with suppress(docker.errors.NotFound):
            client.images.remove(image_id, force=True)


@pytest.mark.parametrize(
    "registry", [True, pytest.param(False, marks=pytest.mark.slow)], ids=["password", "open"], indirect=True
)
def test_pushed_image_comes_back_and_run_pulls_before_it_builds(client, registry, spec, tiny):
    image = tiny()
    (pushed,) = json.loads(builder("push", spec, "--json", **registry.settings).stdout)
    fixed = f"tiny-portable-{image.labels['builder.lock'][7:19]}-{image.id[7:19]}"
    assert registry.tags() == dict.fromkeys(["tiny-portable", fixed], pushed["digest"])
    assert client.images.get(image.id).tags == [TAG]

    client.images.remove(TAG)
    assert f"Pulled {TAG}" in builder("pull", spec, **registry.settings).stdout
    assert client.images.get(TAG).id == image.id

    client.images.remove(TAG)
    result = builder("run", spec, "--cpu", "--", "ls", "/ballast", cwd=spec, **registry.settings)
    assert (result.stdout, "Building" in result.stderr) == ("/ballast\n", False)


def test_wrong_or_missing_login_is_named(registry, spec, tiny, tmp_path):
    tiny()
    (tmp_path / "config.json").write_text(json.dumps({"auths": {registry.address: {"auth": "YTpi"}}}))
    for command, folder in [("push", tmp_path), ("push", spec), ("pull", tmp_path)]:
        error = builder(command, spec, "--registry", registry.repository, DOCKER_CONFIG=folder, status=3).stderr
        assert "docker login" in error
        assert PASSWORD not in error
    assert not registry.tags()


def test_only_what_passed_under_this_id_and_lock_is_pushed(client, registry, tmp_path):
    spec = copy_of(TF28, tmp_path / "small", only_small_downloads)
    own = registry.settings | {"XDG_STATE_HOME": tmp_path}
    assert "is not built" in builder("push", spec, "--repository", "never-built", status=2, **own).stderr
    build(spec, "portable", "--no-test")
    assert "has not been checked" in builder("push", spec, status=1, **own).stderr
    stale = copy_of(TF28, tmp_path / "other/small", shrink)
    assert "its label builder.lock is" in builder("push", stale, status=1, **own).stderr
    assert not registry.tags()


def test_image_that_later_fails_is_not_pushed(registry, spec, tiny):
    remember(Report(tiny().id, "python", {}, None, (), (Check("execution", "failed", "", "execution"),)))
    assert "it failed execution" in builder("push", spec, status=1, **registry.settings).stderr


def test_pull_refuses_an_image_of_another_lock(client, registry, spec, tiny, tmp_path):
    assert "registry has no" in builder("pull", spec, status=3, **registry.settings).stderr
    image = tiny()
    builder("push", spec, **registry.settings)
    client.images.remove(TAG)
    other = copy_of(TF28, tmp_path / "other/tiny", shrink)
    assert "its label builder.lock is" in builder("pull", other, status=1, **registry.settings).stderr
    assert image.id not in client.api.images(quiet=True)


@pytest.mark.slow
@pytest.mark.parametrize("comes_back", [True, False])
def test_registry_killed_in_the_middle_of_a_push(registry, spec, tiny, comes_back):
    tiny(megabytes=100)
    process = start("push", spec, **registry.settings)
    wait_until(lambda: any(each.stat().st_size for each in registry.folder.glob("data/**/_uploads/*/data")), process)
    registry.kill()
    if not comes_back:
        stdout, stderr = process.communicate()
        assert (process.returncode, stdout) == (3, "")
        assert "failed 3 times" in stderr
    registry.start()
    assert not registry.tags()
    process = process if comes_back else start("push", spec, **registry.settings)
    stdout, _ = process.communicate()
    assert registry.tags()["tiny-portable"] in stdout


def test_sbom_is_valid_and_lists_what_is_there(tf28):
    text = builder("sbom", TF28).stdout
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    found = {
        (each.get("purl", "nvidia").partition("/")[0], each["name"]): each for each in json.loads(text)["components"]
    }
    assert found["pkg:pypi", "tensorflow"]["version"] == "2.8.4"
    assert found["pkg:conda", "python"]["version"].startswith("3.9.")
    assert found["pkg:deb", "libc6"]["version"].startswith("2.36")
    assert found["nvidia", "libcudnn"]["version"] == "8.1.0"
    assert found["nvidia", "libcupti"]["version"] == "2020.3.1"  # as CUDA 11.2 names its file
