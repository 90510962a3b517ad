import json
import subprocess
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from builder.catalog.stack import CondaPackage
from builder.lock.conda import NoSolution, Solved
from tests.servers import serve
from tests.unit.project.files import write

ON_CONDA_FORGE = ("12.1", "12.4", "12.8", "13.0")


@pytest.fixture
def conda_forge(monkeypatch):
    def solve(specs, glibc, network):
        cuda = specs[0].split()[1].removesuffix(".*")
        if cuda not in ON_CONDA_FORGE:
            raise NoSolution("none")
        return {"cuda-nvcc-impl": Solved(cuda, CondaPackage(file=f"linux-64/nvcc-{cuda}.conda", sha256="0" * 64))}

    monkeypatch.setattr("builder.lock.devel.solve_for_linux", solve)


@pytest.fixture
def lock_here(cli, index, conda_forge, monkeypatch, tmp_path):
    """Locks a spec against the module's `index`. It returns the lock and what was said, or else the error."""
    for name, value in index.settings.items():
        monkeypatch.setenv(name, value)

    def run(spec, status=0):
        (tmp_path / "image.yaml").write_text(spec)
        printed = cli("lock", tmp_path, status=status)
        return printed.stderr if status else (json.loads((tmp_path / "image.lock.json").read_text()), printed.stderr)

    return run


@pytest.fixture
def repository(tmp_path_factory):
    """Serves files as a git repository, and returns its address and its commit."""
    with ExitStack() as servers:

        def start(files):
            folder = tmp_path_factory.mktemp("repository")
            write(folder, files)
            script = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm. && git tag v1"
            subprocess.run(f"{script} && git update-server-info", shell=True, cwd=folder, check=True)
            commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True).strip()
            server = servers.enter_context(serve(partial(SimpleHTTPRequestHandler, directory=folder)))
            return f"git+{server.url}/.git", commit

        yield start
