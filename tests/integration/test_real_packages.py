"""Real GPU packages, in sets that are known to be sound or broken."""

import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

from builder.probes.elf import sections
from builder.probes.fat_binary import code_of, fat_binaries
from tests.command import REPOSITORY, TF28, builder, by_id, environment_with, having
from tests.integration.engine import build

pytestmark = pytest.mark.network
SLOW = pytest.mark.slow
PYTHON_SIDE = ("numpy==1.26.4", "pillow==10.4.0", "pyyaml==6.0.2", "setuptools==75.1.0", "fastrlock==0.8.2")
# By release of PyTorch: what is added with no regard for its requirements, and the advice if that is broken. Each was
# confirmed by calling the package, or the library that it opens. NVIDIA's wheels are on the loader's path.
BESIDE_PYTORCH = {
    "2.4.1": {
        "torchvision==0.19.1 torchaudio==2.4.1 xformers==0.0.28.post1 ctranslate2==4.5.0": {},
        "ctranslate2==4.6.3": {},
        "torchvision==0.18.1": {"torchvision": "torchvision==0.19.1"},
        "torchaudio==2.3.1 ctranslate2==4.4.0": {
            "torchaudio": "torchaudio==2.4.1",
            "ctranslate2": "ctranslate2>=4.5.0",
        },
        "torchaudio==2.5.1 torchtext==0.18.0": {"torchaudio": "torchaudio==2.4.1", "torchtext": "for PyTorch 2.3"},
        # Its metadata asks for PyTorch 2.4.0, and it works.
        "torchvision==0.19.0": {},
    },
    "2.3.1": {
        "torchvision==0.18.1 torchaudio==2.3.1 ctranslate2==4.4.0 cupy-cuda12x==13.3.0": {},
        "torchaudio==2.4.1 xformers==0.0.28.post1 cupy-cuda11x==13.3.0 ctranslate2==4.5.0": {
            "torchaudio": "torchaudio==2.3.1",
            "xformers": "xformers==0.0.27",
            "cupy-cuda11x": "cupy-cuda12x",
            "ctranslate2": "ctranslate2==4.4.0",
        },
    },
}


def report(environment, *arguments, status, on_path=True):
    folders = map(str, environment.glob("lib/*/site-packages/nvidia/*/lib")) if on_path else []
    options = {"status": status, "LD_LIBRARY_PATH": ":".join(folders)}
    return json.loads(builder("test", "--python", environment, "--json", *arguments, **options).stdout)


def faults(found):
    """The details of the failed checks, by their package."""
    failed = [check for check in found["checks"] if check["status"] == "failed" and "@" in check["id"]]
    return {check["id"].partition("@")[2]: check["detail"] for check in failed}


@pytest.fixture
def venv(tmp_path):
    yield tmp_path / "venv"
    # pytest would keep its gigabytes.
    shutil.rmtree(tmp_path / "venv", ignore_errors=True)


def test_ctranslate2_alone_needs_a_cublas_that_its_metadata_does_not_name(venv):
    found = report(environment_with(venv, "ctranslate2==4.6.3"), "--gpu", "RTX 5090", "--driver", "570.86", status=1)
    assert (found["packages"], having("failed", by_id(found))) == ({"ctranslate2": "4.6.3"}, {"late@ctranslate2"})
    assert "nvidia-cublas-cu12" in faults(found)["ctranslate2"]
    assert found["fits"][0]["runs"] == "after compiling"


def test_needs_of_ctranslate2_has_what_it_opens_late():
    needs = json.loads(builder("needs", "ctranslate2==4.5.0", "--json").stdout)
    assert (needs["cuda"], needs["cudnn"], needs["optional_libraries"]) == ("12.2", "9", ["libnccl.so.2"])
    assert {"libcublas.so.12", "libcudnn_ops.so.9"} < set(needs["libraries"])
    assert needs["compute_capabilities"][-2:] == ["sm_86", "compute_86"]


@pytest.mark.docker
def test_build_tags_no_image_whose_added_package_is_for_another_cuda(client, tf28, tmp_path):
    spec = tmp_path / "whisper.yaml"
    spec.write_text(f"extends: {TF28}\npip: [ctranslate2==4.5.0]")
    built = build(spec, "portable", status=1)
    client.images.remove(built["id"], noprune=True)
    assert (built["tag"], having("failed", by_id(built["report"]))) == (None, {"late@ctranslate2"})


@SLOW
@pytest.mark.docker
def test_list_and_run_judge_an_added_package_as_test_does(client, tf28, tmp_path, nvml):
    spec = tmp_path / "search.yaml"
    spec.write_text(f"extends: {TF28}\npip: [cupy-cuda11x==12.3.0]")

    def listed(gpu, driver):
        (entry,) = json.loads(builder("list", spec, "--gpu", gpu, "--driver", driver, "--json").stdout)
        return entry["fit"]

    assert listed("A100", "550.54")["runs"] == "unknown"
    tag = build(spec, "portable")["tag"]
    assert tag.startswith(REPOSITORY)
    for gpu, driver, status in [("A100", "550.54", 0), ("H100", "550.54", 0), ("RTX 5090", "550.54", 1)]:
        tested = builder("test", tag, "--gpu", gpu, "--driver", driver, "--json", status=status)
        assert json.loads(tested.stdout)["fits"][0]["runs"] == listed(gpu, driver)["runs"]
    assert "cached  Checks" in build(spec, "portable")["stderr"]


@SLOW
@pytest.mark.parametrize("torch", BESIDE_PYTORCH)
def test_every_broken_package_is_named_with_the_release_that_fits_and_no_sound_one(venv, torch):
    for added, broken in BESIDE_PYTORCH[torch].items():
        environment_with(venv, "--exact", f"torch=={torch}", *PYTHON_SIDE)
        found = faults(report(environment_with(venv, "--no-deps", *added.split()), status=1 if broken else 0))
        assert set(found) == set(broken), added
        assert all(advice in found[package] for package, advice in broken.items())


@SLOW
@pytest.mark.parametrize(
    ("requirements", "finds_wheels"),
    [(["ctranslate2==4.6.3", "nvidia-cublas-cu12==12.1.3.1"], False), (["cupy-cuda12x[ctk]==14.3.0"], True)],
)
def test_nvidias_wheels_must_be_on_the_path_unless_the_package_finds_them(venv, requirements, finds_wheels):
    environment_with(venv, *requirements)
    report(venv, status=0)
    found = faults(report(venv, status=0 if finds_wheels else 1, on_path=False))
    assert all("LD_LIBRARY_PATH" in detail for detail in found.values())


@SLOW
def test_vllm_and_all_that_it_brings_pass_with_no_driver(venv):
    environment_with(venv, "vllm==0.10.2", "bitsandbytes==0.48.2")
    found = report(venv, "--gpu", "T4", "--gpu", "H100", status=0)
    names = ("vllm", "bitsandbytes", "xformers", "torchvision", "torchaudio", "triton")
    assert {f"{check}@{name}" for name in names for check in ("binaries", "late", "cuda")} < having(
        "passed", by_id(found)
    )
    assert [fit["runs"] for fit in found["fits"]] == ["natively", "natively"]


@SLOW
def test_reader_of_fat_binaries_agrees_with_cuobjdump(venv):
    # LZ4 and zstd, the suffixes a and f, and relocatable code are all among these.
    packages = ["cupy-cuda12x==13.6.0", "xformers==0.0.32.post2", "torchaudio==2.11.0", "bitsandbytes==0.50.2"]
    environment_with(venv, "--no-deps", *packages, "ctranslate2==4.5.0", "nvidia-cuda-cuobjdump")
    cuobjdump = next(venv.rglob("bin/cuobjdump"))
    compared = 0
    for path in [path for path in venv.rglob("*.so*") if re.search(r"\.so[.\d]*$", path.name)]:
        with path.open("rb") as file:
            parts = [part for part in sections(file) if part.name == ".nv_fatbin"]
            fat = [each for part in parts for each in fat_binaries(file, part.offset, part.offset + part.size)]
            ours = Counter(code_of(file, entry) for entries in fat for entry in entries)
        # This cuobjdump refuses some cubins of the CUDAs before 12.8 in bitsandbytes.
        if not ours or re.search(r"bitsandbytes_cuda1(1|2[0-7])", path.name):
            continue
        listing = subprocess.check_output([cuobjdump, path], text=True)
        entries = re.findall(r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)", listing)
        assert ours == Counter(f"{'sm' if kind == 'elf' else 'compute'}_{gpu}" for kind, gpu in entries), path
        compared += 1
    assert compared >= 10
