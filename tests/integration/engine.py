"""What the integration tests do with Docker besides running builder."""

import io
import json
import os
import re
import socket
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console

from builder.catalog.images import find_one
from builder.engine.build import build_image
from builder.engine.container import OWNER
from builder.engine.steps import BuildRequest
from builder.host.network import NetworkSettings
from builder.render.context import context
from builder.support.progress import Progress
from tests.command import TF28, builder, by_id, having

FOREIGN = 'LABEL builder.lock=""'


def quiet_progress():
    return Progress(Console(file=io.StringIO()), Path(os.devnull))


def build(name, flavor, *arguments, **options):
    result = builder("build", name, "--flavor", flavor, "--no-pull", "--json", *arguments, **options)
    (built,) = json.loads(result.stdout)
    return built | {"stderr": result.stderr}


def build_dockerfile(client, text, arguments, files=None):
    """With builder's install scripts in the context, and the host's network settings."""
    own = context(find_one(TF28), find_one(TF28).current_lock(), "portable") | {"Dockerfile": text} | (files or {})
    with quiet_progress() as progress:
        job = BuildRequest(own, arguments | NetworkSettings.of_host().build_arguments(), "host")
        return build_image(client.api, job, None, progress)


def shell(client, image, script, **options):
    output = client.containers.run(image, ["sh", "-c", script], remove=True, **({"network_mode": "none"} | options))
    return output.decode()


def containers_of(client, process):
    return client.containers.list(filters={"label": f"{OWNER}={socket.gethostname()} {process.pid}"})


@contextmanager
def changed(client, image, script, volumes=None, changes=(), online=False, **environment):
    """A copy of the image with one thin layer on top."""
    network = "host" if online else "none"
    container = client.containers.run(image, ["sleep", "3600"], detach=True, network_mode=network, volumes=volumes)
    try:
        command = ["sh", "-ec", f"export PIP_CERT=$SSL_CERT_FILE\n{script}"]
        if online:
            command.insert(0, "/opt/builder/with-settings")
        status, output = container.exec_run(
            command, environment=NetworkSettings.of_host().build_arguments() if online else {}
        )
        assert status == 0, output.decode()
        copy = container.commit(changes=[*changes, *(f"ENV {name}={value}" for name, value in environment.items())])
    finally:
        container.remove(force=True)
    try:
        yield copy.id
    finally:
        client.images.remove(copy.id, force=True, noprune=True)


def assert_proven_with_tensorrt(built, versions):
    found = by_id(built["report"])
    assert having("passed", found) == set(found) - {"execution"}
    assert found["tensorrt"]["detail"] == versions


def assert_no_trace(client, built, *secrets):
    """Of the secrets, in any image's metadata, this image's files, the log or the output."""
    metadata = [json.dumps(client.api.inspect_image(image)) for image in client.api.images(all=True, quiet=True)]
    history = json.dumps(client.api.history(built["id"]))
    metadata.append(json.dumps(client.api.df().get("BuildCache")))
    assert "BUILDER_CA" not in history
    for secret in secrets:
        assert not [text for text in [*metadata, history] if secret in text]
        search = f"grep -rlF -e '{secret}' /etc /var /root /tmp /opt/builder /opt/python/conda-meta /opt/python/ssl"
        assert not shell(client, built["id"], f"{search} /opt/python/lib/*/site-packages/*-info || true")
    assert secrets[0] not in Path(built["log"]).read_text() + built["stderr"]


def line_of(certificate):
    """The last full line of the last certificate, which is part of its signature."""
    return re.findall(r"^[A-Za-z0-9+/]{64}$", certificate, re.MULTILINE)[-1]
