"""Reading dependency files, with no network."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.project.conda import add_conda
from builder.project.dependencies import Dependencies
from builder.project.find import read_project
from builder.project.requirements import add_line
from builder.support.errors import BadInput

REQUIREMENTS = """\
--extra-index-url https://me:hunter22@m.invalid/simple  # ours
-r base.txt
-c limits.txt
Torch==1.12.1+cu113 \\
    --hash=sha256:00
pywin32==300
appnope ; sys_platform == "darwin"
numpy @ file:///tmp/build/numpy/work
-e git+https://m.invalid/a/clip.git@main#egg=clip
git+https://m.invalid/a/nameless
-e .
"""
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


def read(folder, **files):
    for name, content in files.items():
        (folder / name.replace("_", ".")).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_project(folder)


def test_requirements_are_read_as_pip_reads_them_and_nothing_goes_unsaid(tmp_path):
    found = read(tmp_path, requirements_txt=REQUIREMENTS, base_txt="-r requirements.txt\ntqdm", limits_txt="scipy<1.9")
    assert found.listing() == (
        "tqdm",
        "torch==1.12.1+cu113",
        "numpy",
        "clip @ git+https://m.invalid/a/clip.git@main",
        "git+https://m.invalid/a/nameless",
        "-c scipy<1.9",
    )
    assert (found.indexes, found.folders) == (["https://m.invalid/simple"], ["."])
    assert all(name in " ".join(found.notes) for name in ("pywin32", "appnope", "numpy", "login"))
    assert "hunter22" not in repr(found)


def test_environment_names_python_and_cuda(tmp_path):
    found = read(tmp_path, environment_yml=ENVIRONMENT)
    assert found.listing() == ("torch==1.7.0.*", "numpy<1.22,>=1.19", "einops==0.3.0")
    assert (found.cuda, found.system, found.allows("3.8"), found.allows("3.9")) == ("11.0", ["ffmpeg"], True, False)
    assert "zlib" in " ".join(found.notes)


def test_conda_export_is_recognised(tmp_path):
    export = (
        "# platform: linux-64\nlibgcc-ng=9.1.0=hdf_0\npytorch=1.9.0=py3.8_cuda11.1_cudnn8.0.5_0\ntqdm=4.61.2=pypi_0\n"
    )
    found = read(tmp_path, requirements_txt=export)
    assert (found.listing(), found.cuda) == (("torch==1.9.0", "tqdm==4.61.2"), "11.1")


@pytest.mark.parametrize("name", ["requirements_txt", "environment_yml"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\n\n").encode("utf-8-sig"),
        lambda text: text.upper(),
    ],
)
def test_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, save):
    text = ENVIRONMENT if "yml" in name else "torch==1.12.1+cu113\nscikit_learn>=1.0  # why\n"
    clean = read(tmp_path, **{name: text}).listing()
    assert tuple(map(str.lower, read(tmp_path, **{name: save(text)}).listing())) == clean


def test_poetry_and_pipfile_become_pips_requirements(tmp_path):
    poetry = """
        [tool.poetry.dependencies]
        python = "^3.9"
        six = "^0.0.17"
        tqdm = [{version = "~4.60", python = "<3.10"}, {version = "4.66.1", python = ">=3.10"}]
        jax = {version = ">=0.6,<0.7", optional = true, extras = ["cuda12"]}
        lab = {git = "https://m.invalid/lab.git", tag = "v1"}
        [tool.poetry.extras]
        train = ["jax"]
    """
    assert read(tmp_path, pyproject_toml=poetry).listing() == (
        "six<0.0.18,>=0.0.17",
        'tqdm<4.61,>=4.60; python_full_version < "3.10"',
        'tqdm==4.66.1; python_full_version >= "3.10"',
        "lab @ git+https://m.invalid/lab.git@v1",
        "jax[cuda12]<0.7,>=0.6",
    )
    pipfile = '[packages]\nTensorFlow = "==2.4.1"\ntqdm = "*"\n[requires]\npython_version = "3.8"'
    found = read(tmp_path, Pipfile=pipfile)
    assert (found.listing(), str(found.python)) == (("tensorflow==2.4.1", "tqdm"), "==3.8.*")
    assert "pyproject.toml" in found.notes[-1]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"requirements_txt": "torch\nnumpy $(id)"}, "requirements.txt:2"),
        ({"requirements_txt": "-r absent.txt"}, "no file 'absent.txt'"),
        ({"requirements_txt": "a; " + "(" * 400}, "is not a requirement"),
        ({"environment_yml": "dependencies:\n  - {a: b}"}, "environment.yml:2"),
        ({"pyproject_toml": "[project\n"}, "is not TOML"),
        ({"pyproject_toml": "project = 3"}, "wrong form"),
        ({"pyproject_toml": "a = " + "[" * 5000}, "pyproject.toml"),
        ({"setup_py": "raise SystemExit"}, "setup.py is not read"),
    ],
)
def test_wrong_file_is_named_with_its_line(tmp_path, files, said):
    with pytest.raises(BadInput, match=said):
        read(tmp_path, **files)


@given(st.text(alphabet="ab1.=<>!~,|*;:@/#- []'\"", max_size=25))
def test_any_line_is_read_noted_or_refused(tmp_path_factory, line):
    for add in (add_conda, lambda text, where, found: add_line(text, where, tmp_path_factory.getbasetemp(), found)):
        found = Dependencies()
        try:
            add(line, "here", found)
        except BadInput:
            continue
        assert found != Dependencies() or line.strip()[:1] in ("", "#", "-")
