"""The containerd store, arm64 hosts, rootless Docker and GHCR's answers, played on loopback."""

import json
import os
import sys

import pytest

from builder.catalog.images import ImageDefinition
from builder.engine import address
from builder.engine.bootstrap import import_base
from builder.engine.classic import step_begun_by
from builder.engine.connection import connect
from builder.engine.container import CannotStart
from builder.engine.pull import pull_error
from builder.gpus.selection import Selection
from builder.host.state import was_made
from builder.suites.targets import InImage, NoGpu
from builder.workflows.build import Built
from builder.workflows.sweep import sweep
from tests.command import TF28, builder, copy_of
from tests.played_engine import BUILT, CONTAINERD, ROOTLESS, playing
from tests.servers import closed_address

BUILD = ["build", TF28, "--flavor", "portable", "--no-pull", "--no-test", "--no-cache", "--json"]
ARM = {"Arch": "arm64"}
CONFIG, MANIFEST = "sha256:" + "c" * 64, "sha256:" + "d" * 64
BUILDX = f"""#!{sys.executable}
import json, pathlib, sys
print("github.com/docker/buildx v0.34.0")
given = dict(word.split("=", 1) for word in sys.argv if "=" in word)
if "build" in sys.argv:
    pathlib.Path(given["--iidfile"]).write_text("{CONFIG}")
    pathlib.Path(given["--metadata-file"]).write_text(json.dumps({{"containerimage.digest": "{MANIFEST}"}}))
"""


@pytest.fixture
def buildx_with_two_digests(tmp_path):
    (tmp_path / "docker").write_text(BUILDX)
    (tmp_path / "docker").chmod(0o755)
    return {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def connected(monkeypatch):
    def to(engine):
        monkeypatch.setenv("DOCKER_HOST", engine.settings["DOCKER_HOST"])
        return connect()

    return to


@pytest.mark.parametrize(("info", "known"), [({}, CONFIG), (CONTAINERD, MANIFEST)], ids=["classic", "containerd"])
def test_built_image_is_known_by_the_digest_that_its_store_knows(buildx_with_two_digests, info, known):
    with playing(info=info, images={"debian:12-slim": ["amd64"], known: ["amd64"]}) as engine:
        (built,) = json.loads(builder(*BUILD, **engine.settings, **buildx_with_two_digests).stdout)
    assert built["id"] == known
    assert engine.queries_of(f"/images/{known}/tag".replace(":", "(:|%3A)"))
    assert was_made(known)


@pytest.mark.parametrize(("held", "is_used"), [(["amd64", "arm64"], True), (["arm64"], False)])
def test_arm_host_uses_a_base_that_it_has_for_amd64_too(connected, held, is_used):
    with playing(version=ARM, info=CONTAINERD, images={"debian:12-slim": held}) as engine, connected(engine) as api:
        base = api.image("debian:12-slim")
    assert (base.id, base.architecture == "amd64") == ("debian:12-slim", is_used)


def test_arm_host_neither_pulls_such_a_base_nor_hides_that_the_classic_builder_may_fail():
    images = {"debian:12-slim": ["amd64", "arm64"]}
    with playing(version=ARM, info=CONTAINERD, images=images) as engine:
        assert "often fails" in builder(*BUILD, "--backend", "sdk", "--pull", **engine.settings).stderr
        assert not engine.queries_of("/images/create")
    with playing(info=CONTAINERD) as engine:
        assert "often fails" not in builder(*BUILD, "--backend", "sdk", **engine.settings).stderr


def test_arm_host_labels_the_bootstrapped_base_and_starts_the_checks_as_amd64(connected, tmp_path):
    (tmp_path / "base.tar").write_bytes(b"tar")
    with playing(version=ARM, info=CONTAINERD, images={BUILT: ["arm64", "amd64"]}) as engine, connected(engine) as api:
        import_base(api._api, tmp_path / "base.tar", "base:12")
        with InImage(api, api.image(BUILT))._start():
            pass
    assert [query["platform"] for query in engine.queries_of("/(images|containers)/create")] == ["linux/amd64"] * 2


def test_sweep_records_the_store_that_measured_the_size(connected, tmp_path):
    image = ImageDefinition(copy_of(TF28, tmp_path / TF28) / "image.yaml")
    built = Built("portable", BUILT, 2_000_000_000, None, "tag")
    with playing(info=CONTAINERD) as engine, connected(engine) as api:
        list(sweep(api, {image: image.current_lock()}, "portable", lambda *_: built))
    assert "| 2.00 GB (containerd) |" in builder("report", image.path).stdout


@pytest.mark.parametrize(
    ("version", "spoken"),
    [({}, "1.51"), ({"ApiVersion": "1.47"}, "1.47"), ({"ApiVersion": "1.70", "MinAPIVersion": "1.60"}, "1.60")],
)
def test_prune_speaks_an_api_that_still_lists_the_build_cache(version, spoken):
    with playing(version=version) as engine:
        builder("prune", "--dry-run", **engine.settings)
    assert {path for path, _ in engine.requests if "df" in path} == {f"/v{spoken}/system/df"}


@pytest.mark.parametrize(
    ("version", "info", "said"),
    [
        ("28.5.2", ROOTLESS, "Before Engine 29.5"),
        ("29.5.0", {"OperatingSystem": "Docker Desktop"}, "virtual machine"),
        ("29.5.0", ROOTLESS, None),
        ("28.5.2", {}, None),
    ],
)
def test_proxy_on_localhost_that_no_network_reaches_stops_the_build_where_the_engine_is_why(version, info, said):
    proxy = closed_address()
    with playing(version={"Version": version}, info=info, exec_output=f"{proxy}\n".encode()) as engine:
        settings = engine.settings | {"https_proxy": proxy}
        error = builder(*BUILD, "--backend", "sdk", status=3 if said else 0, **settings).stderr
    assert len(engine.queries_of("/containers/create")) == 2
    assert bool(engine.queries_of("/build$")) != bool(said)
    assert not said or (said in error and proxy in error)


@pytest.mark.parametrize(
    "message",
    [
        "error from registry: denied\ndenied",
        "error from registry: unauthorized\nunauthorized",
        'Head "https://ghcr.io/v2/team/gpu/manifests/a": denied',
        "failed to authorize: failed to fetch anonymous token: unexpected status from GET request: 403 Forbidden",
        "initializing source: Requesting bearer token: invalid status code from registry 403 (Forbidden)",
    ],
)
def test_private_package_asks_for_a_login_however_the_engine_words_it(message):
    assert "docker login ghcr.io" in str(pull_error("ghcr.io/team/gpu:a", message))


def test_file_that_is_denied_is_no_matter_of_logins():
    assert "login" not in str(pull_error("ghcr.io/team/gpu:a", "open /var/lib/docker/tmp/a: permission denied"))


@pytest.mark.parametrize("config", [{"credsStore": "gone"}, {"credHelpers": {"ghcr.io": "gone"}}])
def test_missing_credential_helper_is_named_when_the_registry_refuses(tmp_path, config):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with playing(info=CONTAINERD, pull_error="error from registry: denied\ndenied") as engine:
        arguments = ["pull", TF28, "--registry", "ghcr.io/team/gpu"]
        error = builder(*arguments, status=3, DOCKER_CONFIG=tmp_path, **engine.settings).stderr
    assert "docker-credential-gone, which is not on PATH" in error
    assert "Warning" not in error


@pytest.mark.parametrize(
    ("message", "outcome"),
    [
        ('could not select device driver "" with capabilities: [[gpu]]', NoGpu),
        ("failed to discover GPU vendor from CDI: no known GPU vendor found", NoGpu),
        ("initialization error: load library failed: libnvidia-ml.so.1: cannot open shared object file", NoGpu),
        ("mount error: file creation failed: /merged/usr/lib/libnvidia-ml.so.1: file exists", CannotStart),
    ],
)
def test_only_a_host_without_a_gpu_is_taken_for_one(connected, message, outcome):
    with playing(start_with_gpus_error=message) as engine, connected(engine) as api:
        subject = InImage(api, api.image(BUILT))
        with pytest.raises(outcome), subject.open_with_gpus(Selection()):
            pass


def test_podman_that_would_drop_the_request_is_not_asked_for_gpus(connected):
    version = {"Version": "4.9.3", "Components": [{"Name": "Podman Engine"}]}
    with playing(version=version) as engine, connected(engine) as api:
        subject = InImage(api, api.image(BUILT))
        with pytest.raises(NoGpu, match=r"5\.4"), subject.open_with_gpus(Selection()):
            pass


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Step 3/5 : RUN a", "one"),
        ("[1/2] STEP 2/2: RUN a", "one"),
        ("[2/2] STEP 2/2: RUN b", "two"),
        ("Step 9/9 : the output of a step", None),
        ("[3/3] STEP 1/1: the output of a step", None),
    ],
)
def test_steps_are_followed_as_docker_and_podman_number_them(line, title):
    steps = [("ARG A", ""), ("FROM a", ""), ("RUN a", "one"), ("FROM b", ""), ("RUN b", "two")]
    assert (step_begun_by(line, steps) or (None, None))[1] == title


def test_podmans_socket_is_taken_only_where_docker_has_none(tmp_path, monkeypatch):
    dockers, podmans = tmp_path / "docker.sock", tmp_path / "podman/podman.sock"
    podmans.parent.mkdir()
    podmans.touch()
    monkeypatch.setattr(address, "DOCKER_SOCKET", dockers)
    monkeypatch.setattr(address, "_address_of_context", lambda: f"unix://{dockers}")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    for name in ("DOCKER_HOST", "CONTAINER_HOST"):
        monkeypatch.delenv(name, raising=False)
    assert address.engine_address() == f"unix://{podmans}"
    dockers.touch()
    assert address.engine_address() == f"unix://{dockers}"
    dockers.unlink()
    monkeypatch.setenv("DOCKER_HOST", "unix:///named")
    assert address.engine_address() == "unix:///named"
