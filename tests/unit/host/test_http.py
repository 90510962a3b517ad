import pytest
import trustme

from builder.host.http import open_session
from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from tests.servers import Handler, serve


class Private(Handler):
    def do_GET(self):
        if self.admits():
            self.reply(200)


@pytest.fixture(autouse=True)
def no_retries(monkeypatch):
    monkeypatch.setattr("builder.host.http.RETRY", 0)


def fetch(url, network):
    with open_session(network, "the index") as session:
        answer = session.get(url)
        answer.raise_for_status()
        return answer.status_code


def test_login_of_an_index_goes_to_that_server_alone():
    with serve(Private) as own, serve(Private) as other:
        network = NetworkSettings(addresses={"PIP_INDEX_URL": f"{own.url_with_login}/simple"})
        assert fetch(f"{own.url}/files/tool.whl", network) == 200
        with pytest.raises(Unavailable) as raised:
            fetch(f"{other.url}/files/tool.whl", network)
    assert raised.value.code == "download-refused"


def test_private_authority_is_trusted_only_when_the_settings_have_it():
    authority = trustme.CA()
    with serve(Private, authority) as server:
        trusting = NetworkSettings(private_roots=authority.cert_pem.bytes().decode())
        assert fetch(server.url_with_login, trusting) == 200
        with pytest.raises(Unavailable) as raised:
            fetch(server.url_with_login, NetworkSettings())
    assert raised.value.code == "certificate-untrusted"
