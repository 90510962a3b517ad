"""Wheels on servers that take ranges, that take none, and that fail."""

import random
import re

import pytest

from builder.host.http import open_session
from builder.host.network import NetworkSettings
from builder.lock.remote_wheel import open_wheel
from builder.lock.wheel_file import read_wheel
from builder.needs.frameworks import FRAMEWORKS
from builder.support.errors import BadInput, Unavailable
from tests.index import index_of, tensorflow
from tests.servers import Handler, serve

NAME, LARGE = tensorflow("2.90.0", ballast=random.Random(0).randbytes(1 << 20))
_, SMALL = tensorflow("2.90.0")


def cuda_of(url):
    with open_session(NetworkSettings(), "the index") as session:
        return read_wheel(FRAMEWORKS["tensorflow"], NAME, lambda: open_wheel(url, session)).needs.cuda


class Storage(Handler):
    """Behind a redirect, and refuses HEAD as a signed address does."""

    def do_HEAD(self):
        self.reply(403)

    def do_GET(self):
        if self.path != "/signed":
            return self.reply(302, Location="/signed")
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        part = LARGE[first : last + 1]
        headers = {"Content_Range": f"bytes {first}-{last}/{len(LARGE)}", "Content_Length": len(part)}
        return self.reply(206, self.what_arrives(part), **headers)

    def what_arrives(self, part):
        return part


class CutOff(Storage):
    def what_arrives(self, part):
        return part[:1000]


def test_ranges_spare_the_download():
    with index_of((NAME, LARGE)) as index:
        assert cuda_of(f"{index.url}/files/{NAME}") == "12.5"
    assert index.sent < len(LARGE) / 10


def test_server_with_no_ranges_sends_the_wheel_once():
    with index_of((NAME, LARGE), ranges=False) as index:
        assert cuda_of(f"{index.url}/files/{NAME}") == "12.5"
    assert index.sent == len(LARGE)


def test_ranges_are_read_behind_a_redirect_and_without_head():
    with serve(Storage) as server:
        assert cuda_of(f"{server.url}/{NAME}") == "12.5"


def test_connection_that_breaks_is_not_a_damaged_wheel():
    with serve(CutOff) as server, pytest.raises(Unavailable) as raised:
        cuda_of(f"{server.url}/{NAME}")
    assert raised.value.code == "download-failed"


@pytest.mark.parametrize("data", [SMALL, LARGE], ids=["small", "large"])
def test_server_that_fails_after_its_first_answer_is_not_a_damaged_wheel(data):
    with index_of((NAME, data)) as index:
        index.fails_after_bytes = 1
        with pytest.raises(Unavailable):
            cuda_of(f"{index.url}/files/{NAME}")


@pytest.mark.parametrize("data", [b"PK", SMALL[:-30], LARGE[:-30]], ids=["tiny", "small", "large"])
def test_truncated_wheel_is_damaged(data):
    with index_of((NAME, data)) as index, pytest.raises(BadInput) as raised:
        cuda_of(f"{index.url}/files/{NAME}")
    assert NAME in raised.value.summary
