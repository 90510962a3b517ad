"""setup.py, which is never run, and setup.cfg."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.support.errors import BadInput
from tests.unit.project.files import noted, read, refusal

FILES = {"requirements/main.txt": "torch>=2\n# why\ntqdm", "README.txt": "Hello there"}
PARSER = """
def parse(name="requirements/main.txt"):
    def lines():
        with open(name) as file:
            for line in file:
                yield re.sub("#.*", "", line)
    return list(lines())
"""
LOOP = """
needs = []
for line in open(os.path.join(os.path.dirname(__file__), "requirements", "main.txt")):
    if not line.startswith("#"):
        needs.append(line.strip())
"""


def script(before, needs="needs"):
    return {
        "setup.py": f"import os, sys\nfrom setuptools import setup\n{before}\nsetup(install_requires={needs})"
    } | FILES


@pytest.mark.parametrize(
    ("before", "needs"),
    [
        ("a = ['torch>=2']", "a + ['tqdm']"),
        ("needs = []\nneeds += ['torch>=2']\nneeds.extend(('tqdm',))", "needs"),
        ("v = 2\nd = {'a': [f'torch>={v}']}", "[*d['a'], 'tq%s' % 'dm']"),
        ("needs = ['torch>=2']\nif sys.platform == 'win32': needs.append('a')\nelse: needs.append('tqdm')", "needs"),
        ("needs = ['torch>=2', 'tqdm']\nif os.getenv('FULL', '0') == '1': needs.append('a')", "needs"),
        ("a = ['torch>=2', 'mlx', 'tqdm']", "[each for each in a if not each.startswith('ml')]"),
        ("a = ['tqdm', 'torch>=2']\nd = {re.split('>', x)[0]: x for x in a}", "[d['torch'], d['tqdm']]"),
        ("def pick(*names): return [n for n in names]", "pick('torch>=2', 'tqdm')"),
        ("from pathlib import Path", "(Path(__file__).parent / 'requirements/main.txt').read_text().splitlines()"),
        ("from pip.req import parse_requirements", "[str(r.req) for r in parse_requirements('requirements/main.txt')]"),
        (PARSER, "parse()"),
        (LOOP, "needs"),
    ],
    ids=range(12),
)
def test_requirements_are_worked_out(tmp_path, before, needs):
    found = read(tmp_path, script(before, needs))
    assert (found.listing(), found.notes, found.folders) == (("torch>=2", "tqdm"), [], ["."])


@pytest.mark.parametrize(
    ("before", "needs"),
    [
        ("", "[line for line in lines if 'tqdm' not in line]"),
        ("SKIP = {'tqdm'}", "[line for line in lines if line not in SKIP]"),
        ("def keep(line): return line != 'tqdm'", "list(filter(keep, lines))"),
        ("needs = []\nfor line in lines:\n  if line.startswith('tq'): continue\n  needs.append(line)", "needs"),
        ("lines.remove('tqdm')", "lines"),
        ("", "lines[:1]"),
    ],
    ids=range(6),
)
def test_file_that_the_script_filters_is_taken_whole_with_a_note(tmp_path, before, needs):
    found = read(tmp_path, script(f"lines = open('requirements/main.txt').read().splitlines()\n{before}", needs))
    assert (found.listing(), noted(found, "Took all of requirements/main.txt")) == (("torch>=2", "tqdm"), True)


@pytest.mark.parametrize(
    "lines",
    [
        "for file in glob.glob('requirements/*.txt'): extras[file[13:-4]] = open(file).readlines()",
        "for file in os.listdir('requirements'):\n  if file.endswith('.txt'): extras[file[:-4]] = parse(file)",
        "for file in Path('requirements').iterdir(): extras.setdefault(file.stem, []).extend(file.open())",
        "extras.update({file.stem: file.read_text() for file in Path('requirements').glob('*.txt')})",
    ],
    ids=range(4),
)
def test_extras_from_a_folders_files_get_a_note(tmp_path, lines):
    found = read(tmp_path, {"setup.py": f"extras = {{}}\n{lines}\nsetup(extras_require=extras)"} | FILES)
    assert noted(found, "which extras it has")


def test_keywords_and_extras_are_found_inside_a_function(tmp_path):
    text = """
import setuptools
def main():
    about = dict(name="My_Net", python_requires=">=3.8.*", ext_modules=[Extension("a", ["a.cu"])])
    about["extras_require"] = {"gpu": ["cupy-cuda12x"], ":python_version < '3.9'": "six", "dev": ["ruff"]}
    setuptools.setup(**about)
if __name__ == "__main__":
    main()
"""
    found = read(tmp_path, {"setup.py": text})
    assert found.listing() == ('six; python_version < "3.9"', "cupy-cuda12x")
    assert (str(found.python), found.parts.extras) == (">=3.8", ("gpu",))


def test_what_cannot_be_worked_out_is_noted_and_nothing_is_run(tmp_path):
    trace = tmp_path / "trace"
    found = read(tmp_path, script(f"open({str(trace)!r}, 'w')", "['torch', pick()]"))
    assert (found.listing(), noted(found, "Only running"), trace.exists()) == (("torch",), True, False)

    found = read(tmp_path, script("class Needs: FILE = 'requirements/main.txt'", "Needs().all()"))
    assert (found.listing(), noted(found, "Took requirements/main.txt")) == (("torch>=2", "tqdm"), True)

    found = read(tmp_path, script("needs = ['torch']\nif has_avx(): needs.append('fast')"))
    assert (found.listing(), noted(found, "Left out fast")) == (("torch",), True)


@pytest.mark.parametrize(
    "before",
    [
        "needs = ['a']\n" + "needs += needs\n" * 60,
        "needs = 'a'\n" + "needs = needs + needs\n" * 60,
        "def f(): return [f() for _ in (1, 2, 3, 4, 5, 6, 7, 8, 9)]\nneeds = f()",
        "needs = '{:99999999999}'.format(1) * 99999999999",
    ],
    ids=range(4),
)
def test_script_without_end_is_given_up(tmp_path, before):
    assert noted(read(tmp_path, script(before)), "Only running")


@pytest.mark.parametrize("text", ["print 'old'", "a = " + "[" * 5000, "a = " + "1+" * 100_000 + "1"], ids=range(3))
def test_script_that_cannot_be_parsed_is_named(tmp_path, text):
    assert "setup.py" in refusal(tmp_path, {"setup.py": text}).summary


ATOMS = st.sampled_from(["a", "'torch'", "1", "None", "{}", "[]", "sys.platform", "'requirements/main.txt'", "b'x'"])
FORMS = ["[X, *Y]", "X + Y", "X[Y]", "{X: Y}", "dict(X, **Y)", "X.get(Y)", "X.join(Y)", "X % Y", "X < Y", "open(X, Y)"]
FORMS += ["[a for a in X if Y]", "{a: X for a in Y}", "X.update(Y)", "sum(X, Y)", "X or Y", "find_packages(X)"]


def filled(form, first, second):
    return form.replace("X", f"({first})").replace("Y", f"({second})")


@given(
    st.sampled_from(["install_requires", "extras_require", "name", "entry_points", "package_dir", "python_requires"]),
    st.recursive(ATOMS, lambda inner: st.builds(filled, st.sampled_from(FORMS), inner, inner), max_leaves=6),
)
def test_any_expression_is_read_or_refused(tmp_path_factory, keyword, expression):
    with suppress(BadInput):
        found = read(tmp_path_factory.mktemp("any"), {"setup.py": f"setup({keyword}={expression})"} | FILES)
        assert keyword in ("install_requires", "extras_require") or not found.requirements


LIST_FORMS = ["X + Y", "[*X, *Y]", "X or Y", "X if Y else ['c']", "[a for a in X if a not in Y]", "sum([X, Y], [])"]
LIST_FORMS += ["dict(a=X, b=Y)['b']", "{'a': X}.get('b', Y)", "X[1:] + Y[:1]", "[a + b for a in X for b in Y]"]


@given(
    st.recursive(
        st.sampled_from(["[]", "['a']", "['b', 'c']"]),
        lambda inner: st.builds(filled, st.sampled_from(LIST_FORMS), inner, inner),
        max_leaves=6,
    )
)
def test_list_is_the_one_that_python_would_make(tmp_path_factory, expression):
    found = read(tmp_path_factory.mktemp("any"), {"setup.py": f"setup(install_requires={expression})"})
    assert found.listing() == tuple(dict.fromkeys(eval(expression)))


def test_setup_cfg_has_lists_and_files(tmp_path):
    text = """
[metadata]
name = demo  # ours
description = 100% ours
[options]
python_requires = >=3.9  # for the walrus
install-requires =
    # why
    numpy>=1.20  # and why
    six; python_version < "3.10"
[options.extras_require]
GPU = file: requirements/main.txt
dev = ruff; mypy; python_version > "3.9"
"""
    files = {"setup.cfg": text} | FILES
    required = ("numpy>=1.20", 'six; python_version < "3.10"')
    found = read(tmp_path, files)
    assert (found.listing(), str(found.python), found.folders) == ((*required, "torch>=2", "tqdm"), ">=3.9", ["."])
    assert read(tmp_path, files, extras=["dev"]).listing() == (*required, "ruff", 'mypy; python_version > "3.9"')


def test_setup_cfg_of_a_linter_is_no_package(tmp_path):
    found = read(tmp_path, {"setup.cfg": "[flake8]\nmax-line-length = 100"})
    assert (found.listing(), found.folders) == ((), [])


@pytest.mark.parametrize("text", ["name = a", "[options]\na" + " " * 100_000 + "b"], ids=["no section", "long line"])
def test_wrong_setup_cfg_is_named(tmp_path, text):
    assert "setup.cfg" in refusal(tmp_path, {"setup.cfg": text}).summary
