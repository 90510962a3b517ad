"""What `builder init --no-lock` chooses, against an index on loopback."""

import json
import os
import subprocess
from datetime import date

import pytest
import yaml

from builder.support.errors import BadInput
from builder.workflows.init.workflow import InitOptions, init_project
from tests.command import builder
from tests.index import index_of, tensorflow, wheel

DAYS = {"2.18.0": "2024-10-01", "2.18.1": "2025-02-01", "2.19.0": "2025-04-01", "2.19.1": "2025-05-01"}
DAYS |= {"1.10.0": "2021-10-01", "1.26.4": "2024-02-01", "3.0.0": "2025-06-01", "7.0": "2024-12-01"}
WHEELS = [
    *(tensorflow(version) for version in ("2.18.0", "2.18.1", "2.19.0", "2.19.1")),
    # A build with no CUDA in it.
    wheel("tensorflow", "2.17.0", {}),
    *(wheel("torch", "1.10.0", {}, tag=f"{tag}-{tag}-manylinux1_x86_64") for tag in ("cp37", "cp38", "cp39")),
    wheel("numpy", "1.26.4", {}),
    wheel("scipy", "1.26.4", {}),
    wheel("scipy", "3.0.0", {}),
    wheel("compiled", "7.0", {}, tag="cp39-cp39-manylinux1_x86_64"),
]
SPEC = """\
# Written by `builder init` from requirements.txt. You may edit it.
format: 1
project: .  # a change to its packages is carried over to here
frameworks:  # on CUDA 12.5
  tensorflow: 2.18.0
python: "3.12"
as_of: 2025-01-01  # no package is later than this
indexes:
  - https://m.invalid/simple
apt:
  - git
pip:
  - gitpython
  - tqdm[notebook]<5,>=4
  - "lab @ git+https://m.invalid/lab.git#subdirectory=a ; os_name == \\"posix\\""
constraints:
  - six<2
env:
  PYTHONPATH: /workspace/src
"""


@pytest.fixture(scope="module")
def server():
    with index_of(*WHEELS, days=DAYS, yanked=["2.19.1"]) as index:
        yield index


@pytest.fixture
def init(server, tmp_path, monkeypatch):
    """Writes a dependency file, and runs the workflow on its folder without locking."""
    for name, value in server.settings.items():
        monkeypatch.setenv(name, value)

    def run(text, name="requirements.txt", **options):
        (tmp_path / name).write_text(text)
        return init_project(tmp_path, InitOptions(lock=False, **options), say=print)

    return run


def noted(plan, word):
    return any(word in note for note in plan.notes)


def test_spec_is_short_and_commented(init, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "limits.txt").write_text("six<2\ntensorflow<2.19")
    lines = ["-i https://m.invalid/simple/", "-c limits.txt", "-e .", "tensorflow", "GitPython", "tqdm[notebook]>=4,<5"]
    lines.append("lab @ git+https://m.invalid/lab.git#subdirectory=a ; os_name == 'posix'")
    result = init("\n".join(lines), as_of=date(2025, 1, 1))
    assert result.written == [tmp_path / "image.yaml", tmp_path / "image.project.json"]
    assert result.spec_path.read_text() == SPEC


@pytest.mark.parametrize(
    ("line", "day", "version"),
    [
        ("tensorflow>=2.18", date(2024, 12, 1), "2.18.0"),
        ("tensorflow>=2.18", date(2025, 12, 1), "2.19.0"),
        ("tensorflow>=2.18", date(2020, 1, 1), "2.18.1"),
        ("tensorflow>=2.18", None, "2.18.1"),
        ("tensorflow", None, "2.19.0"),
        ("tensorflow==2.19.1", None, "2.19.1"),
        ("tensorflow-cpu==2.18.0", None, "2.18.0"),
        ("keras", None, "2.19.0"),
    ],
)
def test_release_is_the_latest_of_its_day_or_the_nearest_to_a_lone_floor(init, line, day, version):
    assert init(line, as_of=day).plan.frameworks == {"tensorflow": version}


@pytest.mark.parametrize(
    ("text", "day", "version"),
    [
        ("tensorflow\nnumpy", date(2025, 3, 20), "2.18.1"),
        ("tensorflow\nnumpy==1.26.4\nscipy==1.26.4", date(2024, 11, 1), "2.18.0"),
        ("tensorflow==2.18.0\nnumpy\nscipy", date(2024, 11, 1), "2.18.0"),
    ],
)
def test_file_with_pins_is_of_its_own_day_and_one_without_is_of_the_codes(init, tmp_path, text, day, version):
    history = {"requirements.txt": "2024-11-01", "train.py": "2025-03-20", "README.md": "2025-09-01"}
    for name, committed in history.items():
        (tmp_path / name).write_text(text if name == "requirements.txt" else "")
        dates = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], f"{committed}T12:00:00Z")
        git = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm."
        subprocess.run(git, shell=True, cwd=tmp_path, env=os.environ | dates, check=True)
    plan = init(text).plan
    assert (plan.as_of, plan.frameworks) == (day, {"tensorflow": version})


def test_with_no_git_the_day_is_30_after_the_last_pin(init, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert init("tensorflow==2.18.0\ncompiled==7.0").plan.as_of == date(2024, 12, 31)


def test_day_moves_to_when_a_pin_first_existed(init):
    assert init("tensorflow==2.18.0\nscipy==3.0.0", as_of=date(2024, 12, 1)).plan.as_of == date(2025, 6, 1)


def test_pin_with_no_wheel_for_the_python_gets_a_compiler(init):
    assert init("tensorflow==2.18.0\nnumpy==1.26.4").plan.apt == []
    assert init("tensorflow==2.18.0\ncompiled==7.0", force=True).plan.apt == ["gcc", "g++"]


@pytest.mark.parametrize(
    ("entry", "python"), [("tqdm", "3.8"), ("compiled==7.0", "3.9"), ("python=3.7", "3.7"), ("python=3.11", "3.9")]
)
def test_python_is_the_projects_or_that_of_its_pins_or_the_last_but_one(init, entry, python):
    assert init(f"dependencies: [pytorch=1.10.0, {entry}]", "environment.yml").plan.python == python


def test_old_pytorch_gets_a_build_for_ampere_and_its_companion_follows(init):
    plan = init("torch==1.10.0\ntorchvision==0.9.0\nnvidia-cudnn-cu11==8.5.0.96").plan
    assert (plan.frameworks, plan.cuda) == ({"torch": "1.10.0+cu113"}, "11.3")
    assert [index.rpartition("/")[2] for index in plan.indexes] == ["cu113"]
    assert plan.pip == ["torchvision==0.11.*"]
    assert noted(plan, "torchvision==0.9.0")
    assert noted(plan, "nvidia-cudnn-cu11")


def test_condas_packages_are_mended_to_what_pypi_has(init):
    plan = init("dependencies: [tensorflow=2.18.0, numpy=1.99, unheard-of]", "environment.yml").plan
    assert plan.pip == ["numpy"]
    assert noted(plan, "numpy==1.99")
    assert noted(plan, "unheard-of")


def test_framework_that_is_not_named_for_the_gpu_stays_on_the_cpu(init):
    plan = init("torch==1.10.0\ntensorflow==2.18.0", only=["torch"]).plan
    assert (list(plan.frameworks), plan.pip) == (["torch"], ["tensorflow-cpu==2.18.0"])


@pytest.mark.parametrize(
    ("package", "day", "line"),
    [
        ("numpy", None, "numpy<2.0,>=1.26"),
        ("scipy", None, "scipy<4.0,>=3.0"),
        ("scipy", date(2025, 1, 1), "scipy<2.0,>=1.26"),
        ("private", None, "private<4.0,>=3.0"),
    ],
)
def test_of_poetrys_alternatives_one_is_taken_that_can_be_met(init, package, day, line):
    poetry = f'[tool.poetry.dependencies]\ntensorflow = "2.18.0"\n{package} = "^1.26 || ^3.0"'
    plan = init(poetry, "pyproject.toml", as_of=day).plan
    assert plan.pip == [line]
    assert noted(plan, line)


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("flask", {}, "bad-input"),
        ("tensorflow==1.4.0", {}, "bad-input"),
        ("tensorflow", {"only": ["jax"]}, "bad-input"),
        ("tensorflow==2.18.0\ntorch==1.10.0", {}, "bad-input"),
        ("torch==1.10.0+cu999", {}, "bad-input"),
        ("tensorflow==2.18.5", {}, "wheel-not-found"),
        ("tensorflow==2.17.0", {}, "cpu-only-build"),
    ],
)
def test_project_that_cannot_have_an_image_is_named_and_gets_no_file(init, tmp_path, text, options, code):
    with pytest.raises(BadInput) as raised:
        init(text, **options)
    assert raised.value.code == code
    assert "requirements.txt" in str(raised.value)
    assert raised.value.fix
    assert not (tmp_path / "image.yaml").exists()


def test_long_list_gets_a_file_of_its_own_and_neither_file_is_overwritten(init, tmp_path):
    packages = [f"package{number}" for number in range(31)]
    text = "\n".join(["tensorflow", *packages])
    spec, listed, _record = init(text).written
    written = yaml.safe_load(spec.read_text())
    assert (written["requirements"], "pip" in written) == (listed.name, False)
    assert listed.read_text().splitlines()[1:] == packages

    for mine, other in ((spec, listed), (listed, spec)):
        mine.write_text("mine")
        other.unlink()
        with pytest.raises(BadInput, match=mine.name):
            init(text)
        assert (mine.read_text(), other.exists()) == ("mine", False)
        init(text, force=True)
        assert mine.read_text() != "mine"


@pytest.mark.parametrize(("output", "path"), [("new/folder", "new/folder/image.yaml"), ("gpu.yaml", "gpu.yaml")])
def test_output_is_a_folder_or_a_file(init, tmp_path, output, path):
    init("tensorflow", output=tmp_path / output)
    assert list(tmp_path.rglob("*.yaml")) == [tmp_path / path]


def test_command_prints_the_plan_as_text_or_as_json(server, tmp_path):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.18.0")
    arguments = ["init", tmp_path, "--no-lock", "--as-of", "2025-01-01"]
    answer = json.loads(builder(*arguments, "--json", **server.settings).stdout)
    notes = answer.pop("notes")
    assert answer == {
        "path": str(tmp_path / "image.yaml"),
        "frameworks": {"tensorflow": "2.18.0"},
        "python": "3.12",
        "cuda": "12.5",
        "as_of": "2025-01-01",
        "compiles": [],
        "locked": False,
    }
    *table, last = builder(*arguments, "--force", **server.settings).stdout.splitlines()
    assert table == [f"-  {note}" for note in notes]
    assert last.endswith(f"builder lock {tmp_path}")


@pytest.mark.parametrize(
    ("entries", "version"),
    [
        ("pytorch", "2.11.0"),
        ("pytorch, pytorch-cuda=11.8", "2.7.1+cu118"),
        ("pip: [torch, cupy-cuda11x]", "2.7.1+cu118"),
    ],
)
def test_open_release_is_one_that_is_built_for_the_projects_cuda(tmp_path, monkeypatch, entries, version):
    stated = {"torch/version.py": "cuda = '13.0'", "torch/lib/libcudnn.so.9": ""}
    with index_of(wheel("torch", "2.7.1", {}), wheel("torch", "2.11.0", stated)) as index:
        for name, value in index.settings.items():
            monkeypatch.setenv(name, value)
        (tmp_path / "environment.yml").write_text(f"dependencies: [{entries}]")
        assert init_project(tmp_path, InitOptions(lock=False), print).plan.frameworks == {"torch": version}
