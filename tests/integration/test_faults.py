"""Builds that go wrong each give one clear message, and leave the engine as it was."""

import json
import signal
import time

import pytest

from builder.diagnose.explain import explain_failure
from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from tests.command import REPOSITORY, ROOT, TF28, builder, copy_of, miss_cache, shrink, start, wait_until
from tests.integration.engine import build, containers_of, shell
from tests.servers import Handler, Stalling, closed_address, serve

pytestmark = pytest.mark.docker
PORTABLE = ["--flavor", "portable", "--no-pull"]


@pytest.fixture
def last_good(client, debian):
    """An image already holds the tag of a spec named `mine`. No test here may move it or leave a container."""
    tag = f"{REPOSITORY}:mine-portable"
    client.images.get(debian).tag(tag)
    containers = client.api.containers(all=True, quiet=True)
    yield
    assert client.images.get(tag).id == client.images.get(debian).id
    assert client.api.containers(all=True, quiet=True) == containers
    # With a second tag, the engine would let a later test's prune untag the base while it is in use.
    client.images.remove(tag)


def test_wrong_hash_stops_the_build(last_good, tmp_path):
    def tamper(lock):
        shrink(lock)
        lock["wheels"][0]["sha256"] = "0" * 64

    error = builder("build", copy_of(TF28, tmp_path / "mine", tamper), *PORTABLE, status=1).stderr
    assert "error: a download does not have the hash that is pinned for it" in error
    assert "six" in error


def test_image_that_fails_its_checks_gets_no_tag(last_good, tmp_path):
    error = builder("build", copy_of(TF28, tmp_path / "mine", shrink), *PORTABLE, status=1).stderr
    assert "the image has no framework" in error


@pytest.mark.slow
def test_real_image_with_another_version_than_pinned_gets_no_tag(last_good, tf28, tmp_path):
    def promise_more(lock):
        lock["stack"]["reports"]["libcublas"] = "11.5.1"

    built = build(copy_of(TF28, tmp_path / "mine", promise_more), "portable", status=1)
    assert built["tag"] is None
    (failed,) = [check for check in built["report"]["checks"] if check["status"] == "failed"]
    assert "is version 11.4.1, but the image pins 11.5.1" in failed["detail"]


@pytest.mark.parametrize("backend", ["buildkit", "sdk"])
def test_lost_network_is_not_taken_for_a_missing_package(last_good, tmp_path, backend):
    spec, mirror = copy_of(TF28, tmp_path / "mine", miss_cache), f"http://{closed_address()}/debian"
    error = builder("build", spec, *PORTABLE, "--backend", backend, BUILDER_APT_MIRROR=mirror, status=3).stderr
    assert "error: a download failed" in error
    assert "Full log: " in error


@pytest.mark.slow
def test_index_that_wants_a_sign_in_is_not_taken_for_a_missing_package(last_good, tmp_path):
    class SignIn(Handler):
        def do_GET(self):
            self.reply(200, b"<form>Sign in</form>", Content_Type="text/html")

    with serve(SignIn) as index:
        spec = copy_of(TF28, tmp_path / "mine", miss_cache)
        error = builder("build", spec, *PORTABLE, PIP_INDEX_URL=index.url, status=3).stderr
    assert f"error: the package index {index.url} answers 200" in error
    assert "Full log: " in error


def test_full_disk_in_a_step_is_recognised(client, debian):
    output = shell(
        client,
        debian,
        "/opt/builder/with-tools install_python.py 2>&1 || true",
        volumes=[f"{ROOT}/dockerfiles.j2/install:/opt/builder:ro"],
        tmpfs={"/tmp": "size=2m,exec"},
        environment=NetworkSettings.of_host().build_arguments(),
        network_mode="host",
    )
    error = explain_failure(output.splitlines())
    assert isinstance(error, Unavailable)
    assert str(error).startswith("the disk is full")


@pytest.mark.parametrize(("backend", "interruption"), [("sdk", signal.SIGINT), ("buildkit", signal.SIGTERM)])
def test_interrupted_build_leaves_nothing(last_good, tmp_path, backend, interruption):
    with serve(Stalling) as mirror:
        spec = copy_of(TF28, tmp_path / "mine", miss_cache)
        process = start("build", spec, *PORTABLE, "--backend", backend, BUILDER_APT_MIRROR=mirror.url)
        interrupt(process, lambda: mirror.seen, interruption)
        wait_until(lambda: "hung up" in mirror.seen)


def test_interrupted_checks_leave_nothing(client, last_good, tf28):
    process = start("test", tf28["tag"])
    interrupt(process, lambda: containers_of(client, process), signal.SIGINT, after=4)


def interrupt(process, is_under_way, interruption, after=0):
    wait_until(is_under_way, process)
    time.sleep(after)
    process.send_signal(interruption)
    stdout, stderr = process.communicate(timeout=60)
    assert (process.returncode, stdout, stderr.splitlines()[-1]) == (130, "", "interrupted")


def registry_answering(status, code):
    class Registry(Handler):
        def do_GET(self):
            if self.path == "/v2/" and status != 401:
                self.reply(200)
                return
            body = json.dumps({"errors": [{"code": code, "message": code.lower().replace("_", " ")}]}).encode()
            self.reply(status, body, Content_Type="application/json", WWW_Authenticate='Basic realm="tests"')

        do_HEAD = do_GET

    return serve(Registry)


def auto(tmp_path, address, *arguments, **options):
    spec = copy_of(TF28, tmp_path / "small", shrink)
    return builder("build", spec, "--no-test", *arguments, BUILDER_REGISTRY_MIRROR=address, **options)


def test_auto_builds_portable_where_the_base_is_deleted(debian, tmp_path):
    with registry_answering(404, "MANIFEST_UNKNOWN") as registry:
        result = auto(tmp_path, registry.address)
    assert "is not in its registry" in result.stderr
    assert "no TensorRT" in result.stderr
    assert f"Built {REPOSITORY}:small-portable" in result.stdout


def test_auto_builds_portable_with_no_registry_and_a_broken_credential_helper(debian, tmp_path):
    address = closed_address()
    (tmp_path / "config.json").write_text(json.dumps({"credHelpers": {address: "not-installed"}}))
    assert "no registry answers" in auto(tmp_path, address, DOCKER_CONFIG=tmp_path).stderr


@pytest.mark.parametrize(
    ("status", "code", "said"), [(429, "TOOMANYREQUESTS", "rate limit"), (401, "UNAUTHORIZED", "credentials")]
)
def test_auto_does_not_hide_a_refusal(debian, tmp_path, status, code, said):
    with registry_answering(status, code) as registry:
        assert said in auto(tmp_path, registry.address, status=3).stderr


def test_named_flavor_never_falls_back(debian, tmp_path):
    assert "no registry answers" in auto(tmp_path, closed_address(), "--flavor", "nvidia", status=3).stderr


def test_no_pull_contacts_no_registry(debian, tmp_path):
    class Counting(Handler):
        def handle(self):
            self.server.seen.append("a connection")

    with serve(Counting) as registry:
        assert "--no-pull is set" in auto(tmp_path, registry.address, "--no-pull").stderr
    assert not registry.seen


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["test", TF28, "--repository", "never-built"], f"Run `builder build {TF28}`"),
        (["test", "tf-2.8-cuda11"], f"Nearest: {TF28}"),
        (["test", "../Not An Image"], "neither in the catalog nor an image"),
        (["build", TF28, "--no-pull", "--network", "nowhere"], "no network named 'nowhere'"),
    ],
)
def test_what_the_engine_lacks_is_wrong_input(client, arguments, said):
    assert said in builder(*arguments, status=2).stderr


def test_image_with_no_python_is_wrong_input(debian):
    assert "no Python" in builder("test", debian, status=2).stderr
