"""Further real images, and the nvidia flavor with NVIDIA's real binaries in the fake NVIDIA repository."""

import os
import shutil
import subprocess

import pytest

from builder.host.network import NetworkSettings
from tests.command import REPOSITORY, ROOT, TF28, TF214, by_id, checks, having
from tests.fake_nvidia.start import fake_repository
from tests.integration.engine import assert_proven_with_tensorrt, build, changed, shell

pytestmark = [pytest.mark.docker, pytest.mark.slow]

CUDATOOLKIT_11_0 = (
    "linux-64/cudatoolkit-11.0.3-h7761cd4_13.conda"
    "@sha256:577db439cc4b6cacae1fdb4df56d2f7b0a35afe457647b0ed3c2d6c9815755b7"
)
CUDNN_FOR_CUDA_10_2 = (
    "linux-64/cudnn-8.1.0.77-h469e712_0.tar.bz2@sha256:50649b829cee5d876b9baadaa3d9d0a143141fe067fc683c030aada3ff5f9d41"
)


@pytest.fixture
def real(tmp_path):
    (tmp_path / "real").mkdir()
    yield tmp_path / "real"
    shutil.rmtree(tmp_path / "real")


def export_toolkit(client, image, folder, prepare="true"):
    folder.mkdir()
    script = f"{prepare} && cp -a /usr/local/cuda/. /out && chown -R {os.getuid()} /out"
    volumes = [f"{folder}:/out", f"{ROOT}/dockerfiles.j2/install:/opt/builder:ro"]
    shell(
        client,
        image,
        script,
        volumes=volumes,
        environment=NetworkSettings.of_host().build_arguments(),
        network_mode="host",
    )


def build_on_fake_repository(client, debian, folder, name, real):
    with fake_repository(client, debian, folder, name, real) as settings:
        built = build(name, "nvidia", **settings)
        client.images.remove(built["id"], force=True)
    return built


def test_tensorflow_2_14_loads_the_real_tensorrt(tf214):
    assert_proven_with_tensorrt(tf214, "linked 8.4.3, loaded 8.5.3")
    assert "library:libnvinfer_builder_resource.so.8.5.3" in by_id(tf214["report"])


def test_pinned_tensorrt_may_not_go_missing(client, tf214):
    with changed(
        client, tf214["id"], "rm /usr/local/cuda/lib64/libnvinfer.so.8 /usr/local/cuda/lib64/libcusparse*"
    ) as broken:
        found = checks(broken, 1)
    assert {"tensorrt", "library:libnvinfer.so.8", "rehearsal"} <= having("failed", found)
    assert "libcusparse.so.11" in found["rehearsal"]["detail"]


def test_nvidia_flavor_of_2_14_with_real_binaries(client, debian, tf214, real, tmp_path):
    export_toolkit(client, tf214["id"], real / "11.8")
    built = build_on_fake_repository(client, debian, tmp_path, TF214, real)
    assert_proven_with_tensorrt(built, "linked 8.4.3, loaded 8.5.3")
    assert built["size"] > 4e9


def test_nvidia_flavor_of_2_8_with_real_binaries(client, debian, tf28, real, tmp_path):
    export_toolkit(client, tf28["id"], real / "11.2")
    fetch = f"/opt/builder/with-tools install_libraries.py {CUDATOOLKIT_11_0} --keep 'libnvrtc*'"
    export_toolkit(client, debian, real / "11.0", fetch)
    built = build_on_fake_repository(client, debian, tmp_path, TF28, real)
    assert_proven_with_tensorrt(built, "linked 7.2.2, loaded 7.2.2")
    assert built["size"] > 4e9


def test_cudnn_for_another_cuda_fails_though_it_passes_the_rehearsal(client, debian, tf28, real):
    export_toolkit(
        client,
        debian,
        real / "cudnn",
        f"/opt/builder/with-tools install_libraries.py {CUDNN_FOR_CUDA_10_2} --keep 'libcudnn*'",
    )
    with changed(
        client, tf28["id"], "cp -a /cudnn/lib64/. /usr/local/cuda/lib64", volumes=[f"{real}/cudnn:/cudnn:ro"]
    ) as broken:
        found = checks(broken, 1)
    assert having("failed", found) == {"cudnn"}
    assert "is the build for CUDA 10.2" in found["cudnn"]["detail"]


def test_spec_with_python_3_7_builds(client, debian, tmp_path):
    (tmp_path / "image.yaml").write_text("frameworks:\n  tensorflow: 2.8.4\npython: 3.7\n")
    built = build(tmp_path, "portable")
    client.images.remove(built["id"], force=True)
    assert "on Python 3.7" in by_id(built["report"])["framework"]["detail"]


def test_committed_dockerfile_builds_with_plain_docker_build(client, debian):
    tag = f"{REPOSITORY}:plain"
    arguments = NetworkSettings.of_host().build_arguments() | {"DEBIAN_IMAGE": debian}
    command = ["docker", "build", "--tag", tag, "--file", f"images/{TF28}/Dockerfile.portable", "."]
    subprocess.run(
        [*command, *(f"--build-arg={name}" for name in arguments)], cwd=ROOT, env=os.environ | arguments, check=True
    )
    assert not having("failed", checks(tag, 0))
    client.images.remove(tag)
