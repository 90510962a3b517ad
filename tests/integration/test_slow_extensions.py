"""Real CUDA extensions, compiled with real compilers."""

import json
import shutil

import pytest

from builder.host.network import NetworkSettings
from builder.lock.conda import install
from tests.command import ROOT, builder, by_id, having
from tests.integration.engine import build, build_dockerfile, shell
from tests.servers import closed_address

pytestmark = [pytest.mark.docker, pytest.mark.slow]
RUN = ["run", ".", "--cpu", "--flavor", "portable", "--no-pull", "--"]
# As nvidia/cuda's images are laid out. The devel one has conda-forge's nvcc, and a library that must stay behind.
NVIDIAS_BASE = """
ARG BASE
FROM ${BASE}
COPY dockerfiles.j2/install /tmp/builder
RUN /tmp/builder/with-apt apt-get install -qy --no-install-recommends ca-certificates \\
    && mkdir -p /usr/local/cuda-12.9/targets/x86_64-linux/lib && cd /usr/local \\
    && ln -s targets/x86_64-linux/lib cuda-12.9/lib64 && ln -s /usr/local/cuda-12.9 cuda
"""
NVIDIAS_DEVEL = """
COPY toolkit /usr/local/cuda-12.9
RUN cd /usr/local/cuda && ln -s targets/x86_64-linux/include include && head -c 200M /dev/zero >lib64/libnppc_static.a
"""
BASES = {"base": NVIDIAS_BASE, "devel": NVIDIAS_BASE + NVIDIAS_DEVEL}
PROGRAMS = ("nvcc", "nvcc.profile", "ptxas", "fatbinary", "cudafe++", "nvlink", "bin2c")


@pytest.fixture
def built_here(client, debian, tmp_path):
    """Builds the spec in a folder, and removes the image afterwards."""
    images = []

    def run(*arguments, flavor="portable", **settings):
        images.append(build(tmp_path, flavor, *arguments, **settings))
        return images[-1], by_id(images[-1]["report"])

    yield run
    for image in images:
        client.images.remove(image["id"], force=True)


@pytest.mark.parametrize(("torch", "card", "code"), [("2.0.1", "RTX 4090", "sm_86"), ("2.11.0", "RTX 5090", "sm_120")])
def test_own_pytorch_extension_on_cuda_11_and_13(built_here, tmp_path, torch, card, code):
    shutil.copytree(ROOT / "tests/fixtures/extension", tmp_path / "ops")
    (tmp_path / "requirements.txt").write_text(f"torch=={torch}")
    assert json.loads(builder("init", tmp_path, "--json").stdout)["compiles"] == ["twice"]
    with (tmp_path / "image.yaml").open("a") as spec:
        spec.write(f"gpus: [{card}]\n")
    _, found = built_here()
    assert f" has {code}, " in found["kernels@twice"]["detail"]
    script = "import torch, twice; print(twice.twice(torch.ones(2)).tolist(), torch.cuda.is_available())"
    assert builder(*RUN, "python", "-c", script, cwd=tmp_path).stdout == "[2.0, 2.0] False\n"


def test_source_archives_and_a_package_that_keeps_nvcc(built_here, tmp_path):
    spec = "frameworks: {torch: 2.7.1}\nas_of: 2025-07-08\ngpus: [A100]\npip: [diso==0.1.4, deepspeed==0.17.1]"
    (tmp_path / "image.yaml").write_text(spec)
    _, found = built_here()
    assert {"imports@diso", "kernels@diso", "imports@deepspeed", "nvcc"} <= having("passed", found)


def test_cmake_packages_of_which_one_builds_on_the_other_with_the_sdks_builder(built_here, tmp_path):
    (tmp_path / "image.yaml").write_text("frameworks: {}\ncuda: '12.9'\ngpus: [T4]\npip: [numcu==2.1.0, cuvec==6.0.1]")
    _, found = built_here("--backend", "sdk")
    assert {"imports@numcu", "kernels@numcu", "kernels@cuvec"} <= having("passed", found)


def test_nvidia_flavor_takes_only_the_compiler_from_the_devel_image(
    client, debian, built_here, tmp_path_factory, tmp_path
):
    toolkit = tmp_path_factory.mktemp("toolkit")
    install(["cuda-version 12.9.*", "cuda-nvcc-impl", "cuda-cudart-dev"], toolkit, NetworkSettings.of_host())
    kept = [path for top in ("nvvm", "targets") for path in (toolkit / top).rglob("*")]
    kept += [*toolkit.glob("bin/crt/*"), *(toolkit / "bin" / name for name in PROGRAMS)]
    files = {f"toolkit/{path.relative_to(toolkit)}": path for path in kept}
    mirror = closed_address()
    tags = {f"{mirror}/nvidia/cuda:12.9.1-{kind}-ubuntu22.04": text for kind, text in BASES.items()}
    for tag, text in tags.items():
        client.images.get(build_dockerfile(client, text, {"BASE": debian}, files)).tag(tag)

    shutil.copytree(ROOT / "tests/fixtures/nvcc_package", tmp_path / "ops")
    (tmp_path / "image.yaml").write_text("frameworks: {}\ncuda: '12.9'\ngpus: [H100]\nlocal: [ops]\nnvcc: true")
    try:
        built, found = built_here(flavor="nvidia", BUILDER_REGISTRY_MIRROR=mirror)
    finally:
        for tag in tags:
            client.images.remove(tag, force=True)
    assert {"imports@doubling", "kernels@doubling", "nvcc"} <= having("passed", found)
    assert shell(client, built["id"], "find /usr/local/ -name 'libnpp*' -o -name nvcc.real -o -name nvidia-smi") == ""
