"""The scripts of a stage that compiles, as far as they need no compiler."""

import importlib
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.engine.steps import step_failure
from builder.gpus.gpu_code import usable_among
from builder.support.locations import COMPILE_SCRIPTS, EXTEND_SCRIPTS
from tests.fake_packages import library
from tests.unit.project.files import write

GB = 2**30
NUMBERS = st.lists(st.sampled_from([52, 70, 75, 80, 86, 89, 90, 100, 120]), unique=True).map(sorted)


def script(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(COMPILE_SCRIPTS)
        patch.syspath_prepend(EXTEND_SCRIPTS)
        patch.setattr(sys, "dont_write_bytecode", True)
        return importlib.import_module(name)


nvcc, jobs, errors, compiling, unpacking, smi = map(
    script, ["nvcc", "jobs", "first_error", "compile_package", "unpack_wheel", "nvidia_smi"]
)


def code_in(words):
    return [target for word in words for target in re.findall(r"\w+_\w+", word.partition(",code=")[2])]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("", "sm_75 sm_86 compute_86"),
        ("-arch=native", "sm_75 sm_86 compute_86"),
        ("-arch sm_35", "sm_75 sm_86 compute_86"),
        ("--gpu-architecture=compute_75", "compute_75 sm_75 sm_86"),
        ("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90", "sm_86 compute_86"),
        ("--generate-code=arch=compute_86,code=[compute_86,sm_86]", "compute_86 sm_86"),
        ("-gencode=arch=compute_90a,code=sm_90a", "sm_90a"),
        ("-gencode=arch=compute_90,code=sm_90", "sm_90"),
    ],
)
def test_nvcc_compiles_for_the_named_cards_that_the_file_allows(arguments, code):
    words = nvcc.adapted([*arguments.split(), "-c", "a.cu"], [75, 86])
    assert (code_in(words), words[-2:]) == (code.split(), ["-c", "a.cu"])


@pytest.mark.parametrize("arguments", ["--version", "-ptx a.cu", "-cubin -arch=sm_80 a.cu", "-gencode nonsense a.cu"])
def test_nvcc_is_left_alone_where_it_makes_no_fat_binary(arguments):
    assert nvcc.adapted(arguments.split(), [75, 86]) == arguments.split()


@given(NUMBERS, NUMBERS.filter(bool))
def test_each_card_from_the_packages_lowest_on_gets_machine_code(listed, targets):
    words = nvcc.adapted([f"-gencode=arch=compute_{number},code=sm_{number}" for number in listed], targets)
    for target in targets:
        if target >= min(listed, default=0):
            assert usable_among(code_in(words), divmod(target, 10)).machine_code
    assert nvcc.adapted(words, targets) == words


@given(st.integers(1, 2048), st.integers(1, 256), st.sampled_from([4, 9]), st.integers(1, 5))
def test_jobs_fit_the_memory_and_the_cores(gigabytes, cores, per_job, builds):
    count = jobs.jobs(gigabytes * GB, cores, per_job, builds)
    assert 1 <= count <= cores
    assert count == 1 or count * builds * per_job <= gigabytes
    assert count == cores or (count + 1) * builds * per_job > gigabytes


def test_build_sees_the_cards_and_no_index(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
    monkeypatch.setenv("PIP_INDEX_URL", "https://someone:secret@index.example/simple")
    seen = compiling.environment_for(["8.0", "8.9"], {"MAX_JOBS": "7", "CMAKE_ARGS": "-DX=1"})
    assert (seen["TORCH_CUDA_ARCH_LIST"], seen["CUDAARCHS"]) == ("8.0;8.9+PTX", "80-real;89")
    assert seen["CMAKE_ARGS"] == "-DCMAKE_CUDA_ARCHITECTURES=80-real;89 -DX=1"
    assert (seen["CMAKE_BUILD_PARALLEL_LEVEL"], seen["PIP_NO_INDEX"]) == ("7", "1")
    assert "secret" not in str(seen)


def test_nvidia_smi_lists_the_cards():
    assert smi.answer(["--query-gpu=compute_cap", "--format=csv,noheader"], ["8.0", "9.0"]) == ["8.0", "9.0"]


def test_pytorch_answers_as_on_the_card_once_it_is_imported(tmp_path):
    write(tmp_path, {"torch/__init__.py": "from . import cuda\nat_import = cuda.is_available()"})
    write(tmp_path, {"torch/cuda.py": "def is_available(): return False"})
    code = "import torch; print(torch.at_import, torch.cuda.is_available(), torch.cuda.get_device_capability(0))"
    variables = {"PYTHONPATH": f"{COMPILE_SCRIPTS}:{tmp_path}", "BUILDER_TARGETS": "8.6 9.0"}
    assert subprocess.check_output([sys.executable, "-Bc", code], env=variables, text=True) == "False True (8, 6)\n"


@pytest.mark.parametrize(
    "error",
    [
        'a.cu(4): error: identifier "x" is undefined\n      x = 1;\n      ^',
        "a.cpp:8:10: fatal error: b.h: No such file or directory",
        "nvcc fatal   : Unsupported gpu architecture 'compute_35'",
        "ptxas /tmp/a.ptx, line 9; error   : Feature 'cp.async' requires .target sm_80 or higher",
        "/usr/bin/ld: cannot find -lnppc: No such file or directory",
    ],
)
def test_compilers_first_error_is_picked_among_warnings_and_tracebacks(error):
    before = "error: subprocess-exited-with-error\na.h:1:2: warning: unused 'error: x'\ng++ -Werror a.cpp"
    after = "z.cu(9): error: another\nRuntimeError: Error compiling objects for extension"
    lines = [f"  {line}\n" for line in f"{before}\n{error}\n{after}".splitlines()]
    assert errors.first_error(lines) == error.splitlines()


def test_colours_hide_no_error_and_python_speaks_where_no_compiler_does():
    assert errors.first_error(["\x1b[01m\x1b[Ka.cpp:1:2:\x1b[m\x1b[K \x1b[01;31merror: \x1b[mx"]) == [
        "a.cpp:1:2: error: x"
    ]
    lines = ["error: subprocess-exited-with-error", "  ModuleNotFoundError: No module named 'x'"]
    assert errors.first_error(lines) == ["ModuleNotFoundError: No module named 'x'"]


@pytest.mark.parametrize(
    ("error", "remedy"), [("a.cu(4): error: x", "Correct"), ("Killed", "MAX_JOBS"), ("No module named 'x'", "pip:")]
)
def test_failed_step_shows_only_the_first_error(error, remedy):
    output = ["CUDA_HOME is not set", f"ops {compiling.MARK} {error}", "later noise"]
    failure = step_failure("Compile ops", output, "exit code: 1")
    assert (failure.summary, failure.details) == ("ops does not compile", [error])
    assert remedy in failure.fix


def test_own_wheel_keeps_only_what_the_build_made():
    members = ["ops/__init__.py", "ops/_C.so", "ops/version.py", "ops/a.cu", "ops/b.py", "ops-1.dist-info/RECORD"]
    sources = ["/source/src/ops/a.cu", "/source/src/ops/b.py"]
    assert unpacking.made_by_the_build(members, sources) == ["ops/_C.so", "ops/version.py"]


def test_built_files_are_found_though_the_code_is_elsewhere_and_has_a_stale_copy(tmp_path):
    site, project = tmp_path / "site", tmp_path / "project"
    by_path = "import ctypes, glob, os\nanswer = ctypes.CDLL(*glob.glob(os.path.dirname(__file__) + '/*.so')).answer()"
    write(
        project, {"ops/__init__.py": "", "ops/made.py": "AGE = 'stale'", "lib/__init__.py": by_path, "lib/own.py": ""}
    )
    write(site, {"ops/made.py": "AGE = 'built'", "finder.py": (COMPILE_SCRIPTS / "built_files.py").read_text()})
    write(site, {"finder.pth": "import finder; finder.serve(['ops/made.py', 'lib/_C.so'], ['lib/_C.so'])"})
    library(site / "lib/_C.so", "int answer(void) { return 42; }")
    code = f"import site; site.addsitedir({str(site)!r}); import ops.made, lib.own; print(ops.made.AGE, lib.answer)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=project, text=True) == "built 42\n"
