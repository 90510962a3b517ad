import hashlib
import io
import json
import signal
import sys
import tarfile

import pytest

from builder.host.network import NetworkSettings
from builder.lock.conda import NoSolution, install, solve_for_linux
from builder.support.errors import Unavailable
from tests.command import ROOT, start, wait_until
from tests.servers import Stalling, serve

PACKAGE = {"name": "tool", "version": "1.0", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
FILE = "noarch/tool-1.0-0.tar.bz2"
SOLVE = """
import sys
from builder.lock.conda import solve_for_linux
from builder.host.network import NetworkSettings
try:
    solve_for_linux(["tool"], "2.17", NetworkSettings(addresses={"BUILDER_CONDA_FORGE": sys.argv[1]}))
except KeyboardInterrupt:
    print("rattler" in sys.modules)
"""


def channel(folder, hashed=True):
    """A folder with one package."""
    (path := folder / FILE).parent.mkdir()
    with tarfile.open(path, "w:bz2") as archive:
        for name, text in {"info/index.json": json.dumps(PACKAGE), "info/files": "tool", "tool": "content"}.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    record = PACKAGE | ({"sha256": hashlib.sha256(path.read_bytes()).hexdigest()} if hashed else {})
    path.with_name("repodata.json").write_text(json.dumps({"packages": {path.name: record}}))
    return NetworkSettings(addresses={"BUILDER_CONDA_FORGE": folder.as_uri()})


def start_each_python_with(code, folder, monkeypatch):
    (folder / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(folder))


def test_work_is_done_though_a_shutdown_would_crash(tmp_path, monkeypatch):
    start_each_python_with("import atexit, os; atexit.register(os.abort)", tmp_path, monkeypatch)
    network = channel(tmp_path)
    solved = solve_for_linux(["tool"], "2.17", network)["tool"]
    assert (solved.version, solved.package.file) == ("1.0", FILE)
    assert solved.package.sha256 == hashlib.sha256((tmp_path / FILE).read_bytes()).hexdigest()
    install(["tool"], tmp_path / "prefix", network, cache=tmp_path / "cache")
    assert (tmp_path / "prefix/tool").read_text() == "content"
    with pytest.raises(NoSolution):
        solve_for_linux(["tool 2.*"], "2.17", network)


@pytest.mark.parametrize(("ending", "output"), [(signal.SIGINT, "False\n"), (signal.SIGKILL, "")])
def test_stalled_job_ends_quietly_with_builder(ending, output):
    with serve(Stalling) as server:
        process = start(f"{server.url}/channel", program=(sys.executable, "-c", SOLVE))
        wait_until(lambda: server.seen, process)
        process.send_signal(ending)
        assert process.communicate(timeout=30) == (output, "")
        wait_until(lambda: "hung up" in server.seen, seconds=15)


def test_every_program_that_awaits_rattler_skips_the_shutdown():
    files = [*ROOT.glob("builder/**/*.py"), *ROOT.glob("dockerfiles.j2/**/*.py"), ROOT / ".ci/fetch-program"]
    texts = {file: file.read_text(encoding="utf-8") for file in files}
    endings = {file: text.split()[-1] for file, text in texts.items() if "rattler" in text and "asyncio" in text}
    assert set(endings.values()) == {"os._exit(0)"}, endings


def test_killed_job_is_an_error(tmp_path, monkeypatch):
    start_each_python_with("import os; os.kill(os.getpid(), 9)", tmp_path, monkeypatch)
    with pytest.raises(Unavailable) as raised:
        solve_for_linux(["tool"], "2.17", channel(tmp_path))
    assert str(-signal.SIGKILL) in raised.value.details[0]


def test_failed_download_is_not_taken_for_a_missing_version(tmp_path):
    network = channel(tmp_path)
    (tmp_path / FILE).unlink()
    with pytest.raises(Unavailable) as raised:
        install(["tool"], tmp_path / "prefix", network, cache=tmp_path / "cache")
    assert raised.value.code == "unavailable"


def test_package_without_a_hash_is_refused(tmp_path):
    with pytest.raises(Unavailable) as raised:
        solve_for_linux(["tool"], "2.17", channel(tmp_path, hashed=False))
    assert FILE in raised.value.summary
