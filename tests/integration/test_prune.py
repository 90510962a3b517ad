"""builder's images beside a user's that look just like them."""

import io
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from builder.engine.buildkit import find_buildx
from tests.command import REPOSITORY, TF28, builder, copy_of, only_small_downloads, start
from tests.integration.engine import build, containers_of, shell

pytestmark = pytest.mark.docker
KILLED_IN_ITS_CHECKS = """
import os, sys
from builder.engine.api import negotiated_api
from builder.engine.container import start
with start(negotiated_api(), sys.argv[1]):
    os.kill(os.getpid(), 9)
"""


@pytest.fixture
def things(client, debian, tmp_path):
    def derived(word, tag=None):
        text = f"FROM {ours['tag']}\nLABEL mine={word}"
        return client.images.build(fileobj=io.BytesIO(text.encode()), tag=tag, rm=True)[0]

    ours = build(copy_of(TF28, tmp_path / "small", only_small_downloads), "portable", "--no-test")
    theirs = [derived("tagged", f"{REPOSITORY}:my-own"), derived("untagged")]
    client.images.get(ours["id"]).tag(f"{REPOSITORY}:my-copy")
    step = f"FROM {ours['tag']}\nRUN echo {tmp_path.name} >/mine"
    subprocess.run([*find_buildx(), "build", "-q", "--output=type=cacheonly", "-"], input=step.encode(), check=True)
    container = client.containers.create(theirs[0].id, name="builder-0123456789ab")

    # Of a small image: the engine measures every container for each listing of its cache.
    process = start(debian, program=[sys.executable, "-c", KILLED_IN_ITS_CHECKS])
    process.communicate()
    (abandoned,) = containers_of(client, process)
    yield SimpleNamespace(ours=ours, theirs=theirs, container=container, abandoned=abandoned)
    for each in [container, *containers_of(client, process)]:
        each.remove(force=True, v=True)
    client.images.remove(theirs[1].id)


def their_cache(client):
    return {record["ID"] for record in client.df()["BuildCache"] if ">/mine" in record["Description"]}


def test_dry_run_lists_what_builder_made_and_nothing_else(client, things):
    listed = {each["name"] for each in json.loads(builder("prune", "--dry-run", "--json").stdout)["removed"]}
    assert {things.ours["tag"], things.ours["log"], things.abandoned.name} <= listed
    theirs = {f"{REPOSITORY}:my-own", f"{REPOSITORY}:my-copy", things.theirs[1].id[7:19], things.container.name}
    cache = their_cache(client)
    assert cache
    assert not listed & (theirs | cache)
    assert client.images.get(things.ours["tag"])
    assert things.ours["tag"] not in builder("prune", "--dry-run", "--keep-tagged").stdout


@pytest.mark.slow
def test_prune_frees_builders_and_spares_the_users(client, debian, things, tmp_path):
    """It empties builder's build cache too. The base is in use, and the other tests' repository is not named."""
    spec, cache = copy_of(TF28, tmp_path / "doomed", only_small_downloads), their_cache(client)
    doomed = [build(spec, "portable", "--no-test", "--repository", "doomed", "--no-cache") for _ in range(2)]
    using_base = client.containers.create(debian)
    try:
        result = json.loads(builder("prune", "--repository", "doomed", "--json").stdout)
    finally:
        using_base.remove()
    assert result["freed"] > 200e6
    present = set(client.api.images(all=True, quiet=True))
    assert not present & {each["id"] for each in doomed}
    assert {client.images.get(debian).id, *(each.id for each in things.theirs)} <= present
    assert their_cache(client) == cache
    assert things.abandoned not in client.containers.list(all=True)
    assert shell(client, f"{REPOSITORY}:my-own", "python -c 'import six'") == ""
