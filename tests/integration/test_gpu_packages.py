"""`builder test --python` and `needs` on small GPU packages that no profile knows, each broken in one way."""

import json
import zipfile

import jsonschema
import pytest

from tests.command import ROOT, builder, by_id, having
from tests.fake_packages import Environment, library, with_kernels

CUBLAS = "int cublasGetProperty(int part, int *value) { *value = part ? 1 : 12; return 0; }"
CALLS_CUBLAS = "int cublasGetProperty(); int run() { return cublasGetProperty(); }"
AT_LOAD = (
    "#include <stdlib.h>\n#include <stdio.h>\n#include <unistd.h>\n__attribute__((constructor)) void start() {{ {} }}"
)
# As `c10::Error::what() const` is mangled.
WHAT = "_ZNK3c105Error4whatEv"


@pytest.fixture
def environment(tmp_path):
    return Environment.create(tmp_path / "with space")


@pytest.fixture
def cublas(tmp_path):
    """It lies where the loader does not look."""
    return library(tmp_path / "elsewhere/libcublas.so.12", CUBLAS)


def report(environment, *arguments, status, **variables):
    result = builder("test", "--python", environment.folder, "--json", *arguments, status=status, **variables)
    found = json.loads(result.stdout)
    jsonschema.validate(found, json.loads((ROOT / "docs/report.schema.json").read_text()))
    return found | {"by_id": by_id(found)}


def add(environment, name, targets="sm_80", version="1.0", init="", **compiling):
    path = with_kernels(environment.site / name.replace("-", "_") / "_C.so", targets, **compiling)
    environment.install(name, version, init=init)
    return path


def add_pytorch(environment, cuda="12.1", source="int nothing;"):
    """It is too small to pass the checks of a framework, and enough for an extension to link."""
    folder = environment.site / "torch"
    c10 = library(folder / "lib/libc10.so", source)
    library(folder / "lib/libtorch.so")
    (folder / "version.py").write_text(f"cuda = {cuda!r}")
    environment.install("torch", "2.3.1", init=f"import ctypes; ctypes.CDLL({str(c10)!r})")
    return c10


def test_package_with_no_framework_is_checked_and_what_it_opens_late_is_unknown(environment, cublas):
    add(environment, "some-ops", source=CALLS_CUBLAS + 'const char *late = "libnccl.so.2";', options=[cublas])
    library(environment.site / "ordinary/_speedups.so")
    environment.install("ordinary")

    found = report(environment, status=0, LD_LIBRARY_PATH=cublas.parent)
    checks = found["by_id"]
    assert (found["frameworks"], found["packages"], found["fits"]) == ({}, {"some-ops": "1.0"}, [])
    assert having("passed", checks) == {"ldconfig", "library-path", "binaries@some-ops", "cuda@some-ops", "imports"}
    assert having("skipped", checks) == {"late@some-ops", "execution"}
    assert "libnccl.so.2" in checks["late@some-ops"]["detail"]
    assert having("failed", report(environment, "--require-gpu", status=1, LD_LIBRARY_PATH=cublas.parent)["by_id"]) == {
        "execution"
    }


def test_each_broken_package_is_named_with_its_cause_and_hides_no_other(environment, cublas, tmp_path):
    site = environment.site
    add(environment, "lacks-cublas", source=CALLS_CUBLAS, options=[cublas])
    add(environment, "lacks-gomp", options=[library(tmp_path / "libabsent.so.1")])
    add(environment, "aborts", source=AT_LOAD.format("abort();"))
    add(environment, "later-cuda", source="int cudaNewCall(); int run() { return cudaNewCall(); }")
    cut = add(environment, "cut")
    cut.write_bytes(cut.read_bytes()[:2000])
    add(environment, "emptied").write_bytes(b"")
    library(site / "bad_code/_C.so", sections={".nv_fatbin": b"\x50\xed\x55\xba\x01\x00\x10\x00" + b"\xff" * 60})
    environment.install("bad-code")
    add(environment, "twin-cu11")
    environment.install("twin-cu12", top="twin_cu11")
    add(environment, "sound")

    checks = report(environment, status=1)["by_id"]
    causes = {name.removeprefix("binaries@"): checks[name]["cause"] for name in having("failed", checks)}
    assert causes == {
        "lacks-cublas": "cuda-library-missing",
        "lacks-gomp": "system-library-missing",
        "later-cuda": "mixed-cuda-libraries",
        **dict.fromkeys(["aborts", "cut", "emptied", "bad-code"], "library-damaged"),
        **dict.fromkeys(["twin-cu11", "twin-cu12"], "package-conflict"),
    }
    assert all(checks[f"binaries@{name}"]["detail"].startswith(f"{name} 1.0 ") for name in causes)
    assert "nvidia-cublas-cu12" in checks["binaries@lacks-cublas"]["detail"]
    assert checks["binaries@sound"]["status"] == "passed"


def test_what_is_no_fault_of_a_package_does_not_fail_it(environment, cublas, tmp_path):
    site = environment.site
    driver = library(tmp_path / "driver/libcuda.so.1")
    add(environment, "links-driver", source="int cuInit(); int run() { return cuInit(); }", options=[driver])
    preload = f"import ctypes; ctypes.CDLL({str(cublas)!r})"
    add(environment, "preloads", init=preload, source=CALLS_CUBLAS, options=[cublas])
    with_kernels(site / "two_builds/ops_11.so", "sm_80", options=[library(tmp_path / "libcublas.so.11")])
    with_kernels(site / "two_builds/ops_12.so", "sm_80")
    (site / "two_builds/libscript.so").write_text("INPUT(libother.so.1)")
    (site / "two_builds/arm.so").write_bytes(b"\x7fELF\x02\x01\x01" + bytes(11) + b"\xb7\x00" + bytes(9000))
    environment.install("two-builds")
    with_kernels(site / "one_of_two/ops_1.so", "sm_80", source="int absent(); int run() { return absent(); }")
    with_kernels(site / "one_of_two/ops_2.so", "sm_80")
    environment.install("one-of-two")
    add(environment, "wants-a-gpu", source=AT_LOAD.format('puts("no CUDA device"); fflush(0); abort();'))

    checks = report(environment, status=0)["by_id"]
    assert {"binaries@links-driver", "binaries@preloads", "binaries@two-builds"} <= having("passed", checks)
    assert all(checks[f"binaries@{name}"]["detail"].startswith("unknown: ") for name in ("wants-a-gpu", "one-of-two"))


def test_library_that_a_profile_says_is_opened_late_must_be_the_real_one(environment, cublas):
    add(environment, "ctranslate2", version="4.6.3")
    assert report(environment, status=1)["by_id"]["late@ctranslate2"]["cause"] == "cuda-library-missing"

    library(cublas.with_name("libcublasLt.so.12"), CUBLAS.replace("cublas", "cublasLt"))
    assert (
        report(environment, status=0, LD_LIBRARY_PATH=cublas.parent)["by_id"]["late@ctranslate2"]["status"] == "passed"
    )

    library(cublas.with_name("libcublas.so.11"), CUBLAS).rename(cublas)
    check = report(environment, status=1, LD_LIBRARY_PATH=cublas.parent)["by_id"]["late@ctranslate2"]
    assert check["cause"] == "library-renamed"


def test_extension_is_loaded_against_its_framework_and_the_release_that_fits_is_named(environment):
    c10 = add_pytorch(environment, source="int _ZN3c107presentEv() { return 0; }")
    add(
        environment,
        "xformers",
        version="0.0.28",
        source=f"int {WHAT}(); int run() {{ return {WHAT}(); }}",
        options=[c10],
    )
    add(environment, "fits", source="int _ZN3c107presentEv(); int run() { return _ZN3c107presentEv(); }", options=[c10])
    checks = report(environment, status=1)["by_id"]
    assert checks["binaries@xformers"]["cause"] == "extension-abi-mismatch"
    assert "no c10::Error::what. Install xformers==0.0.27" in checks["binaries@xformers"]["detail"]
    assert checks["binaries@fits"]["status"] == "passed"


@pytest.mark.parametrize(
    ("version", "cuda", "variable", "status"),
    [
        ("0.45.0", "12.1", "", "passed"),
        ("0.45.0", "12.4", "", "failed"),
        ("0.51.0", "12.4", "", "passed"),
        ("0.51.0", "13.0", "", "failed"),
        ("0.51.0", "12.1", "124", "failed"),
    ],
)
def test_bitsandbytes_needs_its_library_for_pytorchs_cuda_alone(environment, cublas, version, cuda, variable, status):
    add_pytorch(environment, cuda)
    with_kernels(environment.site / "bitsandbytes/libbitsandbytes_cuda121.so", "sm_80")
    with_kernels(environment.site / "bitsandbytes/libbitsandbytes_cuda118.so", "sm_80", options=[cublas])
    environment.install("bitsandbytes", version)
    check = report(environment, status=1, BNB_CUDA_VERSION=variable)["by_id"]["cuda@bitsandbytes"]
    assert (check["status"], check["cause"]) == (status, "extension-lacks-cuda-build" if status == "failed" else None)


def test_projects_that_are_installed_in_place_or_not_at_all_are_found(environment, tmp_path):
    loose = with_kernels(tmp_path / "app/libggml-cuda.so", "sm_80")
    assert report(environment, status=0, LD_LIBRARY_PATH=loose.parent)["packages"] == {"libggml-cuda": "unknown"}

    with_kernels(tmp_path / "my project/paper/_C.so", "sm_80")
    environment.install("paper")
    source = {"url": (tmp_path / "my project").as_uri(), "dir_info": {"editable": True}}
    (environment.site / "paper-1.0.dist-info/direct_url.json").write_text(json.dumps(source))
    with_kernels(environment.site / "older/_C.so", "sm_80")
    (environment.site / "older.egg-info").mkdir()
    (environment.site / "older.egg-info/PKG-INFO").write_text("Name: Older\nVersion: 2\n")
    (environment.site / "older.egg-info/top_level.txt").write_text("older\n")
    assert report(environment, status=0)["packages"] == {"older": "2", "paper": "1.0"}


def test_build_for_the_cpu_alone_fails_where_nothing_else_uses_the_gpu(environment):
    library(environment.site / "llama_cpp/lib/libllama.so")
    environment.install("llama-cpp-python", top="llama_cpp")
    found = report(environment, "--gpu", "A100", status=1)
    assert found["by_id"]["cuda@llama-cpp-python"]["cause"] == "cpu-only-build"
    assert found["fits"][0]["runs"] == "no"


@pytest.mark.parametrize(("beside", "warns"), [("xgboost", False), ("cupy-cuda12x", True)])
def test_cpu_build_of_a_framework_is_excused_only_by_a_package_that_is_meant_for_the_gpu(environment, beside, warns):
    add_pytorch(environment, cuda=None)
    add(environment, beside)
    check = report(environment, status=1)["by_id"]["wheel"]
    assert (check["cause"], check["warning"]) == ("cpu-only-build", warns)


def test_package_with_more_libraries_than_a_command_could_name_is_checked(environment):
    first = with_kernels(environment.site / "many/_C.so", "sm_80")
    for number in range(600):
        first.with_name(f"module_{'x' * 100}{number}.so").write_bytes(first.read_bytes())
    environment.install("many")
    assert "601 library files" in report(environment, status=0)["by_id"]["binaries@many"]["detail"]


def test_fleet_gets_a_verdict_for_each_gpu_which_names_the_package_that_decides(environment, driver):
    add(environment, "wide", "sm_75 sm_80 sm_90 sm_120")
    add(environment, "narrow", "sm_80 compute_80")
    fleet = ["--gpu", "A100", "--gpu", "RTX 5090", "--driver", "570.86"]
    fits = report(environment, *fleet, status=0)["fits"]
    assert [(fit["gpu"], fit["driver"], fit["runs"]) for fit in fits] == [
        ("A100", "570.86", "natively"),
        ("RTX 5090", "570.86", "after compiling"),
    ]
    assert fits[1]["reason"].startswith("narrow 1.0: ")

    found = report(environment, *fleet, "--gpu", "T4", status=1)
    assert (having("failed", found["by_id"]), found["fits"][2]["runs"]) == ({"fit:T4"}, "no")
    assert report(environment, "--driver", "470.1", status=1)["fits"][0]["gpu"] is None

    doctor = builder("doctor", "--python", environment.folder, "--json", status=1, **driver("Tesla T4:7.5"))
    (finding,) = [each for each in json.loads(doctor.stdout)["findings"] if each["severity"] == "error"]
    assert found["fits"][2]["reason"] in finding["message"]


def test_probe_that_runs_out_of_time_names_the_option_and_blames_nothing(environment):
    add(environment, "hangs", source=AT_LOAD.format("sleep(600);"))
    add(environment, "sound")
    checks = report(environment, "--timeout", 5, status=3)["by_id"]
    assert not having("failed", checks)
    assert (checks["binaries@hangs"]["status"], checks["binaries@hangs"]["cause"]) == ("skipped", "probe-timed-out")
    assert "--timeout" in checks["binaries@hangs"]["detail"]
    assert checks["binaries@sound"]["status"] == "passed"


def test_needs_reads_any_wheel_and_refuses_one_that_is_cut_or_has_no_gpu_code(tmp_path, cublas):
    def wheel(name, content):
        with zipfile.ZipFile(tmp_path / f"{name}-1.0-cp311-cp311-linux_x86_64.whl", "w") as archive:
            archive.writestr(f"{name}/_C.so", content)
            archive.writestr(f"{name}-1.0.dist-info/METADATA", f"Name: {name}\nRequires-Dist: torch==2.4.1\n")
        return archive.filename

    ops = with_kernels(tmp_path / "_C.so", "sm_80 compute_80", options=[cublas, library(tmp_path / "libc10.so")])
    needs = json.loads(builder("needs", wheel("ops", ops.read_bytes()), "--json").stdout)
    assert (needs["cuda"], needs["libraries"], needs["driver"]) == ("12.1", ["libcublas.so.12"], "525.60.13")
    assert (needs["framework"], needs["framework_versions"]) == ("torch", "==2.4.1")
    assert (needs["compute_capabilities"], needs["complete"]) == (["sm_80", "compute_80"], False)

    assert "cut/_C.so is cut short" in builder("needs", wheel("cut", ops.read_bytes()[:3000]), status=2).stderr
    ordinary = library(tmp_path / "plain.so").read_bytes()
    assert "has no GPU code" in builder("needs", wheel("plain", ordinary), status=2).stderr


def test_ordinary_package_is_blamed_only_if_it_is_of_no_use(environment, tmp_path):
    absent = library(tmp_path / "libnot-here.so.1")

    def add_modules(name, top, sound, broken):
        for number in range(sound + broken):
            path = environment.site / top / f"m{number}.so"
            library(path, f"int PyInit_m{number}() {{ return 0; }}", *([absent] if number >= sound else []))
        environment.install(name, top=top)

    add(environment, "ops")
    add_modules("optional-part", "optional_part", sound=2, broken=1)
    add_modules("mostly-broken", "mostly_broken", sound=1, broken=2)
    add_modules("front", "front_modules", sound=2, broken=1)
    (environment.site / "front.py").write_text("import front_modules.m2")

    check = report(environment, status=0)["by_id"]["imports"]
    assert (check["cause"], check["warning"]) == ("system-library-missing", True)
    assert [line.split()[0] for line in check["detail"].splitlines()] == ["front", "mostly-broken"]
    assert having("failed", report(environment, "--require", "all", status=1)["by_id"]) == {"imports"}
