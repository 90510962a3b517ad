"""The pytest plugin: it runs the suites on an image or an environment, and gives other tests the same `host`."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pytest
from testinfra.host import Host

from builder.catalog.report import FEATURES
from builder.engine.connection import connect
from builder.gpus.selection import parse_selection
from builder.suites.cases import parametrize
from builder.suites.inspection import CheckOptions, Inspection, inspect
from builder.suites.targets import CheckTarget, InImage, OnThisMachine
from builder.support.errors import BadInput, BuilderError

INSPECTION = pytest.StashKey[Inspection]()
SUITES = (
    "entrypoint", "python", "variables", "packages", "loader", "libraries", "labelled", "compilers", "framework",
    "variants", "gpu_packages", "extensions", "ordinary_packages", "fit", "execution",
)  # fmt: skip
# What a passing check calls with what it found.
Note = Callable[[str], None]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("builder")
    group.addoption("--image", metavar="REF", help="run builder's suites on this local image")
    group.addoption("--python", metavar="PATH", help="or on this Python; with --image, the one in it")
    group.addoption("--gpus", default="all", help="as for docker run")
    group.addoption("--require", action="append", default=[], choices=FEATURES, help="fail where this is lacking")
    group.addoption("--require-gpu", action="store_true", help="fail, not skip, where there is no GPU")
    group.addoption("--no-execution", action="store_true", help="run no work on a GPU, even if there is one")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "check(id, proof, when): a check of the packages for which `when` holds")
    # Registered last, so that its `host` wins over testinfra's.
    config.pluginmanager.register(_Fixtures())
    if _names_a_target(config):
        config.args += suite_paths()


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    if not _names_a_target(config):
        return
    cleanup = ExitStack()
    config.add_cleanup(cleanup.close)
    try:
        options = _check_options(config)
        target = _check_target(config, cleanup)
        config.stash[INSPECTION] = cleanup.enter_context(inspect(target, options))
    except BuilderError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_collection(session: pytest.Session) -> None:
    if inspection := session.config.stash.get(INSPECTION, None):
        inspection.begin_work()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    inspection = metafunc.config.stash.get(INSPECTION, None)
    mark = metafunc.definition.get_closest_marker("check")
    if inspection and mark:
        parametrize(metafunc, inspection, when=mark.kwargs.get("when"))


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if not _is_check_without_cases(item)]


def suite_paths() -> list[str]:
    return [str(Path(__file__).with_name(f"test_{name}.py")) for name in SUITES]


def _is_check_without_cases(item: pytest.Item) -> bool:
    # pytest keeps such a test, and marks it as skipped.
    return bool(item.get_closest_marker("check") and item.get_closest_marker("skip"))


def _names_a_target(config: pytest.Config) -> bool:
    return bool(config.getoption("image") or config.getoption("python"))


def _check_options(config: pytest.Config) -> CheckOptions:
    gpus = None if config.getoption("no_execution") else parse_selection(config.getoption("gpus"))
    return CheckOptions(gpus, require_gpu=config.getoption("require_gpu"), required=tuple(config.getoption("require")))


def _check_target(config: pytest.Config, cleanup: ExitStack) -> CheckTarget:
    reference = config.getoption("image")
    python = config.getoption("python")
    if not reference:
        return OnThisMachine(python)
    engine = cleanup.enter_context(connect())
    image = engine.image(reference)
    if not image:
        raise BadInput(f"there is no image {reference!r} on this engine", "Build or pull it first.")
    return InImage(engine, image, python)


class _Fixtures:
    @pytest.fixture
    def inspection(self, pytestconfig: pytest.Config) -> Inspection:
        if INSPECTION not in pytestconfig.stash:
            pytest.fail("nothing to test: give pytest --image REF or --python PATH", pytrace=False)
        return pytestconfig.stash[INSPECTION]

    @pytest.fixture
    def host(self, request: pytest.FixtureRequest, inspection: Inspection) -> Host:
        """Return the target as a testinfra host. testinfra's own fixture would quietly test the local machine."""
        if request.node.get_closest_marker("check"):
            return inspection.prober.host
        return inspection.prober.lenient_host

    @pytest.fixture
    def note(self, request: pytest.FixtureRequest) -> Note:
        """Return the function that records what a passing check found."""
        return lambda detail: request.node.user_properties.append(("detail", detail))
