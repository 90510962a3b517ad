"""Which packages compile CUDA code, as their files tell."""

import pytest

from builder.project.extensions.reading import read_build
from builder.project.find import read_project
from builder.project.local.reading import manifests_at
from tests.unit.project.files import noted, write

TORCH = "from torch.utils.cpp_extension import CppExtension, CUDAExtension\n"
WITH_CUDA = TORCH + "setup(name='ops', ext_modules=[CUDAExtension('ops._C', glob('src/*'))])"
CMAKE_BACKEND = """
[build-system]
requires = ["scikit-build-core", "torch==1.0"]
build-backend = "scikit_build_core.build"
[project]
name = "ops"
"""


def build_of(folder, files):
    write(folder, files)
    return read_build(folder, manifests_at(folder))


@pytest.mark.parametrize(
    ("files", "has_cuda", "needs_a_stage"),
    [
        ({"setup.py": WITH_CUDA}, True, True),
        ({"setup.py": WITH_CUDA.replace("\n", "\r\n").encode("utf-16")}, True, True),
        ({"setup.py": "setup(ext_modules=[Extension('a', ['a.cu'])])"}, True, True),
        ({"setup.py": "from tools.make import modules\nsetup(**modules)", "tools/make.py": WITH_CUDA}, True, True),
        ({"setup.py": TORCH + "setup(ext_modules=[CppExtension('a', ['a.cpp'])])  # CUDAExtension"}, False, True),
        ({"setup.py": "setup(ext_modules=[Extension('a', ['a.c'])])"}, False, False),
        ({"setup.py": "import torch\nsetup(package_data={'a': ['*.cu']})"}, False, False),
        ({"pyproject.toml": CMAKE_BACKEND, "CMakeLists.txt": "project(a\n  LANGUAGES CXX CUDA)"}, True, True),
        ({"pyproject.toml": CMAKE_BACKEND, "gpu/CMakeLists.txt": "if(X)\n  ENABLE_LANGUAGE(CUDA)"}, True, True),
        ({"pyproject.toml": CMAKE_BACKEND, "CMakeLists.txt": "# enable_language(CUDA)\nproject(cuda)"}, False, True),
        ({"pyproject.toml": CMAKE_BACKEND, "examples/CMakeLists.txt": "project(a CUDA)"}, False, True),
        ({"setup.py": "setup(name='a')", "CMakeLists.txt": "project(a CUDA)"}, False, False),
    ],
)
def test_cuda_code_is_recognised(tmp_path, files, has_cuda, needs_a_stage):
    build = build_of(tmp_path, files)
    assert (build.has_cuda, build.needs_a_stage) == (has_cuda, needs_a_stage)


def test_tools_are_those_listed_and_those_imported_but_never_the_framework(tmp_path):
    script = "import numpy, tqdm, json\nos.getenv('OPS_FORCE_BUILD')\n" + WITH_CUDA.replace(
        "name=", "setup_requires=['ninja'], install_requires=['tqdm', 'six'], name="
    )
    build = build_of(tmp_path, {"setup.py": script})
    assert set(build.tools) == {"ninja", "numpy", "tqdm", "setuptools", "wheel"}
    assert (build.frameworks, build.force_variables) == (("torch",), ("OPS_FORCE_BUILD",))

    build = build_of(tmp_path / "other", {"pyproject.toml": CMAKE_BACKEND})
    assert (build.tools, build.frameworks) == (("scikit-build-core", "cmake"), ("torch",))


@pytest.mark.parametrize(
    ("setups", "taken"),
    [
        (["models/ops"], ["models/ops"]),
        ([".", "csrc/optional"], ["."]),
        (["examples/ops", "build/lib", ".venv/ops"], []),
    ],
)
def test_extension_that_no_file_installs_is_added(tmp_path, setups, taken):
    write(tmp_path, {"requirements.txt": "torch==2.4.1\ntqdm"} | {f"{each}/setup.py": WITH_CUDA for each in setups})
    found = read_project(tmp_path)
    assert [package.path for package in found.local if package.build] == taken
    assert noted(found, "no file installs") == bool(taken)


def test_extension_alone_is_a_project(tmp_path):
    write(tmp_path, {"ops/setup.py": WITH_CUDA})
    assert [package.name for package in read_project(tmp_path).local] == ["ops"]


@pytest.mark.parametrize(("source", "needs_nvcc"), [("op/act.cu", True), ("op/act.cpp", False)])
def test_code_that_compiles_itself_wants_nvcc(tmp_path, source, needs_nvcc):
    code = "from torch.utils.cpp_extension import load\nfused = load('fused', sources)"
    write(tmp_path, {"requirements.txt": "torch", "op/act.py": code, source: ""})
    assert bool(read_project(tmp_path).needs_nvcc) == needs_nvcc
