"""The framework's own verdict, with no GPU."""

import posixpath
import re

import pytest

from builder.diagnose.libraries import missing_cause
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.preloading import check_preloading
from builder.suites.probing import ProbeDied
from builder.suites.together import ImportOrder
from builder.suites.verdicts import Failure, skip
from builder.suites.workload import TOLERANCE, jobs
from builder.support.versions import agree, release


@pytest.mark.check("framework", "loads")
def test_framework_imports_and_computes(package: PackageUnderTest, note: Note) -> None:
    started = package.on_cpu.started
    if isinstance(started, Exception):
        raise started
    package.on_cpu.judge("matmul")
    title = package.framework.title
    version = started["version"]
    python = package.prober.ask("installed", "interpreter").value["version"]
    _check_pin(title, version, package.pins.get(f"framework.{package.installed.key}"))
    _check_pin("Python", python, package.pins.get("python"))
    note(f"{title} {version} on Python {python} computes on the CPU")


@pytest.mark.check("cpu", "loads")
def test_work_on_the_cpu_gives_the_right_result(package: PackageUnderTest, cpu_work: str, note: Note) -> None:
    note(package.on_cpu.judge(cpu_work))


@pytest.mark.check("backend", "loads", when=lambda package: package.needs.own_cuda)
def test_framework_loads_its_gpu_code(package: PackageUnderTest, note: Note) -> None:
    title = package.framework.title
    backend = package.backend
    named_major = release(package.needs.cudnn)[0]
    if backend.cudnn != named_major:
        raise Failure("cudnn-version-mismatch", f"{title} has cuDNN {backend.cudnn}, but its files name {named_major}")
    note(f"{title} loads {backend.found}")


@pytest.mark.check("own-cuda", "loads", when=lambda package: package.needs.own_cuda)
def test_the_libraries_in_use_are_the_wheels_own(package: PackageUnderTest, note: Note) -> None:
    results = [package.load(library) for library in package.libraries if library.is_soname]
    paths = {result.path for result in results if result.path}
    paths.update(package.backend.in_use)
    outside = [path for path in sorted(paths) if not package.is_in_site_packages(path)]
    if outside and not package.pins.ours:
        skip(f"it uses {outside[0]}, not a wheel's copy")
    if outside:
        message = f"{outside[0]} is loaded in place of the wheel's copy. Take its folder off LD_LIBRARY_PATH."
        raise Failure("mixed-cuda-libraries", message)
    note(f"all {len(paths)} of NVIDIA's libraries in use come from the wheels")


@pytest.mark.check("import-order", "loads")
def test_frameworks_share_a_process_and_one_set_of_libraries(
    inspection: Inspection, order: ImportOrder, note: Note
) -> None:
    process = inspection.together[order].result()
    matmul = jobs()["matmul"]
    if any(matmul.error_of(result) > TOLERANCE for result in process.results):
        raise Failure("wrong-result", "a matrix product is wrong once the other framework is imported")
    names = [posixpath.basename(path) for path in process.in_use]
    loaded_twice = [path for path in process.in_use if names.count(posixpath.basename(path)) > 1]
    if loaded_twice:
        message = f"both {loaded_twice[0]} and {loaded_twice[1]} are loaded. Remove one of them."
        raise Failure("mixed-cuda-libraries", message)
    titles = " then ".join(package.framework.title for package in order)
    note(f"{titles} compute, and share {len(names)} libraries")


@pytest.mark.check("rehearsal", "rehearsal")
def test_framework_registers_the_simulated_gpu(inspection: Inspection, package: PackageUnderTest, note: Note) -> None:
    framework = package.framework
    if why := framework.why_not_rehearsed(package.needs):
        skip(why)
    # That would take the simulated driver's place too.
    check_preloading(package.prober, inspection.in_image)
    answer = package.ask_framework("rehearse")
    registered_gpus = answer.value
    if len(registered_gpus) != 1:
        unloaded = _libraries_not_loaded(answer.log)
        blamed = [name for name in unloaded if name not in package.needs.tensorrt_libraries]
        if blamed:
            message = f"{framework.title} would use no GPU: it cannot load {', '.join(blamed)}"
            raise Failure(missing_cause(blamed[0]), message)
        raise ProbeDied(f"{framework.title} would use no GPU", answer.log)
    note(f"{framework.title} {package.installed.version} {framework.rehearsal_shows}")


def _check_pin(title: str, version: str, pinned: str | None) -> None:
    if pinned and not agree(version, pinned):
        raise Failure("pin-mismatch", f"{title} is {version}, but the image pins {pinned}")


def _libraries_not_loaded(log: str) -> list[str]:
    """Return the libraries that a framework's log says it could not load, each once."""
    names = re.findall(r"Could not load dynamic library '([^']+)'", log)
    if not names:
        names = re.findall(r"(lib\S{1,200}): cannot open shared object", log)
    return list(dict.fromkeys(names))
