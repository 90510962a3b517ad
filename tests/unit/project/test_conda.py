"""conda's environment files and exported lists."""

import subprocess
import sys

import pytest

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
        "from builder.project import conda, find",
        "assert 'rattler' not in sys.modules",
        "conda.add_conda('numpy=1.7', 'here', find.Dependencies())",
        "assert 'rattler' in sys.modules",
    ]
    result = subprocess.run([sys.executable, "-c", "; ".join(program)], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
