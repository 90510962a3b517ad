"""compile_package.py NAME SOURCE TARGETS [VARIABLE=VALUE...]: builds a package's wheel into /wheel.

SOURCE is a pin, or a folder. TARGETS are compute capabilities, with commas between them. Runs under with-settings.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Dict, List

from first_error import first_error
from jobs import GIGABYTES_PER_JOB, jobs, memory_here

CUDA = "/usr/local/cuda"
WHEEL = Path("/wheel")
# BuildKit drops what a step prints past 2 MiB.
MOST_PRINTED = 1 << 20
LONGEST_LINE = 1000
# builder looks for this in the step's output.
MARK = "does not compile:"
FOLDER_OF_SOURCES = r"(?<!\S)(/tmp/[^/]+/pip-wheel-[^/]+/[^/]+|/source)/"
PIPS_OPTIONS = {
    "PIP_INDEX_URL": "--index-url",
    "PIP_EXTRA_INDEX_URL": "--extra-index-url",
    "PIP_FIND_LINKS": "--find-links",
    "PIP_TRUSTED_HOST": "--trusted-host",
}


def environment_for(targets: List[str], own: Dict[str, str]) -> Dict[str, str]:
    """Return what the build sees. It has no index, so it can fetch no package that the lock lacks."""
    numbers = [target.replace(".", "") for target in targets]
    for_cmake = ";".join([*(f"{number}-real" for number in numbers[:-1]), numbers[-1]])
    gigabytes = float(own.get("GIGABYTES_PER_JOB", GIGABYTES_PER_JOB))
    fitting = jobs(memory_here(), len(os.sched_getaffinity(0)), gigabytes, int(os.environ.get("BUILDER_COMPILES", 1)))
    parallel = own.get("MAX_JOBS", str(fitting))
    inherited = {name: value for name, value in os.environ.items() if not re.match("PIP_|UV_|BUILDER_", name)}
    return {
        **inherited,
        "BUILDER_TARGETS": " ".join(targets),
        "TORCH_CUDA_ARCH_LIST": ";".join(targets) + "+PTX",
        "CUDAARCHS": for_cmake,
        "CMAKE_CUDA_ARCHITECTURES": for_cmake,
        "FLASH_ATTN_CUDA_ARCHS": ";".join(dict.fromkeys(number[:-1] + "0" for number in numbers)),
        "TCNN_CUDA_ARCHITECTURES": ",".join(numbers),
        "FORCE_CUDA": "1",
        "CUDA_HOME": CUDA,
        "CUDA_PATH": CUDA,
        "CUDACXX": f"{CUDA}/bin/nvcc",
        "LIBRARY_PATH": f"{CUDA}/lib64:{CUDA}/lib64/stubs",
        "MAX_JOBS": parallel,
        "CMAKE_BUILD_PARALLEL_LEVEL": parallel,
        "MAKEFLAGS": f"-j{parallel}",
        "NVCC_THREADS": "1",
        # CMake 4 refuses a project that allows a CMake before 3.5.
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
        "PIP_NO_INDEX": "1",
        "GIT_SSL_CAINFO": os.environ["SSL_CERT_FILE"],
        **own,
        "CMAKE_ARGS": f"-DCMAKE_CUDA_ARCHITECTURES={for_cmake} {own.get('CMAKE_ARGS', '')}".strip(),
        "PYTHONPATH": ":".join(filter(None, [str(Path(__file__).parent), own.get("PYTHONPATH")])),
    }


def requirements_for(source: str) -> str:
    """Return a file for pip, through which alone it learns of the indexes."""
    lines = []
    for variable, option in PIPS_OPTIONS.items():
        lines += [f"{option} {shlex.quote(value)}" for value in os.environ.get(variable, "").split()]
    from_index = re.fullmatch(r"([\w.-]+)(==\S+)@(sha256:\w+)", source)
    if from_index:
        name, version, digest = from_index.groups()
        lines += [f"--no-binary {name}", f"{name}{version} --hash={digest}"]
    elif os.path.isdir(source):
        # They come with the date 1970, which no wheel can hold.
        subprocess.run(["find", "/source", "-type", "f", "-exec", "touch", "{}", "+"], check=True)
        Path("/source.txt").write_text("\n".join(map(str, Path("/source").rglob("*"))), encoding="utf-8")
        lines.append(Path(source).as_uri())
    else:
        lines.append(source)
    return "\n".join(lines) + "\n"


def run_and_show(command: List[str], environment: Dict[str, str], log: Path) -> int:
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    )
    room = MOST_PRINTED
    with log.open("w", encoding="utf-8") as file:
        for line in process.stdout or ():
            file.write(line)
            if room > 0:
                shown = line.rstrip()[:LONGEST_LINE]
                room -= len(shown)
                print(shown if room > 0 else "The rest of the output is left out.", flush=True)
    return process.wait()


def main(name: str, source: str, targets: str, *assignments: str) -> int:
    own = {variable: value for variable, _, value in (each.partition("=") for each in assignments)}
    environment = environment_for(targets.split(","), own)
    requirements, log = Path(os.environ["TMPDIR"], "source.txt"), Path(os.environ["TMPDIR"], "log")
    requirements.write_text(requirements_for(source), encoding="utf-8")
    # With --isolated, pip itself takes no notice of PIP_NO_INDEX.
    command = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir", "--verbose"]
    command += ["--cert", os.environ["SSL_CERT_FILE"], "wheel", "--no-deps", "--no-build-isolation"]
    command += ["--wheel-dir", str(WHEEL), "--requirement", str(requirements)]

    print(f"Compiling {name} for {targets}, with MAX_JOBS={environment['MAX_JOBS']}", flush=True)
    status = run_and_show(command, environment, log)
    if status != 0:
        with log.open(encoding="utf-8") as output:
            for line in first_error(re.sub(FOLDER_OF_SOURCES, "", each) for each in output):
                print(f"{name} {MARK} {line}", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
