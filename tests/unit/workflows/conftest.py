import shutil
from contextlib import nullcontext

import pytest

from builder.support.locations import INSTALL_SCRIPTS
from tests.command import TF28, copy_of
from tests.unit.workflows.fake_engine import FakeEngine


@pytest.fixture
def engine(monkeypatch):
    fake = FakeEngine()
    monkeypatch.setattr("builder.engine.connection.open_api", nullcontext)
    monkeypatch.setattr("builder.engine.connection.Engine", lambda api: fake)
    for module in ("builder.workflows.check", "builder.suites.runner"):
        monkeypatch.setattr(f"{module}.run_suites", fake.run_suites)
    return fake


@pytest.fixture
def spec(tmp_path):
    """The folder of a locked image of the user's, named `mine`, with no stored report."""
    folder = copy_of(TF28, tmp_path / "mine")
    (folder / "image.portable.report.json").unlink()
    return folder


@pytest.fixture
def upgrade(monkeypatch, tmp_path):
    """Changes an install script, as a new builder may."""

    def change():
        scripts = shutil.copytree(INSTALL_SCRIPTS, tmp_path / "upgraded/install")
        with (scripts / "with-apt").open("a") as script:
            script.write("# changed\n")
        monkeypatch.setattr("builder.render.context.INSTALL_SCRIPTS", scripts)

    return change
