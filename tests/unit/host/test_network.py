import base64
import gzip
import os

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from builder.host.certificates import public_roots
from builder.host.clients import conda_forge_address
from builder.host.network import NetworkSettings
from builder.support.errors import BadInput
from builder.support.secrets import without_secrets


@pytest.fixture(autouse=True)
def bare_host(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "CONDA", "MAMBA", "BUILDER_", "XDG_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))


def test_pip_variable_wins_over_its_file(monkeypatch, tmp_path):
    (tmp_path / ".pip").mkdir()
    text = "[global]\r\nindex_url = https://file.invalid/simple\r\nextra-index-url =\r\n  https://a.invalid\r\n  https://b.invalid"
    (tmp_path / ".pip/pip.conf").write_bytes(text.encode("utf-8-sig"))
    assert NetworkSettings.of_host().urls == ["https://file.invalid/simple", "https://a.invalid", "https://b.invalid"]
    monkeypatch.setenv("PIP_INDEX_URL", "https://variable.invalid/simple/")
    assert NetworkSettings.of_host().addresses["PIP_INDEX_URL"] == "https://variable.invalid/simple"


@pytest.mark.parametrize(
    "settings",
    [
        {"channel_alias": "https://m.invalid/"},
        {"custom_channels": {"conda-forge": "https://m.invalid"}, "channel_alias": "https://other.invalid"},
        {"channels": ["defaults", "https://m.invalid/conda-forge"]},
        {"mirrored_channels": {"conda-forge": ["https://m.invalid/conda-forge"]}},
    ],
)
def test_each_way_to_mirror_conda_forge(settings):
    assert conda_forge_address(settings) == "https://m.invalid/conda-forge"


def test_netrc_supplies_a_login(monkeypatch, tmp_path):
    (tmp_path / ".netrc").write_text("machine m.invalid login me password a@b\n")
    monkeypatch.setenv("BUILDER_APT_MIRROR", "https://m.invalid/debian")
    assert NetworkSettings.of_host().urls == ["https://me:a%40b@m.invalid/debian"]


@pytest.mark.parametrize("value", ["/srv/debian", "https://a.invalid\nPIP_X=1", "https://me:secret@a.invalid:port"])
def test_wrong_mirror_is_refused_without_being_quoted(monkeypatch, value):
    monkeypatch.setenv("BUILDER_APT_MIRROR", value)
    with pytest.raises(BadInput, match="BUILDER_APT_MIRROR") as error:
        NetworkSettings.of_host()
    assert value not in str(error.value)


def test_only_arguments_that_docker_keeps_out_of_history_are_used(monkeypatch, tmp_path):
    private = trustme.CA().cert_pem.bytes().decode()
    (tmp_path / "ca.pem").write_text(public_roots() + private, newline="\r\n")
    monkeypatch.setenv("BUILDER_CA_BUNDLE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("HTTPS_PROXY", "proxy.invalid:3128")
    arguments = NetworkSettings.of_host().build_arguments()
    assert set(arguments) == {"https_proxy", "HTTPS_PROXY", "FTP_PROXY"}
    assert arguments["https_proxy"] == "http://proxy.invalid:3128"
    assert gzip.decompress(base64.b64decode(arguments["FTP_PROXY"].removeprefix("BUILDER_CA="))).decode() == private


@given(st.text("qxzQXZ059@:!$", min_size=8, max_size=30).filter(lambda text: not {text[0], text[-1]} & set("@:")))
def test_password_is_hidden_wherever_it_occurs(password):
    url = f"https://me:{password}@m.invalid/simple"
    NetworkSettings(addresses={"PIP_INDEX_URL": url})
    assert password not in without_secrets(f"cannot fetch {url} with {password}")
