"""Each kind of pin of a catalog image, on servers that have some of them."""

import gzip
import hashlib

import pytest

from builder.catalog.images import find_one
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.verify.pins import verify
from tests.command import TF28
from tests.index import index_of, wheel
from tests.servers import PASSWORD, Handler, serve

PACKAGES = b"Package: libcudnn8\nVersion: 8.1.0.77-1+cuda11.2\n"
TOOL = wheel("tool", "1", {})


class Mirrors(Handler):
    """A registry with only Debian, a conda channel with only Python, and an apt repository with only cuDNN."""

    def do_HEAD(self):
        self.reply(200 if "/debian/" in self.path else 404)

    def do_GET(self):
        if self.path.endswith("/Packages.gz"):
            self.reply(200, gzip.compress(PACKAGES))
        else:
            self.reply(200 if "/linux-64/python-3" in self.path else 404)


class Refusing(Mirrors):
    def do_GET(self):
        self.reply(403)


def outcomes_on(server):
    there = Wheel(name="tool", version="1", sha256=hashlib.sha256(TOOL[1]).hexdigest())
    changed = Wheel(name="tool", version="2", sha256="0" * 64)
    lock = find_one(TF28).current_lock().model_copy(update={"wheels": (there, changed)})
    with index_of(TOOL) as index:
        addresses = {
            "PIP_INDEX_URL": f"{index.url}/simple",
            "BUILDER_CONDA_FORGE": server.url_with_login,
            "BUILDER_NVIDIA_MIRROR": server.url_with_login,
        }
        (outcomes,) = verify([lock], ["nvidia"], NetworkSettings(addresses=addresses, registry_mirror=server.address))
    return outcomes


@pytest.fixture(autouse=True)
def no_retries(monkeypatch):
    monkeypatch.setattr("builder.host.http.RETRY", 0)


def test_pins_are_found_or_missing():
    with serve(Mirrors) as server:
        outcomes = outcomes_on(server)
    kinds = ["apt", "base", "conda", "wheel"]
    assert [each.kind for each in outcomes if each.status == "found"] == kinds
    assert {each.kind for each in outcomes if each.status == "missing"} == set(kinds)
    assert not [each for each in outcomes if each.status == "unknown"]


def test_refusal_leaves_pins_unknown_and_names_the_server_without_its_login():
    with serve(Refusing) as server:
        refused = [each for each in outcomes_on(server) if each.kind in ("apt", "conda")]
    assert {each.status for each in refused} == {"unknown"}
    (detail,) = {each.detail for each in refused}
    assert server.address in detail
    assert PASSWORD not in detail
