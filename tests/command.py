"""Runs `builder` as a user does."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
TF28, TF214 = "tf-2.8-cuda11.2", "tf-2.14-cuda11.8"
# With TF28, one image for each shape that Dockerfile.nvidia takes.
SHAPES = (
    "tf-1.14-cuda10.0",
    "tf-2.1-cuda10.1",
    "tf-2.16-cuda12.3",
    "tf-2.20-cuda12.5",
    "torch-2.4-cuda12.1",
    "jax-0.4-cuda12.6",
)
REPOSITORY = "builder-tests"


def start(*arguments, program=(sys.executable, "-m", "builder"), cwd=None, **variables):
    environment = os.environ | {"BUILDER_REPOSITORY": REPOSITORY} | {k: str(v) for k, v in variables.items()}
    command = [*program, *map(str, arguments)]
    return subprocess.Popen(
        command,
        cwd=cwd,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A background job inherits an ignored SIGINT; a user's terminal does not.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def builder(*arguments, status=0, **options):
    process = start(*arguments, **options)
    stdout, stderr = process.communicate()
    assert process.returncode == status, stdout + stderr
    assert "Traceback" not in stderr
    return subprocess.CompletedProcess(arguments, status, stdout, stderr)


def wait_until(condition, process=None, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert not process or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.1)


def by_id(report):
    return {check["id"]: check for check in report["checks"]}


def checks(image, status, *arguments):
    return by_id(json.loads(builder("test", image, "--json", *arguments, status=status).stdout))


def having(status, found):
    return {name for name, check in found.items() if check["status"] == status}


def environment_with(folder, *requirements):
    """A venv. Copies, since a test may overwrite what uv's cache would share."""
    uv = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--link-mode=copy", "--python", folder, *requirements], check=True)
    return folder


def fetched(package, tmp_path_factory):
    """The folder with the programs of one of conda-forge's packages."""
    folder = tmp_path_factory.mktemp("program")
    subprocess.run([sys.executable, ROOT / ".ci/fetch-program", folder, package], check=True)
    return str(folder / "bin")


def copy_of(name, folder, edit_lock=None):
    """A catalog image in a folder of the user's."""
    shutil.copytree(ROOT / "images" / name, folder)
    if edit_lock:
        path = folder / "image.lock.json"
        lock = json.loads(path.read_text())
        edit_lock(lock)
        path.write_text(json.dumps(lock))
    return folder


def shrink(lock):
    """Leaves one small package in the last layer, for builds that are about something else."""
    lock["wheels"] = [wheel for wheel in lock["wheels"] if wheel["name"] == "six"]


def only_small_downloads(lock):
    shrink(lock)
    portable = lock["stack"]["portable"]
    portable["packages"] = [package for package in portable["packages"] if "nvcc" in package.get("name", "")]


def miss_cache(lock):
    """Makes the first download run again. --no-cache would also orphan the layers that other tests share."""
    lock["python"]["packages"].reverse()
