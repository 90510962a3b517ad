"""The pytest plugin: it runs the suites on an image or an environment, and gives other tests the same `host`."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
from testinfra.host import Host

from builder.catalog.report import FEATURES
from builder.engine.connection import connect
from builder.gpus.selection import parse_selection
from builder.suites.execution import Execution
from builder.suites.inspection import CheckOptions, Inspection, inspect
from builder.suites.package import PackageUnderTest
from builder.suites.targets import CheckTarget, InImage, OnThisMachine
from builder.support.errors import BadInput, BuilderError

INSPECTION = pytest.StashKey[Inspection]()
SUITES = ("packages", "loader", "libraries", "compilers", "framework", "variants", "execution")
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
    config.addinivalue_line("markers", "check(id, proof, when): a check of the frameworks for which `when` holds")
    # Registered last, so that its `host` wins over testinfra's.
    config.pluginmanager.register(_Fixtures())
    if config.getoption("image") or config.getoption("python"):
        config.args += suite_paths()


def pytest_sessionstart(session: pytest.Session) -> None:
    config, option = session.config, session.config.getoption
    if option("image") or option("python"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        try:
            gpus = None if option("no_execution") else parse_selection(option("gpus"))
            wishes = CheckOptions(gpus, option("require_gpu"), tuple(option("require")))
            subject = _subject(option("image"), option("python"), stack)
            config.stash[INSPECTION] = stack.enter_context(inspect(subject, wishes))
        except BuilderError as error:
            raise pytest.UsageError(str(error)) from None


def pytest_collection(session: pytest.Session) -> None:
    if inspection := session.config.stash.get(INSPECTION, None):
        inspection.begin_work()


def suite_paths() -> list[str]:
    return [str(Path(__file__).with_name(f"test_{name}.py")) for name in SUITES]


def _subject(reference: str | None, python: str, stack: ExitStack) -> CheckTarget:
    if not reference:
        return OnThisMachine(python)
    engine = stack.enter_context(connect())
    if not (image := engine.image(reference)):
        raise BadInput(f"there is no image {reference!r} on this engine", "Build or pull it first.")
    return InImage(engine, image, python)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A check of something that a framework never uses is left out. A skip means that proof is missing."""
    inspection, mark = metafunc.config.stash.get(INSPECTION, None), metafunc.definition.get_closest_marker("check")
    if not inspection or not mark:
        return

    def ending(key: str) -> str:
        return "" if key == inspection.installed[0].key else f"@{key}"

    def on_gpu(target: PackageUnderTest) -> list[str]:
        return inspection.execution.work(target) if isinstance(inspection.execution, Execution) else []

    parts: dict[str, Callable[[PackageUnderTest], Iterable[Any]]] = {
        "library": lambda target: target.libraries,
        "cpu_work": lambda target: target.work,
        "gpu_work": on_gpu,
    }
    targets = [each for each in inspection.targets if mark.kwargs.get("when", bool)(each)]
    if "installed" in metafunc.fixturenames:
        metafunc.parametrize("installed", [pytest.param(each, id=ending(each.key)) for each in inspection.installed])
    elif part := next((name for name in parts if name in metafunc.fixturenames), None):
        cases = [(target, each) for target in targets for each in parts[part](target)]
        metafunc.parametrize(["target", part], cases, ids=[f"{it}{ending(of.installed.key)}" for of, it in cases])
    elif "order" in metafunc.fixturenames:
        orders = inspection.import_orders
        metafunc.parametrize("order", orders, ids=[",".join(each.installed.key for each in order) for order in orders])
    elif "target" in metafunc.fixturenames:
        metafunc.parametrize("target", targets, ids=[ending(target.installed.key) for target in targets])


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # pytest keeps a check with no cases, and marks it as skipped.
    items[:] = [item for item in items if not (item.get_closest_marker("check") and item.get_closest_marker("skip"))]


class _Fixtures:
    @pytest.fixture
    def inspection(self, pytestconfig: pytest.Config) -> Inspection:
        if INSPECTION not in pytestconfig.stash:
            pytest.fail("nothing to test: give pytest --image REF or --python PATH", pytrace=False)
        return pytestconfig.stash[INSPECTION]

    @pytest.fixture
    def host(self, inspection: Inspection) -> Host:
        """In place of testinfra's own, which would quietly test the local machine."""
        return inspection.prober.host

    @pytest.fixture
    def note(self, request: pytest.FixtureRequest) -> Note:
        """Records what a passing check found."""
        return lambda detail: request.node.user_properties.append(("detail", detail))
