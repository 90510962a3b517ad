"""An image gets its driver from the host: none is baked in, and none that it has can take that one's place."""

import os
import re
import subprocess

import pytest

from builder.catalog.choices import FLAVORS
from builder.catalog.images import catalog, find_one
from builder.catalog.lock import Devel, ParentImage
from builder.render.dockerfile import STUB_FOLDER, dockerfile
from builder.suites.backend import host_of
from builder.suites.targets import OnThisMachine
from builder.suites.test_compilers import why_lcuda_fails
from builder.support.locations import INSTALL_SCRIPTS

TORCH = "torch-2.4-cuda12.1"


def instructions(text):
    return [line for line in text.replace("\\\n", "").splitlines() if line and not line.startswith("#")]


def devices_at_each_run_and_at_the_end(text):
    devices, seen = None, []
    for instruction in instructions(text):
        if instruction.startswith("FROM"):
            devices = "the base's"
        elif instruction.startswith("RUN"):
            seen.append(devices)
        elif named := re.match(r"ENV .*\bNVIDIA_VISIBLE_DEVICES=(\S+)", instruction):
            devices = named[1]
    return set(seen), devices


def extended(env, **variant):
    lock = find_one(TORCH).current_lock()
    spec = lock.spec.model_copy(update={"env": env, "apt": ("git",), "run": ("true",), "user": "someone"})
    return lock.model_copy(update={"spec": spec, "base": ParentImage(name=TORCH, lock=lock.digest), **variant})


@pytest.mark.parametrize("flavor", FLAVORS)
def test_no_step_of_the_catalog_gets_a_gpu_and_every_image_asks_for_all(flavor):
    for image in catalog():
        text = image.dockerfile_path(flavor).read_text()
        assert devices_at_each_run_and_at_the_end(text) == ({"void"}, "all"), image.name


@pytest.mark.parametrize("flavor", FLAVORS)
@pytest.mark.parametrize("variant", ["runtime", "devel", "jupyter"])
@pytest.mark.parametrize(("env", "last"), [({}, "all"), ({"NVIDIA_VISIBLE_DEVICES": "0,1"}, '"0,1"')])
def test_additions_get_no_gpu_and_the_specs_own_devices_win(flavor, variant, env, last):
    wheels = find_one(TORCH).current_lock().wheels[:1]
    parts = {"devel": {"devel": Devel(nvidia=(), portable=wheels, gcc="11")}, "jupyter": {"jupyter": wheels}}
    text = dockerfile("mine", extended(env, variant=variant, **parts.get(variant, {})), flavor)
    assert devices_at_each_run_and_at_the_end(text) == ({"void"}, last)
    *base_steps, _ = instructions(find_one(TORCH).dockerfile_path(flavor).read_text())
    assert instructions(text)[: len(base_steps)] == base_steps


def test_every_base_of_nvidias_loses_its_compat_folder():
    for image in catalog():
        text = image.dockerfile_path("nvidia").read_text()
        assert ("rm -rf /usr/local/cuda/compat" in text) == ("CUDA_IMAGE=nvidia/cuda" in text), image.name


def test_stub_comes_with_the_tritons_that_link_with_lcuda_and_only_for_the_linker():
    texts = {image.name.rpartition("-")[0]: image.dockerfile_path("portable").read_text() for image in catalog()}
    both = "tf-2.15-torch-2.2"
    stubbed = {name for name, text in texts.items() if "make-driver-stub" in text}
    assert stubbed == {both, *(f"torch-2.{minor}" for minor in range(10))}
    assert {name for name, text in texts.items() if "TRITON_LIBCUDA_PATH" in text} == {both, "torch-2.2", "torch-2.3"}
    for name in stubbed:
        assert re.search(rf"ENV LIBRARY_PATH=\S*{STUB_FOLDER}", texts[name])
        assert not re.search(rf"(LD_LIBRARY_PATH=\S*|register-libraries .*){STUB_FOLDER}", texts[name])


def test_specs_library_path_keeps_the_stub():
    assert 'LIBRARY_PATH="/mine:${LIBRARY_PATH}"' in dockerfile("mine", extended({"LIBRARY_PATH": "/mine"}), "portable")


def make_stub(folder, header):
    (folder / "cuda.h").write_text(header)
    return subprocess.run([INSTALL_SCRIPTS / "make-driver-stub", folder, folder / "stubs"], capture_output=True)


def test_what_is_linked_against_the_stub_calls_the_hosts_driver(tmp_path):
    assert make_stub(tmp_path, "int cuInit(unsigned flags);\n").returncode == 0
    assert os.listdir(tmp_path / "stubs") == ["libcuda.so"]
    with OnThisMachine("python3").open() as site:
        assert why_lcuda_fails(host_of(site, {"LIBRARY_PATH": str(tmp_path / "stubs")}, 60)) is None


def test_header_without_the_drivers_functions_fails_the_build(tmp_path):
    result = make_stub(tmp_path, "int other(void);\n")
    assert result.returncode == 1
    assert b"declares the driver's functions" in result.stderr
