"""--cache-from and --cache-to, against a real registry on loopback."""

import os
import subprocess
import uuid

import pytest
import yaml

from builder.engine.build import build_image
from builder.engine.build_cache import own_records, remove_record
from builder.engine.connection import Engine
from builder.engine.steps import BuildRequest
from builder.host.cache_address import CacheAddress
from builder.workflows.tags import push_as
from tests.actions import path_with_builder
from tests.command import REPOSITORY, TF28, builder
from tests.guides import example
from tests.integration.engine import quiet_progress, shell

pytestmark = pytest.mark.docker


def test_layer_that_another_runner_built_is_not_built_again(client, debian, registry, monkeypatch):
    monkeypatch.setenv("DOCKER_CONFIG", str(registry.folder))
    mark, tag, cache = uuid.uuid4().hex, f"{REPOSITORY}:cached", [CacheAddress(registry.repository, "cache")]
    context = {"Dockerfile": f"FROM {debian}\nRUN cat /proc/sys/kernel/random/uuid >/{mark}\n"}

    def stamp_on_a_fresh_runner(**options):
        with quiet_progress() as progress:
            image_id = build_image(client.api, BuildRequest(context, {}, "none", **options), None, progress)
            client.api.tag(image_id, *tag.split(":"))
            if "cache_to" in options:
                push_as(Engine(client.api), image_id, cache[0].reference, progress)
        stamp = shell(client, tag, f"cat /{mark}")
        client.images.remove(tag)
        for record in client.api.df()["BuildCache"]:
            if mark in record["Description"]:
                remove_record(client.api, record["ID"])
        return stamp

    first = stamp_on_a_fresh_runner(cache_from=cache, cache_to=cache)
    assert stamp_on_a_fresh_runner() != first
    assert stamp_on_a_fresh_runner(cache_from=cache) == first


@pytest.mark.slow
def test_gitlab_job_shares_its_cuda_layer_with_the_next_release(client, debian, registry, tmp_path):
    """It empties builder's part of the engine's cache, as a second runner would have it."""
    (job,) = yaml.safe_load(example("ci", "yaml", 1)).values()
    (project := tmp_path / "paper").mkdir()
    (project / "image.yaml").write_text(f"extends: {TF28}\nflavor: portable\n")
    builder("lock", project)
    settings = (
        registry.settings | {"CACHE": registry.repository, "BUILDER_REPOSITORY": REPOSITORY} | path_with_builder()
    )
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    subprocess.run(["bash", "-ec", "\n".join(job["script"])], cwd=project, env=environment, check=True)
    assert (project / job["artifacts"]["reports"]["junit"]).exists()
    assert {"paper-portable", "cache-paper-portable", "cache-cuda11.2-cudnn8.1-portable"} < set(registry.tags())

    client.images.remove(f"{REPOSITORY}:paper-portable")
    for record in own_records(client.api.df()["BuildCache"]):
        remove_record(client.api, record["ID"])
    options = ["--flavor=portable", "--no-pull", "--output", tmp_path / "out", "--cache-from", registry.repository]
    printed = builder("publish", "tf-2.9-cuda11.2", *options, "--json", **registry.settings)
    assert "done    CUDA 11.2" not in printed.stderr
    largest = [
        max(registry.layers(tag), key=lambda layer: layer["size"])
        for tag in ("paper-portable", "tf-2.9-cuda11.2-portable")
    ]
    assert largest[0] == largest[1]
