"""Packages whose code is in the project's folder."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from builder.project.local.follow import follow_local_paths, read_local_package
from builder.support.errors import BadInput
from tests.unit.project.files import noted, read, write

WORKSPACE = {
    "pyproject.toml": """
        project = {name = "demo", version = "1.0", dependencies = ["torch", "six[fast]"]}
        [tool.uv]
        constraint-dependencies = ["core<9"]
        workspace.members = ["packages/*"]
        sources = {six = {workspace = true}, core = {path = "libs/core"}}
    """,
    "packages/six/pyproject.toml": """
        [project]
        name = "six"
        dependencies = ["torch", "core", "demo"]
        optional-dependencies = {fast = ["numba"], slow = ["sympy"]}
    """,
    "libs/core/setup.py": "setup(name='core', install_requires=['tqdm', 'six'])",
}


def followed(folder, files):
    found = read(folder, files)
    follow_local_paths(found, folder)
    return found


def lines(found):
    return [str(each) for each in found.requirements]


def test_workspace_is_followed_and_no_local_name_is_left_for_an_index(tmp_path):
    found = read(tmp_path, WORKSPACE)
    found.locked = [Requirement("six==1.16.0"), Requirement("tqdm==4.66.1")]
    follow_local_paths(found, tmp_path)
    assert {each.name: each.path for each in found.local} == {"demo": ".", "six": "packages/six", "core": "libs/core"}
    assert (lines(found), found.constraints) == (["torch", "numba", "tqdm"], [])
    assert found.locked == [Requirement("tqdm==4.66.1")]


def test_root_that_requires_nothing_stands_for_its_members(tmp_path):
    files = {"pyproject.toml": "tool.uv.workspace = {members = ['*'], exclude = ['b']}"}
    files |= {f"{name}/pyproject.toml": f"project = {{name = '{name}', dependencies = ['x{name}']}}" for name in "ab"}
    found = followed(tmp_path, files)
    assert (lines(found), [each.name for each in found.local]) == (["xa"], ["a"])


def test_requirement_on_a_local_package_brings_its_extra(tmp_path):
    setup = "setup(name='Demo', extras_require={'gpu': ['torch'], 'dev': ['ruff']})"
    found = followed(tmp_path, {"requirements.txt": "demo[gpu,absent]\n-e .", "setup.py": setup})
    assert (lines(found), noted(found, "no extra absent")) == (["torch"], True)


def test_file_that_the_package_reads_too_is_not_repeated(tmp_path):
    setup = "setup(name='demo', install_requires=open('requirements.txt').readlines())"
    found = followed(tmp_path, {"requirements.txt": "torch\npywin32\n-e .", "setup.py": setup})
    assert (lines(found), len(found.notes)) == (["torch"], 1)


def test_pyproject_overrules_an_older_setup_py(tmp_path):
    files = {"pyproject.toml": "project = {name = 'a', dependencies = ['torch>=2']}"}
    assert lines(followed(tmp_path, files | {"setup.py": "setup(install_requires=['torch<2'])"})) == ["torch>=2"]


def test_local_wheel_gives_its_requirements(tmp_path):
    metadata = (
        'Name: Lab\nVersion: 2.1\nRequires-Dist: tqdm\nRequires-Dist: torch; extra == "gpu"\nProvides-Extra: gpu\n'
    )
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("lab-2.1.dist-info/METADATA", metadata + 'Requires-Dist: ruff; extra == "dev"')
    name = "lab-2.1-py3-none-any.whl"
    found = followed(tmp_path, {"requirements.txt": f"{name}[gpu]", name: wheel.getvalue()})
    [package] = found.local
    assert (lines(found), package.name, package.version, package.import_from) == (["tqdm", "torch"], "lab", "2.1", ())


@pytest.mark.parametrize(
    ("path", "words"),
    [("absent", "git submodule"), ("../beside", "outside"), ("link", "outside"), ("data", "no pyproject.toml"),
     ("a.whl", "not a wheel")],
)  # fmt: skip
def test_path_with_no_package_gets_a_note_and_is_refused_in_a_spec(tmp_path, path, words):
    root = tmp_path / "project"
    write(tmp_path, {"beside/setup.py": "setup(name='a')", "project/data/a.csv": "", "project/a.whl": "text"})
    (root / "link").symlink_to(tmp_path / "beside")
    found = followed(root, {"requirements.txt": f"-e {path}"})
    assert (found.local, lines(found), noted(found, path, words)) == ([], [], True)
    with pytest.raises(BadInput):
        read_local_package(root, path)


@pytest.mark.parametrize(("kind", "is_compiled"), [("CUDAExtension", True), ("Extension", False)])
def test_extension_is_compiled_if_it_has_cuda_code_and_else_said_not_to_be(tmp_path, kind, is_compiled):
    setup = f"setup(name='knn', ext_modules=[{kind}('knn._C', sources)])"
    found = followed(tmp_path, {"requirements.txt": "ops/knn", "ops/knn/setup.py": setup})
    assert bool(found.local[0].build) == is_compiled
    assert noted(found, "Only the Python code", "knn") != is_compiled
    assert read_local_package(tmp_path, "ops/knn", {"knn": True}).build
    assert not read_local_package(tmp_path, "ops/knn", {"knn": False}).build


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        ({"pyproject.toml": "project.name = 'a'", "src/a/__init__.py": ""}, "lib/src"),
        ({"pyproject.toml": "project.name = 'a'", "src/kernel.cu": ""}, "lib"),
        ({"pyproject.toml": "project.name = 'a'\ntool.setuptools.packages.find.where = ['py']"}, "lib/py"),
        ({"pyproject.toml": "project.name = 'a'\ntool.hatch.build.targets.wheel.packages = ['py/a']"}, "lib/py"),
        ({"pyproject.toml": "tool.poetry = {name = 'a', packages = [{include = 'a', from = 'py'}]}"}, "lib/py"),
        ({"setup.py": "setup(package_dir={'a': 'py/a'})"}, "lib/py"),
        ({"setup.py": "setup()", "setup.cfg": "[options]\npackage_dir =\n  =py"}, "lib/py"),
    ],
)
def test_modules_are_imported_from_where_the_backend_looks(tmp_path, files, folder):
    write(tmp_path / "lib", files)
    assert read_local_package(tmp_path, "./lib/").import_from == (folder,)


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "project = {name = 'a', version = '1.2', scripts.train = 'a.cli:main'}"},
        {"setup.py": "setup(name='a', version='1.2', entry_points={'console_scripts': ['train = a.cli:main']})"},
        {"setup.py": "setup(name='a', version='1.2', entry_points='[console_scripts]\\n  train=a.cli:main')"},
        {"setup.cfg": "[metadata]\nname=a\nversion=1.2\n[options.entry_points]\nconsole_scripts=\n train=a.cli:main"},
    ],
)
def test_version_and_entry_points_are_kept(tmp_path, files):
    write(tmp_path, files)
    package = read_local_package(tmp_path, ".")
    assert (package.version, package.entry_points) == ("1.2", {"console_scripts": {"train": "a.cli:main"}})


KEYS = """
    project.name project.version project.dependencies project.optional-dependencies.gpu project.scripts.a
    dependency-groups.gpu tool.uv.sources.a tool.uv.index tool.uv.workspace.members tool.uv.override-dependencies
    tool.poetry.dependencies.a tool.poetry.packages tool.pdm.source tool.setuptools.package-dir.a
    tool.pixi.dependencies.a tool.pixi.pypi-dependencies.a tool.pixi.environments.gpu tool.pixi.feature.a
"""
TEXTS = st.sampled_from(["", "a", "torch", "*", ".", "..", "/", "a[gpu]", "**", "a; b", "\0"]).map(json.dumps)
FIELDS = st.sampled_from(["path", "url", "git", "index", "version", "marker", "extras", "include-group", "features"])
VALUES = st.recursive(
    TEXTS | st.just("1"), lambda inner: inner.map("[{}]".format) | st.builds("{{{} = {}}}".format, FIELDS, inner)
)


@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3))
def test_any_pyproject_is_followed_or_refused(tmp_path_factory, values):
    values = {"project.dependencies": '["a"]'} | values
    text = "\n".join(f"{key} = {value}" for key, value in values.items())
    with suppress(BadInput):
        found = followed(tmp_path_factory.mktemp("any"), {"pyproject.toml": text})
        assert not {each.name for each in found.local} & {each.name for each in found.requirements}
