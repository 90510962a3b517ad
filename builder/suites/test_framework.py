"""The framework's own verdict, with no GPU."""

import posixpath
import re

import pytest

from builder.diagnose.libraries import missing_cause
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied
from builder.suites.verdicts import Failure, skip
from builder.suites.workload import TOLERANCE, jobs
from builder.support.versions import agree, release


@pytest.mark.check("framework", "loads")
def test_framework_imports_and_computes(target: PackageUnderTest, note: Note) -> None:
    if isinstance(started := target.on_cpu.started, ProbeDied):
        raise started
    target.on_cpu.judge("matmul")
    title, version = target.framework.title, started["version"]
    python = target.prober.ask("installed", "interpreter").value["version"]
    for name, found, key in [(title, version, f"framework.{target.installed.key}"), ("Python", python, "python")]:
        if (pinned := target.pins.get(key)) and not agree(found, pinned):
            raise Failure("pin-mismatch", f"{name} is {found}, but the image pins {pinned}")
    note(f"{title} {version} on Python {python} computes on the CPU")


@pytest.mark.check("cpu", "loads")
def test_work_on_the_cpu_gives_the_right_result(target: PackageUnderTest, cpu_work: str, note: Note) -> None:
    note(target.on_cpu.judge(cpu_work))


@pytest.mark.check("backend", "loads", when=lambda target: target.needs.own_cuda)
def test_framework_loads_its_gpu_code(target: PackageUnderTest, note: Note) -> None:
    title, recorded = target.framework.title, release(target.needs.cudnn)[0]
    if (found := target.backend["cudnn"]) != recorded:
        raise Failure("cudnn-version-mismatch", f"{title} has cuDNN {found}, but its files name {recorded}")
    note(f"{title} loads {target.backend['found']}")


@pytest.mark.check("own-cuda", "loads", when=lambda target: target.needs.own_cuda)
def test_the_libraries_in_use_are_the_wheels_own(target: PackageUnderTest, note: Note) -> None:
    opened = [target.load(library).get("path") for library in target.libraries if library.is_soname]
    paths = sorted({*target.backend["in_use"], *filter(None, opened)})
    others = [path for path in paths if not target.is_among_packages(path)]
    if others and not target.pins.ours:
        skip(f"it uses {others[0]}, not a wheel's copy")
    if others:
        message = f"{others[0]} is loaded in place of the wheel's copy. Take its folder off LD_LIBRARY_PATH."
        raise Failure("mixed-cuda-libraries", message)
    note(f"all {len(paths)} of NVIDIA's libraries in use come from the wheels")


@pytest.mark.check("import-order", "loads")
def test_frameworks_share_a_process_and_one_set_of_libraries(
    inspection: Inspection, order: tuple[PackageUnderTest, ...], note: Note
) -> None:
    job, answer = jobs()["matmul"], inspection.together[order].result()
    if any(job.error_of(result) > TOLERANCE for result in answer["results"]):
        raise Failure("wrong-result", "a matrix product is wrong once the other framework is imported")
    names = [posixpath.basename(path) for path in answer["in_use"]]
    if twice := [path for path in answer["in_use"] if names.count(posixpath.basename(path)) > 1]:
        raise Failure("mixed-cuda-libraries", f"both {' and '.join(twice[:2])} are loaded. Remove one of them.")
    note(f"{' then '.join(each.framework.title for each in order)} compute, and share {len(names)} libraries")


@pytest.mark.check("rehearsal", "rehearsal")
def test_framework_registers_the_stand_in_gpu(target: PackageUnderTest, note: Note) -> None:
    framework = target.framework
    if framework.why_no_rehearsal:
        skip(framework.why_no_rehearsal)
    answer = target.ask_framework("rehearse")
    if len(answer.value) != 1:
        unloaded = re.findall(r"Could not load dynamic library '([^']+)'", answer.log)
        unloaded = unloaded or re.findall(r"(lib\S+): cannot open shared object", answer.log)
        if blamed := [name for name in dict.fromkeys(unloaded) if name not in target.needs.tensorrt_libraries]:
            message = f"{framework.title} would use no GPU: it cannot load {', '.join(blamed)}"
            raise Failure(missing_cause(blamed[0]), message)
        raise ProbeDied(f"{framework.title} would use no GPU", answer.log)
    note(f"{framework.title} {target.installed.version} {framework.rehearsal_shows}")
