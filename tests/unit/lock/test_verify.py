"""What the stand-in has no example of."""

import pytest
import requests

from builder.catalog.stack import AptPackage
from builder.host.registry import has_tag
from builder.lock.verify.apt import Repositories, Step, parse_index
from tests.servers import Handler, serve

INDEX = """Package: libcublas-12-3
Version: 12.3.4.1-1
Provides: libcublas.so.12 (= 12.3.4.1)
Depends: cuda-toolkit-config-common

Package: libnvinfer8
Version: 8.6.1.6-1
Depends: {}
"""


@pytest.mark.parametrize(
    ("depends", "problem"),
    [
        ("libc6 (>= 2.17)", None),
        ("libcublas-12-0 | libcublas.so.12", None),
        ("libcublas-12-0", "depends on libcublas-12-0, but there is none"),
        ("libcublas-12-3 (>> 12.3.10)", "apt would take 12.3.4.1-1"),
        ("libc6,\n libcublas-12-3", "libcublas-12-3 depends on cuda-toolkit-config-common"),
    ],
)
def test_dependencies_are_followed_as_apt_follows_them(depends, problem):
    wanted = AptPackage(name="libnvinfer8", version="8.6.1.6-1", evidence="")
    found = Repositories(parse_index(INDEX.format(depends))).problem(wanted, Step((), (wanted,)))
    assert problem in found if problem else found is None


class Hub(Handler):
    """Wants a token even for public images, as Docker Hub does."""

    def do_GET(self):
        self.reply(200, b'{"token": "granted"}' if "scope=repository" in self.path else b"{}")

    def do_HEAD(self):
        if self.headers.get("Authorization") != "Bearer granted":
            self.reply(401, WWW_Authenticate=f'Bearer realm="{self.server.url}/token",scope="repository:x:pull"')
        else:
            statuses = {"/v2/hub/library/ubuntu/manifests/18.04": 200, "/v2/hub/nvidia/cuda/manifests/busy": 429}
            self.reply(statuses.get(self.path, 404))


def test_registry_is_asked_with_a_token_and_a_refusal_is_no_verdict():
    with serve(Hub) as hub, requests.Session() as session:
        assert has_tag(session, "ubuntu:18.04", f"{hub.address}/hub")
        assert not has_tag(session, "nvidia/cuda:10.1-base", f"{hub.address}/hub")
        with pytest.raises(requests.HTTPError):
            has_tag(session, "nvidia/cuda:busy", f"{hub.address}/hub")
