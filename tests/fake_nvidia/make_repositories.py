"""make_repositories.py PACKAGES-JSON OUTPUT [REAL]: runs in the packager image."""

import functools
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
KEY_FILES = {"cuda": "3bf863cc.pub", "machine-learning": "7fa2af80.pub"}
CUDNN_PARTS = {
    "libcudnn.so.8": [f"libcudnn_{kind}_{use}.so.8" for kind in ("ops", "cnn", "adv") for use in ("infer", "train")],
    "libcudnn.so.9": [
        f"libcudnn_{part}.so.9"
        for part in ("graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled")
    ],
}
# Files that come in the same package as a library.
COMPANIONS = {"libcudnn": "libcudnn_*", "libnvrtc": "libnvrtc-builtins", "libnvinfer": "libnvinfer_builder_resource"}


def run(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE).stdout


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(0o755)


def compile_library(folder, soname, version, built_for="0.0", links=None):
    stem = soname.split(".")[0]
    path = folder / f"{stem}.so.{version}"
    numbers = dict(zip(("MAJOR", "MINOR", "PATCH"), version.split("."), strict=True))
    major, minor = map(int, built_for.split("."))
    options = [f"-D{name}={value}" for name, value in (numbers | {"BUILT_FOR": major * 1000 + minor * 10}).items()]
    if links:
        options += ["-Wl,--no-as-needed", compile_library(Path(tempfile.mkdtemp()), links, "0.0.0")]
    run(
        "gcc",
        "-shared",
        "-fPIC",
        "-nostdlib",
        f"-DIS_{stem}",
        f"-Wl,-soname,{soname}",
        *options,
        HERE / "library.c",
        "-o",
        path,
    )
    if path.name != soname:
        (folder / soname).symlink_to(path.name)
    return path


def add_libraries(package, folder, real):
    folder.mkdir(parents=True)
    built_for = package["version"].partition("+cuda")[2] or package.get("built_for", "0.0")
    for soname, version in package["libraries"].items():
        stem = soname.split(".")[0]
        if real:
            for pattern in {stem, COMPANIONS.get(stem, stem)}:
                for path in real.glob(f"lib64/{pattern}.so.*"):
                    shutil.copy(path, folder, follow_symlinks=False)
        else:
            for name in [soname, *CUDNN_PARTS.get(soname, [])]:
                compile_library(folder, name, version, built_for, package.get("links"))


def add_compiler(package, toolkit, real):
    fake = (HERE / "ptxas").read_text().replace("@VERSION@", package["version"].partition("-")[0]).encode()
    for name, small in {"bin/ptxas": fake, "nvvm/libdevice/libdevice.10.bc": b"BC\xc0\xde"}.items():
        if package["compiler"] is True or package["compiler"] in name:
            write(toolkit / name, (real / name).read_bytes() if real else small)
    write(toolkit / "bin/nvcc", (HERE / "nvcc").read_text().replace("@VERSION@", package["version"]).encode())


def make_package(package, repository, real_root):
    root = Path(tempfile.mkdtemp(dir=repository))
    root.chmod(0o755)
    series = re.search(r"-(\d+)-(\d+)$", package["name"])
    toolkit = series and root / f"usr/local/cuda-{series[1]}.{series[2]}"
    folder = (
        toolkit / package.get("folder", "targets/x86_64-linux/lib") if series else root / "usr/lib/x86_64-linux-gnu"
    )
    real = real_root and "real" in package and real_root / package["real"]
    real = real if real and real.exists() else None
    if "libraries" in package:
        add_libraries(package, folder, real)
    if package.get("compiler"):
        add_compiler(package, toolkit, real)
    if "header" in package:
        write(root / "usr/include" / package["header"], b"")
    if package.get("compat"):
        (toolkit / "compat").mkdir(parents=True)
        compile_library(toolkit / "compat", "libcuda.so.1", "1.0.0")
    if package["name"].startswith("cuda-cudart"):
        (toolkit / "lib64").symlink_to("targets/x86_64-linux/lib")
        if not package.get("off_path"):
            write(
                root / f"etc/ld.so.conf.d/cuda-{series[1]}-{series[2]}.conf", f"/{folder.relative_to(root)}\n".encode()
            )

    control = {"Package": package["name"], "Version": package["version"], "Depends": package.get("assumed_depends")}
    control |= {"Architecture": "amd64", "Maintainer": "none", "Description": "fake"}
    write(root / "DEBIAN/control", "".join(f"{key}: {value}\n" for key, value in control.items() if value).encode())
    deb = repository / f"{package['name']}_{package['version']}_amd64.deb"
    run("dpkg-deb", "-Znone", "--root-owner-group", "--build", root, deb)
    shutil.rmtree(root)


@functools.cache
def new_key(name):
    run("gpg", "--batch", "--quiet", "--passphrase", "", "--quick-generate-key", f"{name}@fake.invalid", "rsa2048")
    return f"<{name}@fake.invalid>"


def sign(repository, path):
    """Those for 18.04, which a Dockerfile adds itself, share a key as on a mirror. A base trusts only the other."""
    key, name = new_key("added" if "1804" in path else "known"), path.split("/")[0]
    write(repository / "Packages", run("apt-ftparchive", "packages", ".", cwd=repository))
    write(repository / "Release", run("apt-ftparchive", "release", ".", cwd=repository))
    run("gpg", "--batch", "--local-user", key, "--clearsign", "--output", "InRelease", "Release", cwd=repository)
    write(repository / KEY_FILES[name], run("gpg", "--armor", "--export", key))
    fingerprint = re.search(rb"fpr:+(\w+)", run("gpg", "--with-colons", "--list-keys", key))[1]
    write(repository / "fingerprint", fingerprint)


def main(packages_json, output, real=None):
    for path, packages in json.loads(packages_json).items():
        repository = Path(output, path)
        repository.mkdir(parents=True)
        for package in packages:
            make_package(package, repository, real and Path(real))
        sign(repository, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
