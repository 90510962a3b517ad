"""PyTorch's index dates a file by its last change, so PyPI's date for the same release is the one that counts."""

import json
from datetime import date

import pytest
from packaging.requirements import Requirement

from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock.index import open_index
from builder.lock.resolve import resolve
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheel_platform import Platform
from builder.lock.wheels import resolve_wheels
from builder.workflows.init.history import History
from tests.command import builder
from tests.index import index_of, pytorch_index_of, wheel

AS_OF, LATER, CHANGED = date(2026, 2, 1), "2026-03-01", "2026-06-01"


def plain(name, version, requires=()):
    return wheel(name, version, {}, requires, tag="py3-none-any")


def torch(version):
    return wheel("torch", version, {"torch/version.py": "cuda = '13.0'"}, ["nvidia-cudnn-cu13==9.50.0.1"])


ON_PYPI = [
    torch("2.90.0"),
    *(plain("nvidia-cudnn-cu13", "9.50.0.1"), plain("setuptools", "99"), plain("trainer", "1", ["kernels"])),
    *(plain(name, version) for name in ("copied", "attention", "elsewhere") for version in ("1", "2")),
]
ON_PYTORCHS = [
    torch("2.90.0+cu130"),
    wheel("torchvision", "0.90.0+cu130", {}, ["torch==2.90.0"]),
    *(plain("kernels", "1"), plain("copied", "1"), plain("copied", "2")),
    *(plain("attention", "1.5+cu130"), plain("attention", "2+cu130")),
]


@pytest.fixture(scope="module")
def pypi():
    with index_of(*ON_PYPI, days={"2": LATER}) as server:
        yield server


@pytest.fixture(scope="module", params=["html", "json"])
def pytorchs(request):
    """The index itself, and a mirror that passes its dates on as JSON."""
    if request.param == "html":
        index = pytorch_index_of(*ON_PYTORCHS, changed=CHANGED)
    else:
        index = index_of(*ON_PYTORCHS, days={name.split("-")[1]: CHANGED for name, _ in ON_PYTORCHS})
    with index as server:
        yield server


def network_of(pypi, further):
    return NetworkSettings(addresses={"PIP_INDEX_URL": f"{pypi.url}/simple", "PIP_EXTRA_INDEX_URL": further})


def resolved(requirement, network):
    request = ResolveRequest([requirement], Platform("3.12", "2.31"), AS_OF)
    return {each.name: each.version for each in resolve_wheels(request, network).wheels}


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        ("trainer", {"trainer": "1", "kernels": "1"}),
        ("copied", {"copied": "1"}),
        ("attention>1", {"attention": "1.5+cu130"}),
        ("attention==2+cu130", {"attention": "2+cu130"}),
    ],
)
def test_file_that_was_changed_later_can_be_locked(pypi, pytorchs, requirement, expected):
    assert resolved(requirement, network_of(pypi, f"{pytorchs.url}/whl/cu130")) == expected


@pytest.mark.parametrize("requirement", ["copied>=2", "attention>=2", "elsewhere>=2"])
def test_release_that_pypi_dates_later_stays_out(pypi, pytorchs, requirement):
    with pytest.raises(Unsatisfiable, match=requirement):
        resolved(requirement, network_of(pypi, f"{pytorchs.url}/whl/cu130"))


def test_dates_of_any_other_index_count(pypi, pytorchs):
    with pytest.raises(Unsatisfiable, match="kernels"):
        resolved("kernels", network_of(pypi, f"{pytorchs.url}/simple"))


def test_build_is_locked_as_of_its_release_on_pypi(pypi, pytorchs):
    network = NetworkSettings(addresses={"PIP_INDEX_URL": f"{pypi.url}/simple"})
    lock = resolve(Spec(frameworks={"torch": "2.90.0+cu130"}), network.with_indexes([f"{pytorchs.url}/whl/cu130"]))
    assert lock.as_of == date(2026, 1, 4)
    assert {each.name: each.version for each in lock.wheels}["torchvision"] == "0.90.0+cu130"


def test_lock_command_reads_the_indexes_of_the_spec(pypi, tmp_path):
    with pytorch_index_of(*ON_PYTORCHS, changed=CHANGED) as further:
        (tmp_path / "image.yaml").write_text(f"frameworks: {{torch: 2.90.0+cu130}}\nindexes: {further.url}/whl/cu130\n")
        builder("lock", tmp_path, **pypi.settings)
    lock = json.loads((tmp_path / "image.lock.json").read_text())
    assert {each["name"]: each["version"] for each in lock["wheels"]}["torch"] == "2.90.0+cu130"


def test_init_does_not_date_a_project_by_a_changed_file(pypi, pytorchs):
    with open_index(network_of(pypi, f"{pytorchs.url}/whl/cu130")) as index:
        assert History(index).first_day(Requirement("torch==2.90.0+cu130")) is None
        assert History(index).first_day(Requirement("torch==2.90.0")) == date(2026, 1, 1)
