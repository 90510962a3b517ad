"""`builder add` in a user's folder, on releases that do not exist yet."""

from datetime import date

import pytest

from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock.requirement import Wanted
from builder.support.errors import BadInput
from builder.workflows.add import add, spec_text
from tests.command import builder
from tests.index import index_of, tensorflow, wheel

PYTORCH = [
    wheel("torch", "2.90.0", {"torch/version.py": "cuda = '13.7'"}, ["nvidia-cudnn-cu13==9.50.0.1"]),
    wheel("nvidia-cudnn-cu13", "9.50.0.1", {}),
    wheel("torchvision", "0.90.0", {}, ["torch==2.90.0"]),
    wheel("torchvision", "0.91.0", {}, ["torch==2.91.0"]),
    wheel("setuptools", "99", {}, tag="py3-none-any"),
]


@pytest.fixture(scope="module")
def settings():
    future = [tensorflow("2.90.0"), tensorflow("2.90.1", cudnn="9.8"), tensorflow("2.91.0", cuda="12.8")]
    with index_of(*future, tensorflow("2.92.0", cuda="14.0"), *PYTORCH) as index:
        yield index.settings


@pytest.fixture
def add_here(tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    network = NetworkSettings(addresses={"PIP_INDEX_URL": settings["PIP_INDEX_URL"]})

    def add_requirement(requirement, name=None, **choices):
        return add([Wanted.parse(requirement)], choices, name, network)

    return add_requirement


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_new_release_becomes_an_image_that_every_command_finds(cli, tmp_path, monkeypatch, settings):
    def add_by_command():
        return cli("add", "tensorflow==2.90.0", "--json").json

    for variable, value in settings.items():
        monkeypatch.setenv(variable, value)
    name = add_by_command()["name"]
    assert name == "tf-2.90-cuda12.5"
    written = files(tmp_path)
    assert {path.rpartition("/")[2] for path in written if "/.builder/" not in path} == {
        "image.yaml",
        "image.lock.json",
        "Dockerfile.nvidia",
        "Dockerfile.portable",
    }
    assert name in cli("list").stdout
    assert "libcudnn9-cuda-12=9.3.0.75-1" in cli("render", name).stdout
    cli("render", "--check", name)
    assert cli("lock").stdout == f"{name}: unchanged\n"
    assert not add_by_command()["new"]
    assert files(tmp_path) == written


def test_another_image_is_never_overwritten(tmp_path, add_here):
    add_here("tensorflow==2.90.0")
    first = files(tmp_path)
    second = add_here("tensorflow==2.90.*")
    assert (second.image.name, second.lock.stack.cudnn) == ("tf-2.90.1-cuda12.5", "9.10.2.21")
    with pytest.raises(BadInput) as raised:
        add_here("tensorflow==2.91.0", name="tf-2.90-cuda12.5")
    assert "--name" in raised.value.fix
    assert first.items() <= files(tmp_path).items()


def test_wrong_spec_keeps_its_name_and_stops_nothing(tmp_path, add_here):
    wrong = tmp_path / "images/tf-2.90-cuda12.5/image.yaml"
    wrong.parent.mkdir(parents=True)
    wrong.write_text("kind: Pod\n")
    assert add_here("tensorflow==2.90.0").image.name == "tf-2.90.0-cuda12.5"
    assert files(wrong.parent) == {"image.yaml": b"kind: Pod\n"}


def test_cuda_12_with_no_stack_of_its_own_takes_the_next(add_here):
    assert add_here("tensorflow==2.91.0").lock.stack.cuda == "12.9"


def test_pytorch_on_a_new_minor_of_cuda_gets_its_own_torchvision(add_here):
    dockerfile = add_here("torch").image.dockerfile_path("nvidia").read_text()
    assert "torchvision==0.90.0@" in dockerfile
    assert "nvidia/cuda:13.3.0-base-" in dockerfile


@pytest.mark.parametrize(
    ("requirement", "choices", "code", "named"),
    [
        ("tensorflow==2.92.0", {}, "bad-input", "CUDA 14.0"),
        ("tensorflow==2.90.5", {}, "wheel-not-found", "2.90.0, 2.90.1, 2.91.0"),
        ("tensorflow==2.90.0", {"python": "3.12.1"}, "bad-input", "--python 3.10"),
        ("tensorflow==2.90.0", {"as_of": "yesterday"}, "bad-input", "--as-of 2022-12-31"),
        ("tensorflow==2.90.0", {"name": "../up"}, "bad-input", "../up"),
        ("torch", {"cudnn": "8"}, "bad-input", "--cudnn 9.50.0.1"),
    ],
)
def test_refusal_writes_nothing(tmp_path, add_here, requirement, choices, code, named):
    with pytest.raises(BadInput) as raised:
        add_here(requirement, **choices)
    assert raised.value.code == code
    assert named in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_options_of_the_command_reach_the_spec(tmp_path, settings):
    options = ["--name", "mine", "--python", "3.12", "--cudnn", "9.3", "--as-of", "2026-02-01", "--no-tensorrt"]
    builder("add", "tensorflow==2.90.0", *options, cwd=tmp_path, **settings)
    lines = (tmp_path / "images/mine/image.yaml").read_text().splitlines()
    assert lines[-4:] == ['python: "3.12"', 'cudnn: "9.3"', "tensorrt: false", "as_of: 2026-02-01"]


def test_spec_is_written_as_a_person_would():
    frameworks = {"tensorflow": "2.10", "torch": "2.1.0+cu118"}
    spec = Spec(frameworks=frameworks, python="3.10", cuda="11", tensorrt=False, as_of=date(2022, 12, 31))
    assert spec_text(spec).splitlines(keepends=True) == [
        "format: 1\n",
        "frameworks:\n",
        "  tensorflow: 2.10\n",
        "  torch: 2.1.0+cu118\n",
        'python: "3.10"\n',
        'cuda: "11"\n',
        "tensorrt: false\n",
        "as_of: 2022-12-31\n",
    ]
