"""The exit statuses, the pytest plugin, and the variables that no recording shows at work."""

import signal
import sys

import pytest

from tests.command import start, wait_until
from tests.contract import engine
from tests.contract.bench import FORMAT_1_WHEELS
from tests.servers import Stalling, serve

pytestmark = pytest.mark.xdist_group("contract")
USERS_TEST = """
def test_host_is_the_image(host):
    assert host.check_output("printenv GREETING") == "hello"
    assert host.file("/bin/sh").exists
"""


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--version"], 0),
        (["explain", "harmless.log"], 0),
        (["explain", "fault.log"], 1),
        (["show", "no-such-image"], 2),
        (["show", "--no-such-option"], 2),
        (["explain", "no-such-file"], 2),
        (["prune", "--dry-run"], 3),
    ],
)
def test_exit_status(bench, arguments, status):
    folder = bench.folder()
    (folder / "harmless.log").write_text("Epoch 1/10\n")
    (folder / "fault.log").write_text("no space left on device\n")
    bench.run_anew(folder, *arguments, status=status)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_command_exits_with_130(bench, interruption):
    with serve(Stalling) as stalling:
        process = start("prune", cwd=bench.root, DOCKER_HOST=f"tcp://{stalling.address}", DOCKER_CONFIG=bench.root)
        wait_until(lambda: stalling.seen, process)
        process.send_signal(interruption)
        process.communicate()
    assert process.returncode == 130


def test_plugin_gives_a_users_test_the_image_as_host(bench, runs):
    folder = bench.folder()
    (folder / "test_mine.py").write_text(USERS_TEST)
    arguments = ["-p", "builder.suites.plugin", "--image=played:a", "test_mine.py", "-k", "test_host_is_the_image"]
    with engine.running() as played:
        played.tag(engine.Image(runs.small_venv, variables={"GREETING": "hello"}), "played:a")
        printed = bench.run_anew(folder, *arguments, program=[sys.executable, "-m", "pytest"], **played.settings)
    assert "1 passed" in printed


def test_ca_bundle_variable_must_name_a_certificate(bench):
    folder = bench.folder()
    (folder / "empty.pem").write_text("")
    bench.run(folder, "needs", "tensorflow==2.90.0", status=2, BUILDER_CA_BUNDLE=folder / "empty.pem")


def test_registry_mirror_variable_names_the_base(bench):
    with engine.running(images=[engine.Image(tags=["localhost/hub/library/debian:12-slim"])]) as played:
        settings = played.settings | {"BUILDER_REGISTRY_MIRROR": "localhost/hub"}
        # This engine fails every build, once it has been told what to build.
        bench.run(bench.folder(), "build", FORMAT_1_WHEELS, "--flavor", "portable", status=1, **settings)
    assert played.build_arguments["DEBIAN_IMAGE"] == "localhost/hub/library/debian:12-slim"
