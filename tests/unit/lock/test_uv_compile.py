import signal
import sys
from datetime import date

import pytest

from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.uv_compile import ResolveRequest, compile_with_uv
from builder.lock.wheel_platform import Platform
from builder.support.errors import Unavailable
from tests.command import start, wait_until
from tests.index import index_of, wheel
from tests.servers import Stalling, serve

RESOLVE = """
import sys
from datetime import date
from builder.host.network import NetworkSettings
from builder.lock.uv_compile import ResolveRequest, compile_with_uv
from builder.lock.wheel_platform import Platform
request = ResolveRequest(["tool"], Platform("3.12", "2.31"), date.today())
compile_with_uv(request, sys.executable, NetworkSettings(addresses={"PIP_INDEX_URL": sys.argv[1]}))
"""


def compile_tool(server, **options):
    request = ResolveRequest(["tool"], Platform("3.12", "2.31"), date(2026, 2, 1), **options)
    network = NetworkSettings(addresses={"PIP_INDEX_URL": f"{server.url}/simple"})
    return compile_with_uv(request, sys.executable, network)


def test_uv_ends_when_builder_is_killed(tmp_path):
    with serve(Stalling) as server:
        process = start(f"{server.url}/simple", program=(sys.executable, "-c", RESOLVE), TMPDIR=tmp_path)
        wait_until(lambda: server.seen, process)
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=30)
        # Sooner than uv's own time limit for an answer.
        wait_until(lambda: "hung up" in server.seen, seconds=5)


def test_preferred_version_is_kept():
    with index_of(wheel("tool", "1", {}), wheel("tool", "2", {})) as index:
        (newest,) = compile_tool(index).wheels
        (kept,) = compile_tool(index, preferences=[Wheel(name="tool", version="1", sha256="0" * 64)]).wheels
    assert (newest.version, kept.version) == ("2", "1")


def test_failed_download_is_not_taken_for_a_conflict():
    with index_of(wheel("tool", "1", {})) as index:
        index.fails_after_bytes = 0
        with pytest.raises(Unavailable) as raised:
            compile_tool(index)
    assert raised.value.code == "download-failed"
