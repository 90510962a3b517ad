"""After each mishap, the next run succeeds with nothing lost."""

import json
import random
import resource
import sys

import pytest

from builder.catalog.images import find_one
from builder.workflows.lock_files import save_lock
from tests.command import TF28, builder, copy_of, only_small_downloads, start, wait_until
from tests.integration.engine import build, shell
from tests.servers import Stalling, serve

BACKENDS = ["buildkit", pytest.param("sdk", marks=pytest.mark.slow)]
UNCHECKED = ["--flavor", "portable", "--no-pull", "--no-test", "--json"]
BOOTSTRAP = """
from builder.engine.bootstrap import bootstrap
from builder.host.network import NetworkSettings
bootstrap(None, "never:imported", NetworkSettings.of_host(), print)
"""


def never_built(lock):
    """The same few wheels in the last step, in an order that no cache has."""
    small = ("six", "gast", "idna", "zipp", "wheel", "rsa", "termcolor", "cachetools", "absl-py", "pyasn1", "oauthlib")
    wheels = [wheel for wheel in lock["wheels"] if wheel["name"] in small]
    only_small_downloads(lock)
    lock["wheels"] = random.SystemRandom().sample(wheels, len(wheels))


@pytest.mark.docker
@pytest.mark.parametrize("backend", BACKENDS)
def test_two_builds_of_one_image_at_once(client, debian, tmp_path, backend):
    spec = copy_of(TF28, tmp_path / "twice", never_built)
    processes = [start("build", spec, *UNCHECKED, "--backend", backend) for _ in range(2)]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    built = [json.loads(stdout)[0] for stdout, _ in outputs]
    assert client.images.get(built[0]["tag"]).id in {each["id"] for each in built}
    assert shell(client, built[0]["tag"], "python -c 'import six; print(six.PY3)'") == "True\n"


@pytest.mark.docker
@pytest.mark.parametrize("backend", BACKENDS)
def test_build_killed_outright_while_its_mirror_stalls(client, debian, tmp_path, backend):
    build(copy_of(TF28, tmp_path / "small", only_small_downloads), "portable", "--no-test", "--backend", backend)
    spec = copy_of(TF28, tmp_path / "killed", never_built)
    with serve(Stalling) as index:
        process = start("build", spec, *UNCHECKED, "--backend", backend, PIP_INDEX_URL=index.url)
        wait_until(lambda: index.seen, process)
        process.kill()
        process.communicate()
        # Else the next build would join the step that hangs.
        wait_until(lambda: "hung up" in index.seen, seconds=30)
    built = build(spec, "portable", "--no-test", "--backend", backend)
    assert "cached  CUDA 11.2" in built["stderr"]


def test_bootstrap_killed_outright_while_its_mirror_stalls():
    with serve(Stalling) as mirror:
        process = start(program=(sys.executable, "-c", BOOTSTRAP), BUILDER_APT_MIRROR=f"{mirror.url}/debian")
        wait_until(lambda: mirror.seen, process)
        process.kill()
        process.communicate()
        wait_until(lambda: "hung up" in mirror.seen, seconds=15)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_lock_killed_outright_while_its_index_stalls(tmp_path):
    spec = copy_of(TF28, tmp_path / TF28)
    before = contents(spec)
    with serve(Stalling) as index:
        process = start("lock", spec, PIP_INDEX_URL=index.url, XDG_CACHE_HOME=tmp_path)
        wait_until(lambda: index.seen, process)
        process.kill()
        process.communicate()
    assert contents(spec) == before
    assert "unchanged" in builder("lock", spec).stdout


def test_lock_that_cannot_be_written_whole_leaves_the_old_one(tmp_path):
    """A limit on the size of files stops a write halfway, as a full disk does."""
    spec = copy_of(TF28, tmp_path / TF28, lambda lock: lock["wheels"].pop())
    image, lock = find_one(str(spec)), find_one(TF28).current_lock()
    old_lock = image.lock_path.read_text()
    save_lock(image, lock)
    image.lock_path.write_text(old_lock)
    before = contents(spec)
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, hard))
    try:
        with pytest.raises(OSError, match=r"image\.lock\.json'"):
            save_lock(image, lock)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert contents(spec) == before
    builder("lock", spec)
    builder("render", "--check", spec)
