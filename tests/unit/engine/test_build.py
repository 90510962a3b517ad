"""The choice of a builder, and the id of what it builds."""

import json
import os
import sys
from dataclasses import replace

import pytest

from builder.engine.build import CLASSIC_BUILDER_MAY_FAIL, would_record_a_login
from builder.engine.steps import BuildRequest
from builder.host.cache_address import CacheAddress
from builder.host.state import was_made
from builder.support.errors import BadInput
from tests.played_engine import CONTAINERD

REQUEST = BuildRequest({"Dockerfile": "FROM debian:12-slim\n"}, {})
CONFIG = "sha256:" + "c" * 64
MANIFEST = "sha256:" + "d" * 64
BUILDX_WITH_TWO_DIGESTS = f"""
given = dict(word.split("=", 1) for word in sys.argv if "=" in word)
pathlib.Path(given["--iidfile"]).write_text("{CONFIG}")
pathlib.Path(given["--metadata-file"]).write_text(json.dumps({{"containerimage.digest": "{MANIFEST}"}}))
"""
DOCKER = """#!{python} -S
import json, pathlib, sys
if "version" in sys.argv:
    print("github.com/docker/buildx v0.34.0")
    sys.exit()
{build}
"""


@pytest.fixture
def install_buildx(tmp_path, monkeypatch):
    def install(build):
        (tmp_path / "docker").write_text(DOCKER.format(python=sys.executable, build=build))
        (tmp_path / "docker").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


@pytest.mark.parametrize(("info", "known"), [({}, CONFIG), (CONTAINERD, MANIFEST)], ids=["classic", "containerd"])
def test_built_image_is_known_by_the_digest_that_its_store_knows(play, progress, install_buildx, info, known):
    install_buildx(BUILDX_WITH_TWO_DIGESTS)
    engine, played = play(info=info, images={known: ["amd64"]})
    assert engine.build(REQUEST, None, progress) == known
    assert was_made(known)
    engine.tag(known, "builder:one")
    (tagged,) = played.queries_of(f"/images/{known}/tag".replace(":", "(:|%3A)"))
    assert (tagged["repo"], tagged["tag"]) == ("builder", "one")


def test_sdk_builds_where_buildx_does_not_start(play, progress, install_buildx):
    install_buildx("sys.exit('unknown flag: --iidfile')")
    engine, played = play()
    engine.build(REQUEST, None, progress)
    assert played.queries_of("/build$")


@pytest.mark.parametrize(("architecture", "is_warned"), [("arm64", True), ("amd64", False)])
def test_arm_host_is_told_that_the_classic_builder_may_fail(play, progress, shown, architecture, is_warned):
    engine, _ = play(version={"Arch": architecture}, info=CONTAINERD)
    engine.build(REQUEST, "sdk", progress)
    assert (CLASSIC_BUILDER_MAY_FAIL in shown.getvalue()) == is_warned


@pytest.mark.parametrize(
    ("setting", "api", "recorded"),
    [
        ("https://me:secret@mirror.example.com", "1.47", True),
        ("https://mirror.example.com/t/token/conda-forge", "1.42", True),
        ("https://me:secret@mirror.example.com", "1.41", False),
        ("https://mirror.example.com/me@team", "1.47", False),
    ],
)
def test_a_login_stays_out_of_buildkits_history(setting, api, recorded):
    assert would_record_a_login(BuildRequest({}, {"FTP_PROXY": f"PIP_INDEX_URL={setting}"}), api) == recorded


@pytest.mark.parametrize(
    ("info", "known", "exported"),
    [({}, CONFIG, "type=inline"), (CONTAINERD, MANIFEST, "type=registry,ref=a/b:c,mode=max")],
)
def test_cache_is_exported_as_the_store_allows(play, progress, install_buildx, tmp_path, info, known, exported):
    install_buildx(f"{BUILDX_WITH_TWO_DIGESTS}pathlib.Path('{tmp_path}/given').write_text(json.dumps(given))")
    engine, _ = play(info=info, images={known: ["amd64"]})
    request = replace(REQUEST, cache_from=[CacheAddress("a/b", "d")], cache_to=[CacheAddress("a/b", "c")])
    engine.build(request, None, progress)
    given = json.loads((tmp_path / "given").read_text())
    assert (given["--cache-from"], given["--cache-to"]) == ("type=registry,ref=a/b:d", exported)
    with pytest.raises(BadInput, match="need BuildKit"):
        engine.build(request, "sdk", progress)
