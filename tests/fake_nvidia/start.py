"""Makes the repositories, serves them over TLS behind a password, and builds the base from them."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import trustme
import yaml

from builder.catalog.images import find_one
from builder.catalog.stack import DEBIAN_IMAGE
from builder.lock.devel import devel_stack
from tests.integration.engine import build_dockerfile
from tests.servers import PrivateFiles, serve

HERE = Path(__file__).parent
PACKAGES = yaml.safe_load((HERE / "packages.yaml").read_text())
MACHINE_LEARNING = "machine-learning/repos/ubuntu1804/x86_64"


@contextmanager
def fake_repository(client, debian, folder, name, real=None, variant="runtime"):
    """Yields the settings with which `builder build NAME --flavor nvidia --no-pull` uses it."""
    stack = find_one(name).current_lock().stack
    stack = devel_stack(stack) if variant == "devel" else stack
    served = folder / "compute"
    served.mkdir()
    _make_repositories(client, debian, served, real)
    # As much of a registry as `builder lock --verify` asks for.
    for image in [stack.nvidia.base.image, DEBIAN_IMAGE]:
        manifest = served / "v2" / _in_registry(image).replace(":", "/manifests/")
        manifest.parent.mkdir(parents=True, exist_ok=True)
        manifest.touch()
    authority = trustme.CA()
    host_roots = Path(os.environ.get("SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt")).read_text()
    (folder / "ca.pem").write_text(host_roots + authority.cert_pem.bytes().decode())

    with serve(partial(PrivateFiles, directory=served), authority) as server:
        settings = {
            "BUILDER_NVIDIA_MIRROR": server.url_with_login,
            "BUILDER_NVIDIA_KEY": (served / MACHINE_LEARNING / "fingerprint").read_text(),
            "BUILDER_CA_BUNDLE": str(folder / "ca.pem"),
            # Not NVIDIA's own name, which a real build on this engine would then pick up.
            "BUILDER_REGISTRY_MIRROR": server.address,
        }
        base = os.environ.get("FAKE_BASE", debian)
        if stack.nvidia.base.has_cuda:
            with patch.dict(os.environ, settings):
                base = _build_base(client, base, stack, served)
        tag = f"{server.address}/{_in_registry(stack.nvidia.base.image)}"
        client.images.get(base).tag(tag)
        try:
            yield settings
        finally:
            client.images.remove(tag, force=True)
            shutil.rmtree(served)


def _in_registry(image):
    return image if "/" in image else f"library/{image}"


def _build_base(client, distribution, stack, served):
    _, kind, ubuntu = stack.nvidia.base.image.split("-")
    repository = f"cuda/repos/{ubuntu.replace('.', '')}/x86_64"
    names = f"{'cuda-(cudart|compat)' if kind == 'base' else '.*'}-{stack.cuda.replace('.', '-')}"
    wanted = {"base", "compiler"} if kind == "devel" else {"base"}
    installed = [p for p in PACKAGES[repository] if wanted & set(p) and re.fullmatch(names, p["name"])]
    arguments = {
        "BASE": distribution,
        "SERIES": stack.cuda,
        "REPOSITORY": repository,
        "PACKAGES": " ".join(f"{p['name']}={p['version']}" for p in installed),
        "KIND": kind,
    }
    key = {"cuda.asc": (served / repository / "3bf863cc.pub").read_text()}
    return build_dockerfile(client, (HERE / "base.Dockerfile").read_text(), arguments, key)


def _make_repositories(client, debian, output, real):
    packager = build_dockerfile(client, (HERE / "packager.Dockerfile").read_text(), {"BASE": debian})
    command = ["python3", "-B", "/source/make_repositories.py", json.dumps(PACKAGES), "/output"]
    volumes = [f"{HERE}:/source:ro", f"{output}:/output"]
    if real:
        command.append("/real")
        volumes.append(f"{real}:/real:ro")
    client.containers.run(
        packager,
        command,
        volumes=volumes,
        user=os.getuid(),
        environment={"HOME": "/tmp"},
        network_mode="none",
        remove=True,
    )
