"""A small image with Debian's Python and a made-up GPU package, which is checked in a second or two."""

import io
import tarfile
from contextlib import contextmanager

from tests.fake_packages import library, with_kernels
from tests.integration.engine import build_dockerfile

CUBLAS = "int cublasGetProperty(int part, int *value) { *value = part ? 1 : 12; return 0; }"
CALLS_CUBLAS = "int cublasGetProperty(); int run() { return cublasGetProperty(); }"
MODULE = """
#include <stddef.h>
void *PyImport_AddModule(const char *), *PyModule_Create2(void *, int);
struct { long start[5]; const char *name, *doc; long size; void *rest[5]; } module = {{1}, "_native", NULL, -1};
void *PyInit__native(void) { return PyModule_Create2(&module, 1013); }
"""
SITE = "/usr/lib/python3/dist-packages"
DOCKERFILE = f"""
ARG BASE
FROM $BASE
COPY dockerfiles.j2/install /tmp/builder
RUN /tmp/builder/with-apt apt-get install -qy --no-install-recommends python3 python-is-python3 sudo tini
COPY files/site {SITE}
COPY files/cuda /usr/local/cuda/lib64
COPY files/spare /spare
RUN useradd app && echo /usr/local/cuda/lib64 >/etc/ld.so.conf.d/cuda.conf && ldconfig
"""


def distribution(site, name, files):
    """Record these files as a package. Each is a text, or None if it is there already."""
    for path, text in files.items():
        if text is not None:
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_text(text)
    record = site / f"{name}.dist-info/RECORD"
    record.parent.mkdir()
    record.write_text("".join(f"{path},,\n" for path in files))


def build_small(client, debian, folder):
    """/spare has what tests move into place: a stub of the driver, a CPU build of PyTorch, and a package for libGL."""
    cublas = library(folder / "cuda/libcublas.so.12", CUBLAS)
    with_kernels(folder / "site/ops/_C.so", "sm_80", source=CALLS_CUBLAS, options=[cublas])
    distribution(folder / "site", "ops-1.0", {"ops/__init__.py": "", "ops/_C.so": None})

    library(folder / "spare/libcuda.so.1")
    torch = {"torch/__init__.py": "", "torch/version.py": "cuda = None"}
    distribution(folder / "spare/cpu", "torch-2.4.1", torch)
    library(folder / "spare/viewer/viewer/_native.so", MODULE, library(folder / "spare/libGL.so.1"))
    viewer = {"viewer/__init__.py": "from . import _native", "viewer/_native.so": None}
    distribution(folder / "spare/viewer", "viewer-1.0", viewer)

    files = {f"files/{path.relative_to(folder)}": path for path in folder.rglob("*") if path.is_file()}
    return build_dockerfile(client, DOCKERFILE, {"BASE": debian}, files)


@contextmanager
def derived(client, image, instructions, **scripts):
    """The image with these instructions after it. Each script is copied to /NAME, as an executable."""
    copies = "".join(f"COPY {name} /{name}\n" for name in scripts)
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as tar:
        for name, text in {"Dockerfile": f"FROM {image}\n{copies}{instructions}\n", **scripts}.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text.encode()), 0o755
            tar.addfile(member, io.BytesIO(text.encode()))
    context.seek(0)
    built, _ = client.images.build(fileobj=context, custom_context=True, rm=True, forcerm=True, network_mode="none")
    try:
        yield built.id
    finally:
        if built.id != image:
            client.images.remove(built.id, force=True)
