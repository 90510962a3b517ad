import pytest

from tests.command import TF28, builder
from tests.servers import engine_whose_build, with_events

BUILD = ["build", TF28, "--flavor", "portable", "--no-pull", "--network", "default"]


@pytest.mark.network
def test_sdk_builds_where_buildx_cannot_start(buildx):
    with engine_whose_build(with_events({"error": "the classic builder answers"})) as engine:
        error = builder(*BUILD, DOCKER_HOST=f"tcp://{engine.address}", status=1).stderr
        assert "using the SDK's builder" in error
        assert "the classic builder answers" in error
        assert (
            "--backend sdk"
            in builder(*BUILD, "--backend", "buildkit", DOCKER_HOST=f"tcp://{engine.address}", status=3).stderr
        )
