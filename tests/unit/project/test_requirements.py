"""pip's requirements files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.project.conda import add_conda
from builder.project.dependencies import Dependencies
from builder.project.requirements import add_line
from builder.support.errors import BadInput
from tests.unit.project.files import noted, read, refusal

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


def test_requirements_are_read_as_pip_reads_them_and_nothing_goes_unsaid(tmp_path):
    files = {"requirements.txt": REQUIREMENTS, "base.txt": "-r requirements.txt\ntqdm", "limits.txt": "scipy<1.9"}
    found = read(tmp_path, files)
    assert found.listing() == (
        "tqdm",
        "torch==1.12.1+cu113",
        "numpy",
        "clip @ git+https://m.invalid/a/clip.git@main",
        "git+https://m.invalid/a/nameless",
        "-c scipy<1.9",
    )
    assert (found.indexes, found.folders) == (["https://m.invalid/simple"], ["."])
    assert all(noted(found, name) for name in ("pywin32", "appnope", "numpy", "login"))
    assert "hunter22" not in repr(found)


@pytest.mark.parametrize("line", ["numpy $(id)", "-r absent.txt", "a; " + "(" * 400])
def test_wrong_line_is_pointed_at(tmp_path, line):
    error = refusal(tmp_path, {"requirements.txt": f"torch\n{line}"})
    assert error.where == f"{tmp_path / 'requirements.txt'}:2"
    assert line.removeprefix("-r ")[:10] in error.summary


@pytest.mark.parametrize("others", ["mkl\nzstd", "pandas[excel]>=2"])
def test_one_equals_sign_among_pips_lines_is_a_slip_and_not_condas_form(tmp_path, others):
    error = refusal(tmp_path, {"requirements.txt": f"numpy=1.26.4\n{others}"})
    assert error.where == f"{tmp_path / 'requirements.txt'}:1"
    assert "numpy==1.26.4" in error.fix


def test_export_that_was_rewritten_for_pip_is_pips_despite_its_header(tmp_path):
    found = read(tmp_path, {"requirements.txt": "# platform: linux-64\nnumpy==1.26.4\nmkl"})
    assert (found.listing(), found.from_conda) == (("numpy==1.26.4", "mkl"), set())


@given(st.text(alphabet="ab1.=<>!~,|*;:@/#- []'\"", max_size=25))
def test_any_line_is_read_noted_or_refused(tmp_path_factory, line):
    for add in (add_conda, lambda text, where, found: add_line(text, where, tmp_path_factory.getbasetemp(), found)):
        found = Dependencies()
        try:
            add(line, "here", found)
        except BadInput:
            continue
        assert found != Dependencies() or line.strip()[:1] in ("", "#", "-")
