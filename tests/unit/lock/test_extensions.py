"""Locking packages that compile CUDA code, against servers on loopback."""

import json

import pytest
from packaging.version import Version

from builder.catalog.images import find_one
from builder.lock.prebuilt import fits
from tests.index import index_of, pytorch, sdist, wheel
from tests.link_page import link_page_of
from tests.unit.project.files import write

PURE, CP312 = "py3-none-any", "cp312-cp312-linux_x86_64"
CUDAS = {"2.4.1": "12.1", "2.5.0": "12.5", "1.12.1": "10.2"}
SETUP = """
import torch
from torch.utils.cpp_extension import CUDAExtension
setup(name={name!r}, version="1", setup_requires={tools!r}, install_requires=["six"], ext_modules=[CUDAExtension()])
os.getenv("FAST_FORCE_BUILD")
"""


def setup_of(name, tools=("ninja",)):
    return {"setup.py": SETUP.format(name=name, tools=list(tools))}


def spec(additions, torch="2.4.1"):
    return f"frameworks: {{torch: {torch}}}\npython: '3.12'\n{additions}"


@pytest.fixture(scope="module")
def index():
    plain = ("setuptools", "wheel", "ninja", "six", "tqdm", "cython", "gsplat", "torchvision")
    with index_of(
        *(pytorch(version, cuda, CP312) for version, cuda in CUDAS.items()),
        *(wheel(name, "1", {}, tag=PURE) for name in plain),
        pytorch("2.3.1", "12.1", CP312, requires=["numpy"]),
        *(wheel("numpy", version, {}, tag=PURE) for version in ("1.26", "2.0")),
        sdist("fast", "1", setup_of("fast")),
        sdist("faster", "1", setup_of("faster", ["fast"])),
        sdist("mmcv", "1.7", setup_of("mmcv")),
        sdist("mmcv", "2.2", setup_of("mmcv")),
        sdist("flash_attn", "1", setup_of("flash-attn")),
        days={"2.3.1": "2024-05-01", "1": "2024-01-01", "1.26": "2024-01-01", "2.0": "2024-09-01"},
    ) as server:
        yield server


def stage(folder, name):
    text = (folder / "Dockerfile.portable").read_text()
    return text[: text.index("# Stage that")] + text.split(f"AS compile-{name}\n")[1].split("\nFROM")[0]


def test_source_archive_gets_a_stage_with_pinned_tools_and_only_its_wheel_is_copied(lock_here, tmp_path):
    lock, said = lock_here(spec("pip: [fast]"))
    (extension,) = lock["added"]["compiled"]
    assert [tool["name"] for tool in extension["tools"]] == ["ninja", "wheel"]
    assert extension["variables"] == {"FAST_FORCE_BUILD": "TRUE"}
    assert "compiles fast for compute capability 7.0, 7.5, 8.0, 9.0" in said
    for flavor in ("nvidia", "portable"):
        image = (tmp_path / f"Dockerfile.{flavor}").read_text().rpartition("\nFROM ")[2]
        assert image.startswith("framework\n")
        assert "COPY --from=compile-fast /installed /" in image
        assert ("six==1" in image, "fast==1" in image, "CUDA_HOME" in image) == (True, False, False)
    assert "=nvidia/cuda:12.1.1-devel-ubuntu22.04" in (tmp_path / "Dockerfile.nvidia").read_text()


@pytest.mark.parametrize(("package", "of_base"), [("tqdm", "1.26"), ("fast", "2.0")])
def test_catalogs_base_is_shared_unless_an_extension_would_be_compiled_for_another_numpy(
    cli, lock_here, tmp_path, package, of_base
):
    cli("add", "torch==2.3.1", "--python", "3.12")
    lock_here(spec(f"as_of: 2025-01-01\npip: [{package}]", torch="2.3.1"))
    lock = find_one(str(tmp_path)).current_lock()
    assert f"numpy=={of_base}" in [each.exact for each in lock.wheels]
    assert "numpy==2.0" in [each.exact for each in lock.installed_wheels]


def test_other_additions_leave_the_stage_as_it_is(lock_here, tmp_path):
    lock_here(spec("pip: [fast]"))
    before = stage(tmp_path, "fast").rpartition("#")[0]
    lock_here(spec("pip: [tqdm, fast, flash-attn]\napt: [tree]\nenv: {A: b}\ncompile: {flash-attn: {env: {A: b}}}"))
    assert stage(tmp_path, "fast").rpartition("#")[0] == before


def test_settings_of_a_build_reach_only_its_stage_and_stay_text(lock_here, tmp_path):
    awkward = '$(id) "x"\nRUN y'
    settings = f"compile:\n  Fast: {{env: {{Max_Jobs: {json.dumps(awkward)}}}, pip: cython, apt: libeigen3-dev}}"
    lock_here(spec(f"pip: [fast]\n{settings}"))
    own = stage(tmp_path, "fast")
    image = (tmp_path / "Dockerfile.portable").read_text().rpartition("\nFROM ")[2]
    for text in (json.dumps(f"Max_Jobs={awkward}"), "cython==1", "libeigen3-dev"):
        assert (text in own, text in image) == (True, False)


@pytest.mark.parametrize("form", ["compile: [Plain_C]", "compile:\n  plain-c:", "compile: {plain-c: {}}"])
def test_naming_a_source_has_it_compiled(lock_here, tmp_path, form):
    write(tmp_path, {"setup.py": "setup(name='plain-c', ext_modules=[Extension('a', ['a.c'])])"})
    lock, said = lock_here(spec(f"local: [.]\n{form}"))
    assert [(each["name"], each["has_kernels"]) for each in lock["added"]["compiled"]] == [("plain-c", False)]
    assert "expects no GPU code" in said


@pytest.mark.parametrize(
    ("additions", "is_compiled"),
    [
        ("pip: [mmcv]", True),
        ("pip: [mmcv]\ncompile: {mmcv: {skip: true}}", False),
        ("pip: [mmcv<2]", False),
        ("pip: [mmcv<2]\ncompile: mmcv", True),
    ],
)
def test_cuda_code_that_is_only_on_request_or_is_skipped_gets_no_stage(lock_here, additions, is_compiled):
    lock, said = lock_here(spec(additions))
    assert ("compiled" in lock["added"], "come as wheels" in said) == (is_compiled, False)


def test_extension_that_another_needs_to_build_comes_first(lock_here, tmp_path):
    lock, _ = lock_here(spec("pip: [faster, fast]"))
    fast, faster = lock["added"]["compiled"]
    assert (fast["name"], faster["built_against"]) == ("fast", ["fast"])
    assert "six" in [tool["name"] for tool in faster["tools"]]
    assert "COPY --from=compile-fast /installed /" in stage(tmp_path, "faster")


def test_repository_is_named_and_pinned_by_its_commit(lock_here, repository):
    address, commit = repository({f"bindings/{name}": text for name, text in setup_of("from-git").items()})
    lock, _ = lock_here(spec(f"pip: ['{address}@v1#subdirectory=bindings']"))
    assert lock["added"]["sources"] == [f"from-git @ {address}@{commit}#subdirectory=bindings"]
    assert [each["name"] for each in lock["added"]["compiled"] + lock["added"]["wheels"]] == ["from-git", "six"]
    assert "no branch, tag or commit 'v2'" in lock_here(spec(f"pip: ['{address}@v2']"), status=2)


def test_local_extension_outdates_its_lock_only_with_a_new_tool(lock_here, cli, tmp_path):
    write(tmp_path / "ops", setup_of("ops") | {"a.cu": ""})
    lock, _ = lock_here(spec("local: [ops]"))
    assert [each["name"] for each in lock["added"]["compiled"]] == ["ops"]
    write(tmp_path / "ops", {"a.cu": "// edited"})
    cli("render", "--check", tmp_path)
    write(tmp_path / "ops", setup_of("ops", ["cython"]))
    cli("render", "--check", tmp_path, status=1)


@pytest.mark.parametrize(
    ("additions", "is_kept"), [("pip: [gsplat]", True), ("nvcc: true", True), ("pip: [gsplat]\nnvcc: false", False)]
)
def test_nvcc_stays_for_what_compiles_as_it_runs(lock_here, tmp_path, additions, is_kept):
    lock_here(spec(additions))
    text = (tmp_path / "Dockerfile.portable").read_text()
    assert ("\nFROM compiler\n" in text, "CUDA_HOME" in text, 'builder.nvcc="12.1"' in text) == (is_kept,) * 3
    assert "workshop" not in text


def test_cards_become_targets(lock_here):
    lock, _ = lock_here(spec("pip: [fast, flash-attn]\ngpus: [H100, rtx 4090, '8.9', sm_80]"))
    assert {tuple(each["targets"]) for each in lock["added"]["compiled"]} == {("8.0", "8.9", "9.0")}
    lock, _ = lock_here(spec("pip: [flash-attn]"))
    assert lock["added"]["compiled"][0]["targets"] == ["8.0", "9.0"]


@pytest.mark.parametrize(
    ("additions", "words"),
    [
        ("pip: [fast]\ngpus:\n- T4\n- RTX 5090", ["image.yaml:6", "CUDA 12.8 or later", "PyTorch 2.7 has a build"]),
        ("pip: [fast]\ngpus: [K80]", ["a CUDA before 12.0", "PyTorch 2.4 has a build for CUDA 11.8"]),
        ("pip: [flash-attn]\ngpus: [T4]", ["flash-attn needs compute capability 8.0"]),
        ("gpus: [Voodoo 5]", ["does not know", "A100"]),
        ("gpus: '12.4'", ["version of CUDA"]),
        ("gpus: T4, A100", ["several GPUs"]),
        ("pip: [fast]\ncompile: {fast: {pip: 'a @ git+https://git.example/a'}}", ["only tools from an index"]),
        ("compile: {fats: {}}", ["no package named fats"]),
        ("compile: {fast: {MAX_JOBS: 2}}", ["unknown key 'max_jobs' under compile", "`env`"]),
    ],
)
def test_what_cannot_be_served_is_refused_with_the_remedy(lock_here, additions, words):
    error = lock_here(spec(additions), status=2)
    assert [word for word in words if word not in error] == []


def test_portable_flavor_takes_an_earlier_nvcc_where_it_lacks_the_images(lock_here):
    lock, said = lock_here(spec("pip: [fast]", torch="2.5.0"))
    assert lock["added"]["compiler"]["portable_cuda"] == "12.4"
    assert "no nvcc 12.5, and takes 12.4" in said


def test_flavor_with_no_nvcc_has_no_dockerfile_and_says_so(lock_here, cli, monkeypatch, tmp_path):
    monkeypatch.setattr("builder.lock.devel._conda_toolkit", lambda *arguments: [])
    _, said = lock_here(spec("pip: [fast]"))
    assert "Only the nvidia flavor" in said
    assert [path.name for path in tmp_path.glob("Dockerfile*")] == ["Dockerfile.nvidia"]
    assert "cannot compile fast" in cli("render", tmp_path, "--flavor", "portable", status=2).stderr
    assert cli("render", "--check", tmp_path).stdout.startswith("1 ")


def test_cuda_with_no_nvcc_at_all_is_refused(lock_here):
    assert "neither flavor has an nvcc for CUDA 10.2" in lock_here(spec("pip: [fast]", torch="1.12.1"), status=2)


@pytest.mark.parametrize(
    ("offered", "wanted", "taken"),
    [
        (["1+pt24cu118", "1+pt24cu121", "1+pt24cu124", "1+pt25cu121", "1+pt24cpu"], "fast", "1+pt24cu121"),
        (["0.9+cu12torch2.4cxx11abifalse", "0.9+cu12torch2.4cxx11abitrue"], "fast", "0.9+cu12torch2.4cxx11abifalse"),
        (["0.9+pt24cu121"], "fast>=1", "1"),
        (["1+pt25cu121", "2+pt24cu118"], "fast", "1"),
        (["1+pt24cu121", "1+pt25cu121"], "fast==1+pt25cu121", "1+pt25cu121"),
    ],
)
def test_prebuilt_wheel_is_preferred_if_it_fits(lock_here, offered, wanted, taken):
    with link_page_of(*(wheel("fast", version, {}, tag=CP312) for version in offered)) as server:
        lock, _ = lock_here(spec(f"pip: [{wanted}]\nfind_links: {server.page}"))
    assert {each["name"]: each["version"] for each in lock["added"]["wheels"]}["fast"] == taken
    assert ("compiled" in lock["added"]) == ("+" not in taken)


def test_wheels_for_another_pytorch_alone_are_refused_by_name(lock_here):
    with link_page_of(wheel("scatter", "1+pt25cu121", {}, tag=CP312)) as server:
        error = lock_here(spec(f"pip: [scatter]\nfind_links: {server.page}"), status=2)
    assert "not built for PyTorch 2.4.1 on CUDA 12.1: 1+pt25cu121" in error


@pytest.mark.parametrize(
    ("image", "build", "does_fit"),
    [
        ("torch-2.1-cuda12.1", "pt21cu121", True),
        ("torch-2.1-cuda12.1", "pt210cu128", False),
        ("torch-2.10-cuda12.8", "pt210cu128", True),
        ("torch-2.10-cuda12.8", "pt21cu121", False),
        ("torch-2.4-cuda12.1", "pt2.4.0cu121", True),
        ("torch-2.7-cuda12.6", "cu12torch2.7cxx11abiTRUE", True),
        ("torch-2.7-cuda12.6", "cu12torch2.7cxx11abiFALSE", False),
        ("tf-2.8-cuda11.2", "cu113", True),
        ("tf-2.8-cuda11.2", "cu121", False),
    ],
)
def test_name_of_a_build_is_read(image, build, does_fit):
    assert fits(Version(f"1+{build}"), find_one(image).current_lock()) == does_fit


def test_init_reads_a_source_even_with_no_lock(lock_here, cli, tmp_path):
    write(tmp_path, {"requirements.txt": "torch==2.4.1\nfaster\ntqdm"})
    assert cli("init", "--json", "--no-lock").json["compiles"] == ["faster"]


def test_init_takes_the_framework_of_a_build_and_names_what_compiles(lock_here, cli, tmp_path):
    write(tmp_path, {"requirements.txt": "fast\ngsplat", "ops/setup.py": setup_of("ops")["setup.py"]})
    answer = cli("init", "--json", "--as-of", "2026-02-01").json
    assert (list(answer["frameworks"]), answer["compiles"]) == (["torch"], ["fast", "ops", "gsplat"])
