import pytest
import requests

from builder.host.registry import has_tag
from tests.servers import Handler, serve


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
