"""Why a library does not load, for tiny libraries that the real probes open."""

import sys

import pytest

from builder.catalog.labels import ImageLabels
from builder.needs.libraries import Library
from builder.needs.needs import Needs
from builder.probes.elf import DT_RUNPATH, DT_SONAME
from builder.probes.shim import _library
from builder.suites.backend import TimeLimit
from builder.suites.blame import blame
from builder.suites.installed import InstalledDistribution, InstalledFramework
from builder.suites.package import PackageUnderTest
from builder.suites.probing import Prober
from builder.suites.targets import OnThisMachine

# It need not tell a version, so any library with this soname will do.
WANTED = "libnvJitLink.so.12"
OLDER = "libnvJitLink.so.11"


def library_named(soname):
    return _library(["function"], {DT_SONAME: soname})


@pytest.fixture
def package(tmp_path):
    """A framework that finds what is in found/. Only the search for copies looks into elsewhere/lib."""
    (tmp_path / "found").mkdir()
    (tmp_path / "elsewhere/lib").mkdir(parents=True)
    loader = tmp_path / "loader.so"
    loader.write_bytes(_library(["function"], {DT_RUNPATH: "$ORIGIN/found"}))
    needs = Needs(cuda="12.1", cudnn="8.9", libraries=(WANTED,))
    distribution = InstalledDistribution("tensorflow", "2.15.1", str(tmp_path), [], 0)
    installed = InstalledFramework("tensorflow", distribution, (), needs, str(loader), True)
    with OnThisMachine(sys.executable).open() as site:
        prober = Prober(site, sys.executable, {"PYTHONPATH": str(tmp_path), "LD_LIBRARY_PATH": ""}, TimeLimit(60))
        yield PackageUnderTest(prober, installed, needs, ImageLabels({}), required=())


def test_library_on_the_callers_search_path_loads(package, tmp_path):
    (tmp_path / "found" / WANTED).write_bytes(library_named(WANTED))
    result = package.load(Library(WANTED))
    assert (result.path, result.error, result.is_absent) == (f"{tmp_path}/found/{WANTED}", None, False)


@pytest.mark.parametrize(
    ("path", "content", "cause", "remedy"),
    [
        ("found/libother.so.1", b"", "cuda-library-missing", "CUDA 12.1"),
        (f"found/{WANTED}", library_named(OLDER), "library-renamed", "Remove the link"),
        (f"found/{WANTED}", b"\x7fELF", "library-damaged", "Install it"),
        (f"elsewhere/lib/{WANTED}", library_named(WANTED), "cuda-library-missing", "LD_LIBRARY_PATH"),
        (f"elsewhere/lib/{WANTED}", library_named(OLDER), "cuda-library-missing", "Remove the link"),
        (f"elsewhere/lib/{WANTED}", b"\x7fELF", "cuda-library-missing", "Install it again"),
        (f"elsewhere/lib/{WANTED}.1.105", library_named(WANTED), "cuda-library-missing", "Run ldconfig"),
        (f"elsewhere/lib/{OLDER}", library_named(OLDER), "cuda-library-missing", OLDER),
    ],
    ids=["absent", "renamed", "damaged", "off-path", "off-path-renamed", "off-path-damaged", "no-link", "older"],
)
def test_each_fault_gets_its_cause_and_remedy(package, tmp_path, path, content, cause, remedy):
    (tmp_path / path).write_bytes(content)
    failure = blame(package, Library(WANTED), in_image=False)
    assert failure.cause == cause
    assert remedy in str(failure)
