"""The nvidia flavor in each of its shapes, the other frameworks' checks on broken images, and new releases."""

import json
from contextlib import contextmanager

import pytest

from tests.command import SHAPES, builder, by_id, checks, having
from tests.fake_nvidia.start import fake_repository
from tests.integration.engine import build, changed, shell

pytestmark = [pytest.mark.docker, pytest.mark.slow]

TF114, TF21, TF216, TF220, TORCH, JAX = SHAPES
NVIDIA = "/opt/python/lib/python3.1?/site-packages/nvidia"
KERNEL = """
import triton, triton.language as tl
from triton.backends.compiler import GPUTarget

@triton.jit
def one(place):
    tl.store(place, 1.0)

kernel = triton.compile(triton.compiler.ASTSource(one, {0: "*fp32"}), GPUTarget("cuda", 80, 32))
print(kernel.asm["cubin"][1:4].decode())
"""


@contextmanager
def removed_after(client, built):
    try:
        yield built["id"], by_id(built["report"])
    finally:
        client.images.remove(built["id"], force=True)


@pytest.fixture
def on_fake_repository(client, debian, tmp_path):
    @contextmanager
    def built(name):
        with fake_repository(client, debian, tmp_path, name) as settings:
            builder("lock", "--verify", name, **settings)
            with removed_after(client, build(name, "nvidia", **settings)) as result:
                yield result

    return built


def failures(client, image, script, **environment):
    with changed(client, image, script, **environment) as broken:
        found = checks(broken, 1)
    return {name: found[name]["detail"] for name in having("failed", found)}


def test_cuda_10_on_plain_ubuntu(on_fake_repository):
    with on_fake_repository(TF114) as (_, found):
        assert having("skipped", found) == {"tensorrt", "cpu:jit", "cpu:jit-convolution", "execution"}
        assert "extras/CUPTI" in found["library:libcupti.so.10.0"]["detail"]


def test_cuda_10_with_tensorrt_6_keeps_the_cublas_of_10_1(client, on_fake_repository):
    with on_fake_repository(TF21) as (image, found):
        assert found["tensorrt"]["detail"] == "linked 6.0.1, loaded 6.0.1"
        assert found["library:libcublas.so.10"]["detail"].startswith("10.2.1 ")
        assert "nvidia" not in shell(client, image, "grep -rh '^deb' /etc/apt; true")


def test_cuda_12_with_tensorrt_and_unpinned_compiler(on_fake_repository):
    with on_fake_repository(TF216) as (_, found):
        assert found["tensorrt"]["detail"] == "linked 8.6.1, loaded 8.6.1"
        assert found["ptxas"]["detail"].startswith("12.3.107 ")


def test_cuda_10_without_ptxas_is_a_warning_unless_required(client, debian):
    with removed_after(client, build(TF21, "portable")) as (image, found):
        assert (found["ptxas"]["warning"], found["ptxas"]["cause"]) == (True, "ptxas-missing")
        assert having("failed", checks(image, 1, "--require", "jit")) == {"ptxas"}


def test_cudnn_9_and_no_nccl_wheel_where_it_is_linked_in(client, on_fake_repository):
    with on_fake_repository(TF220) as (image, found):
        assert found["cudnn"]["detail"].startswith("9.3.0,")
        assert "nccl" not in shell(client, image, "pip list")


def test_cudnn_9_24_and_the_wheels_nccl_in_place_of_the_bases(on_fake_repository):
    with on_fake_repository("tf-2.21-cuda12.5") as (_, found):
        assert found["cudnn"]["detail"].startswith("9.24.0,")
        assert found["cpu:jit-convolution"]["status"] == "passed"
        assert "site-packages/nvidia/nccl" in found["library:libnccl.so.2"]["detail"]


def test_pytorch_uses_its_own_cuda_and_its_checks_can_fail(client, on_fake_repository):
    with on_fake_repository(TORCH) as (image, found):
        assert having("skipped", found) == {"rehearsal", "execution"}
        assert "site-packages" in found["library:libcudart.so.12"]["detail"]
        assert found["gcc"]["detail"].endswith("-lcuda links")
        assert "-lcuda" in failures(client, image, "rm /usr/local/lib/stubs/libcuda.so")["gcc"]
        script = f"""rm /usr/bin/g++ {NVIDIA}/cudnn/lib/libcudnn_heuristic.so.9
            mkdir /other && mv {NVIDIA}/curand/lib/libcurand.so.10 /other && ldconfig /other"""
        failed = failures(client, image, script)
        assert {"gcc", "library:libcudnn_heuristic.so.9", "own-cuda"} <= set(failed)
        assert "/other/libcurand.so.10 is loaded in place of" in failed["own-cuda"]
        failed = failures(client, image, f"rm {NVIDIA}/../torchvision/_C.so")
        assert "torchvision" in failed["backend"]


def test_triton_compiles_a_kernel_without_its_debug_sections(client, debian):
    with removed_after(client, build("torch-2.4-cuda12.1", "portable")) as (image, _):
        assert ".debug_info" not in shell(client, image, f"readelf -S {NVIDIA}/../triton/_C/libtriton.so")
        assert shell(client, image, 'echo "$KERNEL" >k.py && python k.py', environment={"KERNEL": KERNEL}) == "ELF\n"


def test_jax_is_rehearsed_and_its_checks_can_fail(client, on_fake_repository):
    with on_fake_repository(JAX) as (image, found):
        assert having("skipped", found) == {"execution"}
        failed = failures(client, image, f"rm {NVIDIA}/cusparse/lib/libcusparse.so.12 {NVIDIA}/cuda_nvcc/bin/ptxas")
        assert {"library:libcusparse.so.12", "backend", "rehearsal", "ptxas"} <= set(failed)
        assert "framework" not in failed


def test_onnx_runtime_loads_the_real_tensorrt_and_its_checks_can_fail(client, debian):
    with removed_after(client, build("ort-1.14-cuda11.8", "portable")) as (image, found):
        assert found["tensorrt"]["detail"] == "linked 8.5, loaded 8.5.3"
        failed = failures(client, image, "rm /usr/local/cuda/lib64/libcufft.so.10")
        assert {"library:libcufft.so.10", "rehearsal"} <= set(failed)
        assert "framework" not in failed


@pytest.mark.parametrize(
    ("requirement", "name", "check"),
    [("tensorflow==2.6.0", "tf-2.6.0-cuda11.2", "rehearsal"), ("torch==1.4.0", "torch-1.4-cuda10.1", "backend")],
)
def test_added_release_builds_outside_the_checkout(client, debian, tmp_path, requirement, name, check):
    assert json.loads(builder("add", requirement, "--json", cwd=tmp_path).stdout)["name"] == name
    with removed_after(client, build(name, "portable", cwd=tmp_path)) as (_, found):
        assert found[check]["status"] == "passed"
