"""A project's builds share layers with the catalog's image and with each other. The index is on loopback."""

import json
from pathlib import Path

import pytest

from builder.catalog.images import find_one
from builder.engine.steps import BuildRequest
from tests.index import index_of, sdist, tensorflow, wheel

IN_CATALOG = "tf-2.90-cuda12.5"
DAYS = {"2.90.0": "2024-03-01", "1.0": "2024-01-01", "2.0": "2024-09-01"}
FOR_THE_GPU = ("nvidia-nccl-cu12", "cuda-pathfinder")
PYTHONS = ("cp310", "cp311", "cp312")


def pure(name, version, *requires):
    return wheel(name, version, {}, requires, tag="py3-none-any")


def for_each_python(file):
    name, data = file
    return [(name.replace("cp312", python), data) for python in PYTHONS]


WHEELS = [
    *for_each_python(tensorflow("2.90.0", requires=["wire", *FOR_THE_GPU])),
    *(pure(name, version) for name in ("wire", "plot", "table", *FOR_THE_GPU) for version in ("1.0", "2.0")),
    pure("picky", "1.0", "nvidia-nccl-cu12>=2"),
    wheel("narrow", "1.0", {}, tag="cp310-cp310-manylinux2014_x86_64"),
    sdist("raw", "1.0", {"PKG-INFO": "Metadata-Version: 2.2\nName: raw\nVersion: 1.0\n", "setup.py": ""}),
]


@pytest.fixture(scope="module")
def index():
    with index_of(*WHEELS, days=DAYS) as server:
        yield server


@pytest.fixture
def init(cli, engine, index, monkeypatch):
    """The catalog has the release with Python 3.12. Left to itself, `init` would take 3.11."""
    for name, value in index.settings.items():
        monkeypatch.setenv(name, value)
    cli("add", "tensorflow==2.90.0", "--python", "3.12")
    Path("app").mkdir()

    def run(*lines):
        Path("app/requirements.txt").write_text("\n".join(["tensorflow==2.90.0", *lines, ""]))
        return json.loads(cli("init", "app", "--as-of", "2025-01-01", "--json").stdout)

    return run


@pytest.fixture
def steps(cli):
    """Returns the instructions of an image's Dockerfile, up to those that only describe the finished image."""

    def of(name):
        dockerfile = cli("render", name, "--flavor", "portable").stdout
        texts = [each.text for each in BuildRequest({"Dockerfile": dockerfile}, {}).instructions()]
        last = max(place for place, text in enumerate(texts) if text.startswith("RUN"))
        return texts[: last + 1]

    return of


def begins_with(longer, shorter):
    return longer[: len(shorter)] == shorter


def pins():
    return {each.name: each.version for each in find_one("app").current_lock().installed_wheels}


def add(line, file="requirements.txt"):
    path = Path("app", file)
    path.write_text(f"{path.read_text()}{line}\n")


@pytest.mark.parametrize("lines", [(), ("plot",), ("wire==1.0",)])
def test_project_has_the_catalogs_layers_and_the_packages_of_its_own_date(init, steps, lines):
    assert init(*lines)["python"] == "3.12"
    assert begins_with(steps("app"), steps(IN_CATALOG))
    assert pins()["wire"] == ("1.0" if "wire==1.0" in lines else "2.0")
    assert pins()["nvidia-nccl-cu12"] == "1.0"


def test_later_version_of_a_package_of_the_base_does_not_keep_an_image_from_being_slim(cli, init):
    init()
    add("slim: true", "image.yaml")
    cli("lock", "app")
    assert pins()["cuda-pathfinder"] == "2.0"
    assert "cupti" in find_one("app").current_lock().left_out


def test_pin_with_no_wheel_for_the_catalogs_python_gets_another(init):
    assert init("narrow==1.0")["python"] == "3.10"


def test_package_that_needs_a_later_library_than_the_catalogs_gets_a_base_of_its_own(init, steps):
    assert init("picky")["locked"]
    assert pins()["nvidia-nccl-cu12"] == "2.0"
    assert not begins_with(steps("app"), steps(IN_CATALOG))


def test_project_leaves_the_catalogs_layers_once_it_adds_such_a_package(cli, init):
    init("plot")
    add("picky")
    cli("lock", "app")
    assert (pins()["picky"], pins()["nvidia-nccl-cu12"]) == ("1.0", "2.0")


@pytest.mark.parametrize("command", [("lock",), ("build", "--flavor", "portable")])
def test_each_added_package_leaves_the_earlier_steps_as_they_are(cli, init, steps, command):
    init("plot")
    for line, file in [("table", "requirements.txt"), ("apt: [jq]", "image.yaml"), ("raw", "requirements.txt")]:
        before = steps("app")
        add(line, file)
        cli(*command, "app")
        assert steps("app")[:-1] == before
    assert [each["changed"] for each in json.loads(cli("lock", "app", "--json").stdout)] == [False]
    cli("render", "--check", "app")


def test_spec_by_hand_keeps_its_layers_too_and_forgets_them_with_the_package(cli, init, steps):
    def lock(packages):
        Path("app/image.yaml").write_text(f"extends: {IN_CATALOG}\npip: [{packages}]\n")
        cli("lock", "app")
        return steps("app"), Path("app/image.lock.json").read_text()

    first = lock("table")
    assert lock("plot, table")[0][:-1] == first[0]
    assert lock("table") == first
