"""A spec follows its project's files, against an index on loopback."""

import json
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import yaml

from builder.catalog.images import find_one
from tests.index import index_of, tensorflow, wheel
from tests.servers import serve

DAYS = {"2.18.0": "2024-10-01", "2.19.0": "2025-04-01", "1.0": "2024-01-01", "2.0": "2024-06-01", "3.0": "2025-03-01"}
BUILD = ["build", ".", "--flavor", "portable"]
START = "tensorflow==2.18.0\nplot\n"


def pure(name, version, *requires):
    return wheel(name, version, {}, requires, tag="py3-none-any")


WHEELS = [
    *(tensorflow(version, requires=["wire"]) for version in ("2.18.0", "2.19.0")),
    *(pure(name, version) for name in ("wire", "plot", "table", "scikit-learn") for version in ("1.0", "2.0", "3.0")),
    pure("opencv-python", "1.0"),
    pure("recent", "3.0", *(f"part{number}" for number in range(5)), "wire"),
    *(pure(f"part{number}", "3.0") for number in range(5)),
    pure("strict", "1.0", "plot<2"),
    *(pure(f"many{number}", "1.0") for number in range(32)),
]


@pytest.fixture(scope="module")
def index():
    with index_of(*WHEELS, days=DAYS) as server:
        yield server


@pytest.fixture
def init(cli, engine, index, monkeypatch):
    for name, value in index.settings.items():
        monkeypatch.setenv(name, value)

    def run(text=START, *arguments, name="requirements.txt"):
        Path(name).write_text(text)
        cli("init", "--as-of", "2025-01-01", *arguments)

    return run


@pytest.fixture
def follow(cli):
    """Gives the project these lines, builds, and returns what builder said."""

    def run(text, status=0, name="requirements.txt"):
        Path(name).write_text(text)
        said = cli(*BUILD, status=status).stderr
        if status == 0:
            cli("render", "--check", ".")
        return said

    return run


def pins():
    return {each.name: each.version for each in find_one(".").current_lock().installed_wheels}


def spec():
    return yaml.load(Path("image.yaml").read_text(), yaml.BaseLoader)


def edit(old, new):
    path = Path("image.yaml")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def everything():
    return {path: path.read_bytes() for path in [*Path().glob("image*"), *Path().glob("Dockerfile*")]}


def test_added_package_comes_and_the_users_edits_stay_to_the_byte(init, follow):
    init()
    edit("  - plot\n", "    - plot   # mine\n    - wire\n\n# Why\nenv:   {A: 010}\n")
    Path("image.yaml").write_bytes(Path("image.yaml").read_bytes().replace(b"\n", b"\r\n"))
    before, earlier = Path("image.yaml").read_bytes(), find_one(".").stored_lock()
    assert "Added table 2.0." in follow(f"{START}table\n")
    assert Path("image.yaml").read_bytes() == before.replace(b"- wire\r\n", b"- wire\r\n    - table\r\n")
    lock = find_one(".").current_lock()
    assert (lock.wheels, lock.base) == (earlier.wheels, earlier.base)
    assert "Following" not in follow(f"# Only the order.\ntable\n{START}")


def test_package_from_after_the_date_moves_no_other_pin(init, follow):
    init()
    before = pins()
    follow(f"{START}recent==3.0\n")
    assert pins() == before | dict.fromkeys(["recent", *(f"part{number}" for number in range(5))], "3.0")
    assert spec()["as_of"] == "2025-01-01"


def test_removed_package_goes_and_what_it_held_back_stays(init, follow):
    init(f"{START}strict\n")
    assert "Removed strict." in follow(START)
    assert pins() == {"tensorflow": "2.18.0", "wire": "2.0", "plot": "1.0"}
    edit("pip:", "cmd: serve\npip:")
    follow(START)
    assert pins()["plot"] == "1.0"
    follow("tensorflow==2.18.0\n")
    assert "plot" not in pins()
    follow("tensorflow==2.18.0\ntable\n")
    assert spec()["pip"] == ["table"]


def test_changed_pin_keeps_its_line_and_wins_over_the_specs(init, follow):
    init()
    edit("- plot\n", "- plot==2.0  # mine\n")
    assert "takes the place of the spec's plot==2.0" in follow("tensorflow==2.18.0\nplot==1.0\n")
    assert "  - plot==1.0  # mine\n" in Path("image.yaml").read_text()


def test_specs_own_pin_outlasts_a_bare_name_and_its_removal(init, follow):
    init()
    edit("- plot\n", "- plot\n  - table==1.0\n")
    follow(f"{START}table\n")
    assert pins()["table"] == "1.0"
    assert "stays" in follow(START)
    assert spec()["pip"] == ["plot", "table==1.0"]


def test_other_release_of_the_framework_moves_the_date_and_no_added_pin(init, follow):
    init()
    assert "tensorflow 2.18.0 to 2.19.0" in follow("tensorflow==2.19.0\nplot\n")
    assert (spec()["frameworks"], spec()["as_of"], pins()["plot"]) == ({"tensorflow": "2.19.0"}, "2025-04-04", "2.0")


def test_framework_that_the_user_chose_stays(init, follow):
    init()
    edit("2.18.0", "2.19.0")
    edit("2025-01-01", "2025-06-01")
    follow(f"{START}table\n")
    assert (pins()["tensorflow"], pins()["table"]) == ("2.19.0", "3.0")


def test_new_line_gets_what_init_would_give_it(init, follow):
    init()
    assert "Left out pywin32" in follow(f"{START}sklearn\nopencv-python\npywin32\n")
    assert spec()["pip"] == ["plot", "opencv-python", "scikit-learn"]
    edit("  - libgl1\n", "")
    follow(f"{START}opencv-python\n")
    assert "libgl1" not in spec()["apt"]


@pytest.mark.parametrize("lines", ["plot==2.0\nstrict\n", "no-such-package\n", "plot=1\n"])
def test_change_that_cannot_be_met_writes_nothing(init, follow, lines):
    init()
    before = everything()
    assert "requirements.txt" in follow(f"tensorflow==2.18.0\n{lines}", status=2)
    assert everything() == before


def test_commands_that_save_no_lock_follow_in_memory_or_refuse(cli, init):
    init()
    before = everything()
    Path("requirements.txt").write_text(f"{START}table\n")
    assert "table==2.0@" in cli("render", ".").stdout
    assert cli(*BUILD, "--locked", "--json", status=2).code == "stale-lock"
    cli("render", "--check", ".", status=1)
    assert everything() == before
    cli("lock", ".")
    assert pins()["table"] == "2.0"


def test_run_follows_too(cli, init, monkeypatch):
    init()
    monkeypatch.setattr("builder.cli.run._hand_over", lambda line: 0)
    Path("requirements.txt").write_text(f"{START}table\n")
    cli("run", ".", "--cpu", "--flavor", "portable")
    assert "table" in pins()


def test_long_list_changes_in_its_own_file(init, follow):
    many = [f"many{number}" for number in range(32)]
    init("\n".join([START, *many]))
    before = Path("image.yaml").read_text()
    follow("\n".join(["tensorflow==2.18.0", "plot==1.0", *many[1:], "table"]))
    assert Path("image.requirements.txt").read_text().splitlines()[1:] == ["plot==1.0", *many[1:], "table"]
    assert Path("image.yaml").read_text() == before


def test_extra_that_init_was_given_is_followed(init, follow):
    text = "[project]\nname='a'\nversion='1'\ndependencies=['tensorflow==2.18.0']\n[project.optional-dependencies]\n"
    init(f"{text}draw=['plot']\n", "--extra", "draw", name="pyproject.toml")
    follow(f"{text}draw=['plot', 'table']\ndocs=['strict']\n", name="pyproject.toml")
    assert spec()["pip"] == ["plot", "table"]


def test_spec_that_was_never_locked_follows(init, follow):
    init(START, "--no-lock")
    follow("tensorflow==2.18.0\ntable\n")
    assert set(pins()) == {"tensorflow", "wire", "table"}


def test_spec_with_no_record_gets_the_packages_that_it_does_not_mention(init, follow):
    init()
    Path("image.project.json").unlink()
    edit("- plot", "- plot==1.0")
    follow(f"{START}table\n")
    assert spec()["pip"] == ["plot==1.0", "table"]
    assert json.loads(Path("image.project.json").read_text())["format"] == 1


def test_record_has_no_credential(init):
    init(f"{START}pywin32 @ https://me:hunter22@a.invalid/pywin32-1-py3-none-any.whl\n")
    record = Path("image.project.json").read_text()
    assert "pywin32" in record
    assert "hunter22" not in record


def test_spec_without_its_project_or_without_the_key_is_taken_as_it_is(cli, init, follow):
    init()
    Path("requirements.txt").unlink()
    assert "no project to follow" in cli(*BUILD, "--locked").stderr
    edit("project: .", "#")
    follow(f"{START}table\n")
    assert "table" not in pins()


def test_repository_stays_at_its_commit(init, follow, tmp_path_factory):
    source = tmp_path_factory.mktemp("lab")
    (source / "pyproject.toml").write_text("[project]\nname='lab'\nversion='1'\n")
    commit = "git add . && git -c user.name=a -c user.email=a@b commit -qm. --allow-empty && git update-server-info"
    subprocess.run(f"git init -q && {commit}", shell=True, cwd=source, check=True)
    with serve(partial(SimpleHTTPRequestHandler, directory=source)) as server:
        lines = f"{START}lab @ git+{server.url}/.git\n"
        init(lines)
        before = find_one(".").current_lock().added.sources
        subprocess.run(commit, shell=True, cwd=source, check=True)
        follow(f"{lines}table\n")
    assert len(before) == 1
    assert find_one(".").current_lock().added.sources == before
