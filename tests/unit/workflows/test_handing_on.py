"""What a build hands to other tools: the files beside a spec, a shared cache and a .sif."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.engine.capabilities import Capabilities
from builder.host.cache_address import CacheAddress
from builder.support.errors import BadInput
from tests.command import TF28

BUILD = ["build", TF28, "--flavor", "portable"]
TAGS = ["cache-tf-2.8-cuda11.2-portable", "cache-cuda11.2-cudnn8.1-portable"]


@pytest.fixture
def locked(cli):
    Path("image.yaml").write_text(f"extends: {TF28}\nuser: me\n")
    return lambda **options: cli("lock", ".", **options)


def test_edited_script_is_stale(cli, locked):
    locked()
    cli("render", "--check", ".")
    Path(".builder/extend/add-user").write_text("")
    assert "add-user" in cli("render", "--check", ".", status=1).stderr


def test_users_own_folder_of_that_name_is_left_alone(locked):
    Path(".builder").mkdir()
    assert "in the way" in locked(status=2).stderr
    assert not list(Path(".builder").iterdir())


@pytest.mark.parametrize(("ignored", "is_noted"), [("*\n!src", True), (".*", True), ("*\n!.builder", False)])
def test_dockerignore_that_hides_the_scripts_is_noted(locked, ignored, is_noted):
    Path(".dockerignore").write_text(ignored)
    assert (".dockerignore hides" in locked().stderr) == is_noted


@pytest.mark.parametrize(
    ("text", "for_buildx"),
    [
        ("localhost:5000/a", "type=registry,ref=localhost:5000/a:own"),
        ("ghcr.io/a/b:Main", "type=registry,ref=ghcr.io/a/b:Main"),
        ("ref=a/b,mode=min,type=registry", "type=registry,ref=a/b:own,mode=min"),
    ],
)
def test_cache_is_named_alone_or_as_for_buildx(text, for_buildx):
    assert [each.for_buildx() for each in CacheAddress.parse(text).with_tags(["own"])] == [for_buildx]


@pytest.mark.parametrize("text", ["", "A/b", "type=gha", "type=s3,secret_access_key=hunter22", "a/b,c", "ref=a/b"])
def test_other_cache_is_refused_and_not_quoted(cli, text):
    assert "hunter22" not in cli(*BUILD, "--cache-to", text, status=2).stderr


@given(st.lists(st.sampled_from(["type=registry", "ref=", "a", "/", ":", "5", ",", "=", " ", "\n", '"'])).map("".join))
def test_cache_that_is_accepted_reads_back(text):
    try:
        [address] = CacheAddress.parse(text).with_tags(["own"])
    except BadInput:
        return
    assert CacheAddress.parse(address.for_buildx()) == address


def test_classic_store_pushes_a_passing_image_as_the_cache_though_it_was_built_before(cli, engine):
    cli(*BUILD)
    cli(*BUILD, "--cache-to", "a.invalid/b")
    assert (engine.builds, list(engine.registry)) == (2, [f"a.invalid/b:{tag}" for tag in TAGS])
    assert not [tag for tag in engine.images if tag.startswith("a.invalid")]


def test_containerd_store_leaves_the_cache_to_buildkit(cli, engine):
    engine.capabilities = Capabilities("Docker", "29.0", "amd64", "containerd")
    cli(*BUILD, "--cache-to", "a.invalid/b")
    assert not engine.registry


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["tf-2.9-cuda11.2", "--sif", "a.sif"], 2, "one image"),
        (["--sif", "a.img"], 2, "does not end in .sif"),
        (["--sif", "mine.sif"], 2, "in the way"),
        (["--sif", "a.sif"], 3, "needs `apptainer`"),
    ],
)
def test_sif_that_cannot_be_written_is_refused_before_the_build(cli, engine, monkeypatch, arguments, status, words):
    monkeypatch.setenv("PATH", "")
    Path("mine.sif").write_text("notes")
    assert words in cli(*BUILD, *arguments, status=status).stderr
    assert (engine.builds, Path("mine.sif").read_text()) == (0, "notes")


def test_missing_or_other_file_is_no_sif(cli):
    assert "there is no file" in cli("test", "a.sif", status=2).stderr
    Path("a.SIF").write_text("")
    assert "not an image of Apptainer's" in cli("test", "a.SIF", status=2).stderr
