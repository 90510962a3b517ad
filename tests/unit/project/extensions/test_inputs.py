"""What an edit must change before one of the project's packages is compiled again."""

import pytest

from builder.project.extensions.inputs import compile_inputs, python_code_in
from tests.unit.project.files import write

PROJECT = {
    "setup.py": "from helpers import flags\nsetup(name='ops', long_description=open('README.md').read(), "
    "version=find_in('ops/__init__.py'), ext_modules=[CUDAExtension('ops._C', ['ops/csrc/a.cu'])])",
    "pyproject.toml": "[project]\nname = 'ops'\ndependencies = ['six']",
    "helpers.py": "flags = []",
    "README.md": "Ops",
    "requirements.txt": "torch",
    "ops/__init__.py": "import torch\n__version__ = '1.0'\n",
    "ops/model.py": "",
    "ops/csrc/a.cu": "",
    "ops/csrc/a.h": "",
    "other/setup.py": "",
    "other/b.cu": "",
}


def inputs_of(folder, path="."):
    inputs = compile_inputs(folder, path, [each for each in (".", "other") if each != path])
    return {name: each if isinstance(each, str) else each.read_text() for name, each in inputs.items()}


@pytest.mark.parametrize(
    ("edit", "compiles_again"),
    [
        ({"ops/csrc/a.cu": "// edited"}, True),
        ({"ops/csrc/new.cuh": ""}, True),
        ({"helpers.py": "flags = ['-O3']"}, True),
        ({"ops/__init__.py": "__version__ = '2.0'\n"}, True),
        ({"pyproject.toml": "[project]\nname = 'ops'\n[tool.scikit-build]\ncmake.args = ['-DX']"}, True),
        ({"ops/model.py": "# edited", "train.py": "", "ops/layers/__init__.py": "", "ops/layers/a.py": ""}, False),
        ({"ops/__init__.py": "from . import model\n__version__ = '1.0'\n__all__ = ['model']"}, False),
        ({"README.md": "More", "requirements.txt": "torch\ntqdm", "NOTES.md": "", "image.yaml": ""}, False),
        ({"pyproject.toml": "[project]\nname = 'ops'\ndependencies = ['six', 'tqdm']"}, False),
        ({"other/b.cu": "// edited", "other/setup.py": "# edited"}, False),
        ({"build/temp/a.cu": "", "ops/_C.so": "", ".env": "TOKEN=1", "data/a.h": ""}, False),
    ],
)
def test_only_what_the_compiler_reads_counts(tmp_path, edit, compiles_again):
    write(tmp_path, PROJECT)
    before = inputs_of(tmp_path)
    write(tmp_path, edit)
    assert (inputs_of(tmp_path) != before) == compiles_again


def test_build_finds_the_files_that_it_names(tmp_path):
    write(tmp_path, PROJECT)
    inputs = inputs_of(tmp_path)
    assert (inputs["README.md"], inputs["ops/__init__.py"]) == ("", "__version__ = '1.0'\n")
    assert set(inputs_of(tmp_path, "other")) == {"other/setup.py", "other/b.cu"}


def test_header_beside_the_package_comes_if_its_build_looks_there(tmp_path):
    write(tmp_path, {"other/setup.py": "setup(include_dirs=['../common'])", "common/a.h": ""})
    assert "common/a.h" in inputs_of(tmp_path, "other")


def test_link_out_of_the_project_is_not_followed(tmp_path):
    write(tmp_path, {"project/setup.py": "", "secret.h": "key"})
    (tmp_path / "project/a.h").symlink_to(tmp_path / "secret.h")
    assert set(inputs_of(tmp_path / "project")) == {"setup.py"}


def test_only_the_packages_python_code_is_copied_for_the_checks(tmp_path):
    write(tmp_path, PROJECT | {"tests/__init__.py": "", "ops/token.json": "", "settings.py": ""})
    assert {path.name for path in python_code_in(tmp_path, "ops")} == {"__init__.py", "model.py"}
    assert {path.parent.name for path in python_code_in(tmp_path, "ops")} == {"ops"}
