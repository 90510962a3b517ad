import os
import shutil
import subprocess

import platformdirs
import pytest
from hypothesis import settings

from builder.engine.buildkit import find_buildx
from tests.command import ROOT, fetched

pytest_plugins = ["builder.suites.plugin"]

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def empty_cache(tmp_path_factory):
    """So that wheels are really read. uv keeps its own cache, which only makes locking quick."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UV_CACHE_DIR", os.environ.get("UV_CACHE_DIR") or str(platformdirs.user_cache_path("uv")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        patch.delenv("BUILDER_REGISTRY", raising=False)
        # Else each of the hundreds of commands that the tests start would compile builder anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="session")
def buildx(tmp_path_factory):
    """Puts it on PATH if the host lacks it. From then on, BuildKit builds unless a test names the SDK."""
    with pytest.MonkeyPatch.context() as patch:
        if not find_buildx():
            patch.setenv("PATH", fetched("docker-buildx 0.34.*", tmp_path_factory), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module")
def apptainer(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if not shutil.which("apptainer"):
            patch.setenv("PATH", fetched("apptainer 1.4.*", tmp_path_factory), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def driver_libraries(tmp_path_factory):
    """The fakes of NVML and of CUDA's driver, each in a folder of its own."""
    libraries = []
    for source, name in {"nvml.c": "libnvidia-ml.so.1", "cuda.c": "libcuda.so.1"}.items():
        libraries.append(tmp_path_factory.mktemp("driver") / name)
        subprocess.run(["cc", "-shared", "-fPIC", "-o", libraries[-1], ROOT / "tests/fake_nvidia" / source], check=True)
    return libraries


@pytest.fixture(scope="session")
def nvml(driver_libraries):
    """Gives the variables under which the real nvidia-ml-py finds these GPUs."""
    return lambda gpus: {"LD_LIBRARY_PATH": driver_libraries[0].parent, "FAKE_GPUS": gpus}


@pytest.fixture(scope="session")
def driver(driver_libraries):
    """The same, where CUDA starts too."""
    folders = ":".join(str(library.parent) for library in driver_libraries)
    return lambda gpus: {"LD_LIBRARY_PATH": folders, "FAKE_GPUS": gpus}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    # They share one engine and count what is on it, so with -n they all go to one worker.
    for item in items:
        if item.get_closest_marker("docker"):
            item.add_marker(pytest.mark.xdist_group("engine"))
    # --image runs the image suites and nothing else.
    wanted = bool(config.getoption("image") or config.getoption("python"))
    others = [item for item in items if bool(item.get_closest_marker("check")) != wanted]
    config.hook.pytest_deselected(items=others)
    items[:] = [item for item in items if item not in others]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("check"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[2]}"
    return report
