"""Which of a project's files is read."""

import pytest

from builder.project.find import read_project
from builder.support.errors import BadInput
from tests.unit.project.files import noted, read, refusal
from tests.unit.project.test_conda import ENVIRONMENT

PYLOCK = 'lock-version = "1.0"\n[[packages]]\nname = "torch"\nversion = "2.4.1"'


@pytest.mark.parametrize(
    ("name", "text"),
    [("requirements.txt", "torch==1.12.1+cu113\nscikit_learn>=1.0  # why\n"), ("environment.yml", ENVIRONMENT)],
    ids=["pip", "conda"],
)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\n\n").encode("utf-8-sig"),
        lambda text: text.upper(),
    ],
)
def test_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, text, save):
    clean = read(tmp_path, {name: text}).listing()
    assert tuple(map(str.lower, read(tmp_path, {name: save(text)}).listing())) == clean


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("requirements-docker-gpu.txt", "requirements.txt"),
        ("requirements-docker.txt", "requirements-old.txt"),
        ("requirements-latest.txt", "requirements-old.txt"),
        ("requirements-device.txt", "requirements-old.txt"),
        ("requirements_cuda11.txt", "requirements.txt"),
        ("requirements.txt", "requirements-docs.txt"),
        ("requirements.txt", "requirements-win64-gpu.txt"),
        ("requirements.txt", "devrequirements.txt"),
        ("requirements/prod.txt", "requirements/development.txt"),
    ],
)
def test_whole_words_of_its_name_speak_for_or_against_a_file(tmp_path, better, worse):
    found = read(tmp_path, {better: "torch", worse: "torch"})
    assert found.source == tmp_path / better
    assert noted(found, worse)


def test_file_with_the_framework_wins_and_an_environment_wins_a_tie(tmp_path):
    files = {"requirements.txt": "tqdm", "requirements-dev.txt": "torch"}
    assert read(tmp_path, files).source.name == "requirements-dev.txt"
    files = {"requirements.txt": "torch", "z-env.yml": ENVIRONMENT}
    assert read(tmp_path, files).source.name == "z-env.yml"


def test_unreadable_file_is_an_error_only_if_no_other_has_a_framework(tmp_path):
    assert "pyproject.toml" in refusal(tmp_path, {"pyproject.toml": "[", "requirements.txt": "tqdm"}).summary
    assert noted(read(tmp_path, {"requirements.txt": "torch"}), "pyproject.toml")


def test_setup_py_is_never_run(tmp_path):
    assert "setup.py" in refusal(tmp_path, {"setup.py": "raise SystemExit"}).fix


@pytest.mark.parametrize("lock", ["uv.lock", "poetry.lock", "Pipfile.lock", "pylock.toml", "conda-lock.yml"])
def test_lock_beside_the_project_is_said_to_be_unread(tmp_path, lock):
    assert lock in refusal(tmp_path, {lock: PYLOCK}).details[0]
    found = read(tmp_path, {"pyproject.toml": '[project]\ndependencies = ["torch"]', "image.lock.json": "{}"})
    assert [lock in note for note in found.notes] == [True]
    assert read_project(tmp_path / "pyproject.toml").notes == found.notes


@pytest.mark.parametrize("name", ["pylock.toml", "pylock.gpu.toml", "uv.lock", "setup.py"])
def test_file_with_no_reader_is_refused_by_name(tmp_path, name):
    (tmp_path / name).write_text(PYLOCK)
    with pytest.raises(BadInput) as raised:
        read_project(tmp_path / name)
    assert name in raised.value.summary
    assert "requirements.txt" in raised.value.fix
