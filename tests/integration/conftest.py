import docker
import pytest

from builder.engine.api import TIMEOUT, Api, negotiated_api
from builder.engine.bases import Bases
from builder.host.network import NetworkSettings
from tests.command import REPOSITORY, TF28, TF214
from tests.integration.engine import build, quiet_progress
from tests.podman import fetch_podman, service
from tests.registry import fetch_program, running
from tests.servers import closed_address


@pytest.fixture(scope="session")
def client(buildx):
    try:
        client = docker.from_env(timeout=900)
    except docker.errors.DockerException as error:
        pytest.skip(f"no Docker engine: {error}")
    # So that tests can hand it to builder's own functions.
    client.api = negotiated_api()
    yield client
    # The layers stay as cache, which makes the next run quick.
    for image in client.images.list(REPOSITORY):
        for tag in image.tags:
            if tag.startswith(f"{REPOSITORY}:"):
                client.images.remove(tag, noprune=True)


@pytest.fixture(scope="session")
def debian(client):
    """Tests contact no registry, so this is bootstrapped unless the engine has debian:12-slim."""
    with quiet_progress() as progress:
        return Bases(client.api, NetworkSettings.of_host(), progress, may_pull=False).debian()


@pytest.fixture(scope="session")
def tf28(debian):
    """The one real image of the quick tests."""
    return build(TF28, "portable")


@pytest.fixture(scope="session")
def tf214(debian):
    return build(TF214, "portable")


@pytest.fixture(scope="session")
def registry_program(tmp_path_factory):
    return fetch_program(tmp_path_factory.mktemp("registry"))


@pytest.fixture
def registry(request, client, registry_program, tmp_path):
    """Private, unless a test's parameter says otherwise."""
    with running(registry_program, tmp_path / "registry", getattr(request, "param", True)) as started:
        yield started


@pytest.fixture(scope="session")
def podman_programs(tmp_path_factory):
    return fetch_podman(tmp_path_factory.mktemp("podman"))


@pytest.fixture(scope="module")
def podman(podman_programs, buildx, tmp_path_factory):
    """With buildx on PATH, which must not be used, and with records of its own."""
    with service(podman_programs, closed_address()) as started, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        started.client.api = Api(started.settings["DOCKER_HOST"], timeout=TIMEOUT)
        yield started
