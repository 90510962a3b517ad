"""A build behind a proxy, with private mirrors and a private CA, all on loopback."""

import re

import pytest
import trustme
from pypi_simple import PYPI_SIMPLE_ENDPOINT
from rattler import Channel

from builder.engine.bootstrap import bootstrap
from builder.engine.route import needs_host_network
from builder.host.network import NetworkSettings
from tests.command import REPOSITORY, TF28, builder, copy_of, miss_cache, only_small_downloads
from tests.integration.engine import assert_no_trace, build, line_of, shell
from tests.servers import PASSWORD, Handler, Proxy, closed_address, mirror_of, serve

pytestmark = pytest.mark.docker


@pytest.fixture
def upstreams(client, debian):
    archive = re.search(r"https?://\S+?/debian/", shell(client, debian, "apt-get update --print-uris"))[0]
    return {"simple": PYPI_SIMPLE_ENDPOINT, "conda-forge": str(Channel("conda-forge").base_url), "debian": archive}


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["buildkit", "sdk"])
def test_settings_of_pip_and_conda_are_honoured_and_leave_no_trace(client, upstreams, tmp_path, backend):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    with serve(mirror_of(upstreams), authority) as mirror, serve(Proxy) as proxy:
        pip = f"[global]\nindex-url = {mirror.url_with_login}/simple\n"
        (tmp_path / "pip.conf").write_text(pip)
        (tmp_path / "condarc").write_text(
            f"channel_alias: {mirror.url_with_login}\nssl_verify: {tmp_path}/company.pem\n"
        )
        built = build(
            copy_of(TF28, tmp_path / "small", only_small_downloads),
            "portable",
            "--no-test",
            "--no-cache",
            BUILDER_BACKEND=backend,
            PIP_CONFIG_FILE=tmp_path / "pip.conf",
            CONDARC=tmp_path / "condarc",
            BUILDER_APT_MIRROR=f"{mirror.url_with_login}/debian",
            # apt takes a server for the proxy if both have one host name.
            https_proxy=proxy.url_with_login.replace("127.0.0.1", "localhost"),
            no_proxy="127.0.0.1",
        )
    asked = "\n".join(mirror.seen)
    assert all(
        path in asked for path in ["/simple/six/", "/conda-forge/linux-64/python-3.9", "/debian/pool/main/l/lbzip2"]
    )
    assert proxy.seen, "the index points at files on another server, which only the proxy should be asked for"
    assert "building on the host's" in built["stderr"]
    assert shell(client, built["id"], "python -c 'import six; print(six.__version__)'") == "1.16.0\n"
    assert_no_trace(
        client,
        built,
        PASSWORD,
        line_of(authority.cert_pem.bytes().decode()),
        mirror.address,
        f"localhost:{proxy.server_port}",
    )


def test_host_network_is_chosen_only_where_it_reaches_more(client, debian):
    def chosen(proxies=None, **addresses):
        return needs_host_network(client.api, debian, NetworkSettings(proxies or {}, addresses))

    down = f"http://{closed_address()}"
    with serve(Handler) as mirror:
        assert chosen(BUILDER_APT_MIRROR=mirror.url_with_login, PIP_INDEX_URL=down)
        assert chosen({"https_proxy": mirror.url}, BUILDER_APT_MIRROR=down)
    assert not chosen(BUILDER_APT_MIRROR=down, PIP_INDEX_URL=down)


def test_mirror_with_an_unknown_ca_is_not_trusted(upstreams, tmp_path):
    with serve(mirror_of(upstreams), trustme.CA()) as mirror:
        arguments = ["build", copy_of(TF28, tmp_path / "mine", miss_cache), "--flavor", "portable", "--no-pull"]
        error = builder(*arguments, BUILDER_APT_MIRROR=f"{mirror.url_with_login}/debian", status=3).stderr
    assert "BUILDER_CA_BUNDLE" in error
    assert not mirror.seen


@pytest.mark.slow
def test_base_is_bootstrapped_from_a_mirror_and_does_not_keep_it(client, upstreams, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    tag = f"{REPOSITORY}:bootstrapped"
    with serve(mirror_of(upstreams), authority) as mirror:
        monkeypatch.setenv("BUILDER_APT_MIRROR", f"{mirror.url_with_login}/debian")
        monkeypatch.setenv("CURL_CA_BUNDLE", str(tmp_path / "company.pem"))
        bootstrap(client.api, tag, NetworkSettings.of_host(), lambda line: None)
    assert any("/libc6_" in path for path in mirror.seen)
    assert not shell(client, tag, f"grep -rlF -e {PASSWORD} -e {mirror.address} /etc /var; find /var -name '127.*'")
    assert upstreams["debian"] in shell(client, tag, "apt-get update --print-uris")
