"""Small wheels that are laid out like the frameworks', and a package index that serves them on loopback."""

import hashlib
import io
import json
import re
import tarfile
import zipfile
from contextlib import contextmanager
from urllib.parse import quote, unquote

from tests.servers import Handler, serve


def wheel(name, version, files, requires=(), tag="cp312-cp312-manylinux2014_x86_64"):
    """Its file name and its bytes."""
    start = f"{name.replace('-', '_')}-{version}"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Requires-Dist: {requirement}" for requirement in requires]
    described = {"METADATA": "\n".join(metadata) + "\n", "RECORD": ""}
    described["WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, content in (files | {f"{start}.dist-info/{part}": text for part, text in described.items()}).items():
            archive.writestr(path, content)
    return f"{start}-{tag}.whl", data.getvalue()


def sdist(name, version, files):
    """Its file name and its bytes."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{name}-{version}/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return f"{name}-{version}.tar.gz", data.getvalue()


def tensorflow(version, cuda="12.5.1", cudnn="9.3.0.75", ballast=b"", requires=()):
    versions = {"CUDA": cuda, "CUDART": "12", "CUPTI": "12", "CUBLAS": "12", "CUSOLVER": "11", "CUFFT": "11"}
    versions |= {"CUSPARSE": "12", "CUDNN": cudnn[0]}
    header = "".join(f'#define TF_{name}_VERSION "{value}"\n' for name, value in versions.items())
    header += "#define TF_CUDA_COMPUTE_CAPABILITIES 80, 90, 120\n"
    files = {"tensorflow/libtensorflow_cc.so.2": ballast, "tensorflow/include/cuda/cuda_config.h": header}
    return wheel("tensorflow", version, files, [f'nvidia-cudnn-cu12<10,>={cudnn}; extra == "and-cuda"', *requires])


@contextmanager
def index_of(*wheels, ranges=True, yanked=(), dated=True, days=None, host="127.0.0.1"):
    """`settings` point builder at it, and `sent` counts the bytes of wheels. `days` dates versions."""
    files = dict(wheels)

    class Index(Handler):
        def do_GET(self):
            self.server.seen.append(self.path)
            name = self.path.strip("/").rpartition("/")[2]
            if name in files:
                return self.send_wheel(files[name])
            listed = [entry(file) for file in files if file.startswith(f"{name.replace('-', '_')}-")]
            page = json.dumps({"meta": {"api-version": "1.0"}, "name": name, "files": listed}).encode()
            return self.reply(200 if listed else 404, page, Content_Type="application/vnd.pypi.simple.v1+json")

        def do_HEAD(self):
            self.reply(200, Content_Length=len(files[self.path.rpartition("/")[2]]))

        def send_wheel(self, data):
            if self.server.sent >= self.server.fails_after_bytes:
                return self.reply(410)
            asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")) if ranges else None
            part = data[int(asked[1]) : int(asked[2]) + 1] if asked else data
            self.server.sent += len(part)
            headers = {"Content_Range": f"bytes {asked[1]}-{asked[2]}/{len(data)}"} if asked else {}
            return self.reply(206 if asked else 200, part, **headers)

    def entry(file):
        hashes = {"sha256": hashlib.sha256(files[file]).hexdigest()}
        version = file.removesuffix(".tar.gz").split("-")[1]
        day = (days or {}).get(version, "2026-01-01")
        details = {"hashes": hashes, "upload-time": f"{day}T00:00:00Z", "yanked": version in yanked}
        details = details if dated else {"hashes": hashes}
        return {"filename": file, "url": f"/files/{file}", **details}

    with serve(Index, host=host) as server:
        server.sent, server.fails_after_bytes = 0, float("inf")
        server.settings = {"PIP_INDEX_URL": f"{server.url}/simple", "PIP_EXTRA_INDEX_URL": ""}
        yield server


@contextmanager
def pytorch_index_of(*wheels, changed):
    """As PyTorch's answers: HTML with each file's last change as its date, and 403 for a project that it lacks."""
    files = dict(wheels)

    class Index(Handler):
        def do_GET(self):
            name = unquote(self.path).strip("/").rpartition("/")[2]
            if name in files:
                return self.reply(200, files[name])
            links = [link(file) for file in files if file.startswith(f"{name.replace('-', '_')}-")]
            return self.reply(200 if links else 403, "".join(links).encode(), Content_Type="text/html")

        def do_HEAD(self):
            self.reply(200, Content_Length=len(files[unquote(self.path).rpartition("/")[2]]))

    def link(file):
        address = f"/whl/{quote(file)}#sha256={hashlib.sha256(files[file]).hexdigest()}"
        return f'<a href="{address}" data-upload-time="{changed}T00:00:00Z">{file}</a>'

    with serve(Index) as server:
        yield server


def jaxlib(version, pythons=("cp39", "cp310", "cp311"), stated=None):
    """A wheel for each Python, with the files of a GPU build if the version names one. `stated` is in its metadata."""
    files = {"jaxlib/xla_extension.so": b""}
    if "+cuda" in version:
        files["jaxlib/cuda/_solver.so"] = b""
    wheels = []
    for python in pythons:
        tag = f"{python}-none-manylinux2014_x86_64"
        _, data = wheel("jaxlib", stated or version, files, ["numpy", "scipy"], tag)
        wheels.append((f"jaxlib-{version}-{tag}.whl", data))
    return wheels


def pytorch(version, cuda, tag="cp38-cp38-linux_x86_64", requires=()):
    """A build that has its libraries inside, as PyTorch's own have. `cuda` is None for one that has no CUDA."""
    files = {"torch/version.py": f"__version__ = '{version}'\ncuda = {cuda!r}\n"}
    if cuda:
        files[f"torch/lib/libcudart-6d56b25a.so.{cuda[:2]}.0"] = b""
    return wheel("torch", version, files, requires, tag=tag)
