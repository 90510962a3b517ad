"""The committed Dockerfile.nvidia against the fake NVIDIA repository, with small libraries and the real wheel."""

import json
from pathlib import Path

import pytest

from tests.command import TF28, builder, by_id, checks, copy_of, having, shrink
from tests.fake_nvidia.start import fake_repository
from tests.integration.engine import assert_no_trace, assert_proven_with_tensorrt, build, changed, line_of, shell
from tests.servers import PASSWORD, closed_address

pytestmark = pytest.mark.docker


@pytest.fixture(scope="module")
def settings(client, debian, tmp_path_factory):
    with fake_repository(client, debian, tmp_path_factory.mktemp("fake"), TF28) as settings:
        yield settings


@pytest.fixture(scope="module")
def built(client, settings):
    built = build(TF28, "nvidia", **settings)
    yield built
    client.images.remove(built["id"], force=True)


def test_tensorrt_7_is_linked_and_loaded(built):
    assert built["tag"].endswith(f":{TF28}")
    assert_proven_with_tensorrt(built, "linked 7.2.2, loaded 7.2.2")


def test_pins_are_installed_and_held_though_apt_prefers_others(client, built):
    listing = shell(client, built["id"], "dpkg-query -W -f '${Package}=${Version} ${db:Status-Want}\\n'").splitlines()
    pins = ["libcudnn8=8.1.0.77-1+cuda11.2", "libnvinfer7=7.2.2-1+cuda11.0", "libnvinfer-plugin7=7.2.2-1+cuda11.0"]
    assert {f"{pin} hold" for pin in [*pins, "cuda-nvrtc-11-0=11.0.221-1"]} <= set(listing)
    assert not shell(client, built["id"], "command -v nvcc gcc curl wget bzip2; true")


def test_cudart_of_11_0_does_not_hide_that_of_11_2(client, built):
    assert shell(client, built["id"], "ls /usr/local/cuda-11.0/lib64/libcudart.so.11.0")
    assert by_id(built["report"])["library:libcudart.so.11.0"]["detail"].startswith("11.2 ")


def test_bases_own_libcuda_is_gone(client, built):
    assert "/compat/libcuda.so" in shell(client, built["id"], "dpkg-query -L cuda-compat-11-2")
    assert not shell(client, built["id"], "find /usr/local -name 'libcuda.so*'")


def test_banner_is_gone(client, built):
    assert shell(client, built["id"], "echo only") == "only\n"


def test_mirror_key_and_second_repository_do_not_stay(client, built, settings):
    authority = line_of(Path(settings["BUILDER_CA_BUNDLE"]).read_text())
    assert_no_trace(client, built, PASSWORD, authority, settings["BUILDER_NVIDIA_KEY"])
    sources = shell(client, built["id"], "grep -rh '^deb' /etc/apt")
    assert sources.count("developer.download.nvidia.com/compute/cuda") == 1
    assert "machine-learning" not in sources
    assert "127.0.0.1" not in sources


def test_nvrtc_11_0_off_the_loaders_path_fails(client, built):
    with changed(client, built["id"], "rm /etc/ld.so.conf.d/tensorrt-nvrtc.conf && ldconfig") as broken:
        found = checks(broken, 1)
    assert having("failed", found) == {"library:libnvinfer.so.7", "library:libnvinfer_plugin.so.7", "tensorrt"}
    assert all("libnvrtc.so.11.0" in found[name]["detail"] for name in having("failed", found))


def failure(name, status, settings):
    return builder("build", name, "--flavor", "nvidia", "--no-pull", status=status, **settings).stderr


def guess(lock):
    package = {"name": "libnvinfer8", "version": "8.1.1.33-1+cuda11.2", "evidence": "none"}
    lock["stack"]["nvidia"]["tensorrt"]["packages"] = [package]


def test_libnvinfer8_for_cuda_11_2_does_not_exist(settings, tmp_path):
    error = failure(copy_of(TF28, tmp_path / "guessed", guess), 1, settings)
    assert "Version '8.1.1.33-1+cuda11.2' for 'libnvinfer8' was not found" in error


def test_repository_with_another_key_than_nvidias_is_refused(settings, tmp_path):
    def another_step(lock):  # or the layer would come from the cache
        lock["stack"]["nvidia"]["tensorrt"]["packages"].reverse()

    error = failure(copy_of(TF28, tmp_path / "unsigned", another_step), 1, settings | {"BUILDER_NVIDIA_KEY": ""})
    assert "does not hold the key AE09FE4BBD223A84B2CCFCE3F60F4B3D7FA2AF80" in error


def test_lost_machine_learning_repository_names_both_ways_out(settings, tmp_path):
    def moved(lock):
        lock["stack"]["nvidia"]["tensorrt"]["repository"]["url"] += "/gone"

    error = failure(copy_of(TF28, tmp_path / "moved", moved), 3, settings)
    assert "BUILDER_NVIDIA_MIRROR" in error
    assert "tensorrt: false" in error
    assert PASSWORD not in error


def test_verify_finds_every_pin(settings):
    (result,) = json.loads(builder("lock", "--verify", TF28, "--json", **settings).stdout)
    assert {pin["status"] for pin in result["pins"]} == {"found"}
    assert {pin["kind"] for pin in result["pins"]} == {"base", "apt", "conda", "wheel"}


def test_verify_names_all_that_is_gone_and_changes_nothing(settings, tmp_path):
    def rot(lock):
        nvidia = lock["stack"]["nvidia"]
        nvidia["base"]["image"] = "nvidia/cuda:11.2.1-runtime-ubuntu20.04"
        nvidia["packages"][0]["version"] = "8.1.0.78-1+cuda11.2"
        # Without its own pin, apt takes a libnvinfer7 that the plugin refuses.
        del nvidia["tensorrt"]["packages"][1]
        lock["python"]["packages"] = [lock["python"]["packages"][0] | {"file": "linux-64/python-3.9.99-0.conda"}]
        lock["wheels"] = [lock["wheels"][0] | {"sha256": "0" * 64}]

    folder = copy_of(TF28, tmp_path / "rotten", rot)
    before = (folder / "image.lock.json").read_bytes()
    said = builder("lock", "--verify", folder, status=1, **settings).stdout
    assert "11.2.1-runtime-ubuntu20.04: its registry has no such tag" in said
    assert "libcudnn8=8.1.0.78-1+cuda11.2: the repository has 8.1.0.77-1+cuda11.2, " in said
    assert "depends on libnvinfer7 (= 7.2.2-1+cuda11.0), but apt would take 7.2.3-1+cuda11.1" in said
    assert "python-3.9.99-0.conda: the channel has no such file" in said
    assert "the index has no file with its hash" in said
    assert (folder / "image.lock.json").read_bytes() == before


def test_verify_does_not_pass_what_it_cannot_reach(settings, tmp_path):
    closed = {"BUILDER_NVIDIA_MIRROR": f"http://someone:{PASSWORD}@{closed_address()}"}
    result = builder("lock", "--verify", copy_of(TF28, tmp_path / "x", shrink), status=3, **(settings | closed))
    assert "unknown  6 of them: 127.0.0.1" in result.stdout
    assert PASSWORD not in result.stdout + result.stderr
