"""Gives the suites their options and fixtures."""

from collections.abc import Callable
from contextlib import ExitStack

import pytest
from testinfra.host import Host

from builder.engine.client import connect, local_image
from builder.errors import BadInput, BuilderError
from builder.suites.target import Target, open_target

TARGET = pytest.StashKey[Target]()
Note = Callable[[str], None]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("builder")
    group.addoption("--image", metavar="REF", help="run the image suites on this local image")
    group.addoption("--require-gpu", action="store_true", help="fail, not skip, where there is no GPU")
    group.addoption("--no-execution", action="store_true", help="run no work on a GPU, even if there is one")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "check(id, proof, when): a check of the images for which `when(target)` holds")
    if reference := config.getoption("image"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        try:
            api = stack.enter_context(connect())
            if not (image := local_image(api, reference)):
                raise BadInput(f"there is no image {reference!r} on this engine", "Build or pull it first.")
            config.stash[TARGET] = stack.enter_context(open_target(api, image))
        except BuilderError as error:
            raise pytest.UsageError(str(error)) from None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    target = metafunc.config.stash.get(TARGET, None)
    if target and metafunc.definition.get_closest_marker("check") and "library" in metafunc.fixturenames:
        metafunc.parametrize("library", target.libraries, ids=lambda library: library.name)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """A check of something that this framework never uses is left out. A skip means that proof is missing."""

    def applies(item: pytest.Item) -> bool:
        return all(mark.kwargs["when"](target) for mark in item.iter_markers("check") if "when" in mark.kwargs)

    if target := config.stash.get(TARGET, None):
        items[:] = filter(applies, items)


@pytest.fixture
def target(request: pytest.FixtureRequest) -> Target:
    return request.config.stash[TARGET]


@pytest.fixture
def host(target: Target) -> Host:
    """In place of testinfra's own, which would quietly test the local machine."""
    return target.prober.host


@pytest.fixture
def note(request: pytest.FixtureRequest) -> Note:
    """Records what a passing check found."""
    return lambda detail: request.node.user_properties.append(("detail", detail))
