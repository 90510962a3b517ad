"""conda's environment files and exported lists."""

import subprocess
import sys

import pytest

from builder.project.environment import is_environment
from tests.command import ROOT
from tests.unit.project.files import noted, read, refusal

ENVIRONMENT = """\
name: paper
dependencies:
  - python=3.8.5
  - pytorch::pytorch=1.7.0
  - cudatoolkit=11.0.221=h6bb024c_0
  - numpy>=1.19,<1.22
  - zlib=1.2.11=h7b6447c_3
  - ffmpeg
  - pip:
    - einops==0.3.0
"""


def environment(*entries):
    return {"environment.yml": "dependencies:\n" + "".join(f"  - {entry}\n" for entry in entries)}


def test_environment_names_python_and_cuda(tmp_path):
    found = read(tmp_path, {"environment.yml": ENVIRONMENT})
    assert found.listing() == ("torch==1.7.0.*", "numpy<1.22,>=1.19", "einops==0.3.0")
    assert (found.cuda, found.system, found.allows("3.8"), found.allows("3.9")) == ("11.0", ["ffmpeg"], True, False)
    assert noted(found, "zlib")


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ("numpy=1.7", "numpy==1.7.*"),
        ("numpy=1.7=py38_0", "numpy==1.7"),
        ("numpy 1.7.* py38_0", "numpy==1.7.*"),
        ("numpy=*=*cuda*", "numpy"),
        ("numpy >= 1.7, !=1.8.*", "numpy!=1.8.*,>=1.7"),
        ("conda-forge/linux-64::numpy==1.7", "numpy==1.7"),
        ("numpy[version='>=1.7']", "numpy>=1.7"),
    ],
)
def test_condas_range_becomes_pips(tmp_path, entry, line):
    found = read(tmp_path, environment(entry))
    assert (found.listing(), found.notes) == ((line,), [])


@pytest.mark.parametrize("entry", ["ray=1.7|1.8", "ray>=1.7|<1", "ray=9e", "ray[tune]"])
def test_what_pip_is_not_given_gets_a_note(tmp_path, entry):
    found = read(tmp_path, environment(entry))
    assert found.listing() == ("ray",)
    assert noted(found, "ray")


@pytest.mark.parametrize("entry", ["{a: b}", "numpy $(id)", "numpy 1 or later", "pip: numpy"])
def test_wrong_entry_is_pointed_at(tmp_path, entry):
    assert refusal(tmp_path, environment(entry)).where.startswith(f"{tmp_path / 'environment.yml'}:2")


@pytest.mark.parametrize(
    "export",
    [
        "libgcc-ng=9.1.0=hdf_0\npytorch=1.9.0=py3.8_cuda11.1_cudnn8.0.5_0\ntqdm=4.61.2=pypi_0\n",
        "# platform: linux-64\nlibgcc-ng\npytorch=1.9.0=py3.8_cuda11.1_cudnn8.0.5_0\ntqdm==4.61.2\n",
        "@EXPLICIT\nhttps://m.invalid/linux-64/pytorch-1.9.0-py3.8_cuda11.1_cudnn8.0.5_0.tar.bz2#00ff\n"
        "https://m.invalid/noarch/tqdm-4.61.2-pyhd_1.conda\n",
    ],
)
def test_export_is_known_by_its_header_or_by_all_of_its_lines(tmp_path, export):
    found = read(tmp_path, {"requirements.txt": export})
    assert (found.listing(), found.cuda) == (("torch==1.9.0", "tqdm==4.61.2"), "11.1")


def test_rattler_is_loaded_only_for_condas_files_and_lets_python_exit_cleanly():
    """Its solver's threads can crash Python's shutdown. Its parser must start none."""
    program = [
        "import sys",
        "from builder.project import dependencies",
        "from builder.project.conda import packages",
        "assert 'rattler' not in sys.modules",
        "packages.add_conda('numpy=1.7', 'here', dependencies.Dependencies())",
        "assert 'rattler' in sys.modules",
    ]
    result = subprocess.run([sys.executable, "-c", "; ".join(program)], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_selectors_keep_only_what_is_for_linux(tmp_path):
    entries = ["a  # [win]", "b  # [linux and not aarch64]", "c # [not unix]", "d # [optional]", "sel(osx): e", "pip:"]
    found = read(tmp_path, environment(*entries))
    assert (found.listing(), noted(found, "other platforms: a, c, e.")) == (("b", "d"), True)


def test_package_that_is_left_out_is_either_supplied_or_said_to_be_lacking(tmp_path):
    supplied = ["zlib=1.2=h7b_3", "libgcc-ng", "cudnn=8.2"]
    lacking = ["libxc", "rust", "pytorch3d", "unheard-of=1.0=h7b_0"]
    found = read(tmp_path, environment(*supplied, *lacking))
    assert (found.listing(), len(found.notes)) == ((), 2)
    assert noted(found, "their own", ": zlib, libgcc-ng, cudnn.")
    assert noted(found, "LACKS", "`apt`", ": libxc, rust, pytorch3d, unheard-of.")


def test_programs_come_from_apt_or_from_their_makers_wheels(tmp_path):
    found = read(tmp_path, environment("colmap=3.9=gpu_1", "nodejs", "libaio", "cmake=3.26=h07_0", "ninja"))
    assert found.listing() == ("cmake==3.26", "ninja")
    assert found.system == ["colmap", "nodejs", "npm", "libaio-dev"]


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ("tensorflow-gpu=2.4.1=h30adc30_0", "tensorflow-gpu==2.4.1"),
        ("graphviz=0.20=pypi_0", "graphviz==0.20"),
        ("faiss", "faiss-cpu"),
        ("onnxruntime=*=*cuda*", "onnxruntime-gpu"),
        ("librosa", "librosa"),
    ],
)
def test_python_package_is_known_whatever_its_build_is_called(tmp_path, entry, line):
    assert read(tmp_path, environment(entry)).listing() == (line,)


@pytest.mark.parametrize(
    ("entry", "cuda", "needs_nvcc"),
    [
        ("nvidia/label/cuda-11.8.0::cuda", "11.8", True),
        ("cuda-nvcc=12.1", "12.1", True),
        ("cudatoolkit-dev", None, True),
        ("cuda-version=12", "12", False),
        ("cuda-version<12.5", None, False),
        ("cudatoolkit>=10", None, False),
        ("pytorch=2.5.1=cuda126_py312_303", "12.6", False),
    ],
)
def test_cuda_and_the_need_for_nvcc_are_told(tmp_path, entry, cuda, needs_nvcc):
    found = read(tmp_path, environment(entry))
    assert (found.cuda, bool(found.needs_nvcc)) == (cuda, needs_nvcc)


def test_cupy_is_the_wheel_for_a_cuda_that_is_named_later(tmp_path):
    found = read(tmp_path, environment("cupy=12.1", "cudatoolkit=11.8"))
    assert (found.listing(), found.from_conda) == (("cupy-cuda11x==12.1.*",), {"cupy-cuda11x"})


def test_package_of_someones_own_channel_gets_a_warning(tmp_path):
    found = read(tmp_path, environment("our-lab::tools", "conda-forge::tqdm"))
    assert (noted(found, "our-lab::tools"), noted(found, "tqdm")) == (True, False)


def test_pips_pin_replaces_condas_and_variables_are_noted(tmp_path):
    text = "dependencies:\n- numpy=1.19\n- pip:\n  - numpy==1.21.0\nvariables:\n  SEED: 1\nprefix: /opt/env"
    found = read(tmp_path, {"environment.yml": text})
    assert (found.listing(), found.from_conda) == (("numpy==1.21.0",), set())
    assert (noted(found, "numpy"), noted(found, "SEED")) == (True, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name: a\ndependencies: [python=3.9]", True),
        ("channels: [pytorch]\ndependencies: [einops]", True),
        ("dependencies:\n- pip:\n  - torch", True),
        ("apiVersion: v2\nname: chart\ndependencies:\n- name: redis\n  version: 1.0", False),
        ("name: app\ndependencies:\n  http: ^1.0.0", False),
        ("test:\n  dependencies: [python]", False),
        ("channels: [a]\ndependencies:\n\t- torch", True),
        ("dependencies: [common, nginx]", False),
        ("dependencies: " + "[" * 5000, False),
        ("dependencies: [\0", False),
    ],
    ids=range(10),
)
def test_environment_is_known_by_its_content(tmp_path, text, expected):
    (tmp_path / "any.yaml").write_text(text)
    assert is_environment(tmp_path / "any.yaml") is expected


def test_aliases_are_written_out_and_lines_keep_their_numbers(tmp_path):
    text = "x: &ours\n- einops\n- tqdm\ny: &python python=3.9\ndependencies:\n- *python\n- pip: *ours\n"
    found = read(tmp_path, {"environment.yml": text})
    assert (found.listing(), found.pythons) == (("einops", "tqdm"), ["3.9"])
    assert refusal(tmp_path, {"environment.yml": text + "- numpy $(id)"}).where.endswith(":8")


def test_aliases_without_end_are_refused(tmp_path):
    doubling = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert "aliases" in refusal(tmp_path, {"environment.yml": doubling}).summary
    assert "aliases" in refusal(tmp_path, {"environment.yml": "dependencies: &a [*a]"}).summary
