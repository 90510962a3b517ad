"""dockerfiles.j2/install, as far as it runs outside an image."""

import bz2
import csv
import hashlib
import importlib
import io
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

from builder.support.locations import INSTALL_SCRIPTS
from tests.servers import Handler, serve

DATA = bytes(range(256)) * 1000
PIN = f"linux-64/a-1-0.conda@sha256:{hashlib.sha256(DATA).hexdigest()}"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(INSTALL_SCRIPTS)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return importlib.import_module


@pytest.fixture
def download(script, monkeypatch, tmp_path):
    module = script("downloads")
    monkeypatch.setattr(module, "PAUSES", (0, 0))
    monkeypatch.setattr(module, "TIMEOUT", 2)

    def download(answer):
        class Channel(Handler):
            def do_GET(self):
                if self.admits():
                    answer(self, len(self.server.seen))

        with serve(Channel) as server:
            monkeypatch.setenv("BUILDER_CONDA_FORGE", server.url_with_login)
            return module.conda_package(PIN, tmp_path).read_bytes()

    return download


def cut_short(handler):
    handler.reply(200, DATA[:1000], Content_Length=len(DATA))


def test_download_that_is_cut_short_is_resumed(download):
    def answer(handler, attempt):
        if attempt == 1:
            cut_short(handler)
        else:
            start = int(handler.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            handler.reply(206, DATA[start:])

    assert download(answer) == DATA


def test_download_that_stalls_is_tried_again(download):
    def answer(handler, attempt):
        if attempt > 1:
            return handler.reply(200, DATA)
        cut_short(handler)
        return handler.rfile.read()

    assert download(answer) == DATA


def test_download_starts_again_where_the_server_takes_no_ranges(download):
    def answer(handler, attempt):
        if attempt < 3:
            cut_short(handler)
        else:
            handler.reply(200, DATA)

    assert download(answer) == DATA


def test_network_that_keeps_dropping_is_not_taken_for_a_wrong_hash(download):
    with pytest.raises(SystemExit, match="download failed"):
        download(lambda handler, attempt: cut_short(handler))


def test_other_bytes_are_refused(download):
    with pytest.raises(SystemExit, match="hash mismatch"):
        download(lambda handler, attempt: handler.reply(200, DATA[1:]))


def archive_of(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return bz2.compress(data.getvalue())


ARCHIVE = archive_of({"lib/libcudnn.so.8": DATA, "lib/libnpp.so.11": DATA})


@pytest.fixture
def unpack(script, monkeypatch, tmp_path):
    """Unpacks what a channel serves in the place of ARCHIVE."""
    module = script("install_libraries")
    monkeypatch.setattr(module, "CUDA", tmp_path)

    def unpack(served):
        class Channel(Handler):
            def do_GET(self):
                self.reply(200, served)

        with serve(Channel) as server:
            monkeypatch.setenv("BUILDER_CONDA_FORGE", server.url)
            chunks = module.downloads.conda_chunks(
                f"linux-64/a-1-0.tar.bz2@sha256:{hashlib.sha256(ARCHIVE).hexdigest()}"
            )
            module.unpack_tar(chunks, "bzip2", "a", ["libcudnn*"])

    return unpack


def test_archive_is_unpacked_as_it_arrives(unpack, tmp_path):
    unpack(ARCHIVE)
    assert {path.name: path.read_bytes() for path in (tmp_path / "lib64").iterdir()} == {"libcudnn.so.8": DATA}


@pytest.mark.parametrize(
    "served",
    [archive_of({"lib/libcudnn.so.8": b"other"}), ARCHIVE[:500], ARCHIVE + bytes(3 << 20), b"<html>" * (1 << 20)],
    ids=["other archive", "part", "more", "page"],
)
def test_other_bytes_are_a_wrong_hash_whether_or_not_they_unpack(unpack, served):
    with pytest.raises(SystemExit, match="hash mismatch"):
        unpack(served)


def test_identical_headers_become_one_file(script, tmp_path):
    files = {"a.h": DATA, "again.h": DATA, "other.h": DATA[::-1]}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script("shrink_frameworks").link_identical_headers(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files
    assert (tmp_path / "a.h").samefile(tmp_path / "again.h")


@pytest.mark.parametrize(
    ("source", "loads"), [("int f(void) { return 1; }", True), ("extern int x; int *p = &x;", False)]
)
def test_library_is_stripped_only_if_it_then_loads(script, monkeypatch, tmp_path, source, loads):
    module = script("shrink_frameworks")
    monkeypatch.setattr(module, "SITE_PACKAGES", tmp_path)
    library, record = tmp_path / "lib.so", tmp_path / "RECORD"
    subprocess.run(["gcc", "-g3", "-shared", "-fPIC", "-xc", "-", "-o", library], input=source, text=True, check=True)
    before = library.stat().st_size
    record.write_text(f'"a,b.py",sha256=x,1\nlib.so,sha256=y,{before}\n')
    module.strip_debug_sections(library, record)
    assert (library.stat().st_size < before) == loads
    other, entry = csv.reader(record.read_text().splitlines())
    assert (other, entry[2]) == (["a,b.py", "sha256=x", "1"], str(library.stat().st_size))
    assert sorted(tmp_path.iterdir()) == [record, library]


def run(script, *arguments, text="", **variables):
    command = ["sh", INSTALL_SCRIPTS / script, *arguments]
    environment = {"PATH": os.environ["PATH"]} | variables
    return subprocess.run(command, input=text, env=environment, text=True, capture_output=True, check=True).stdout


def test_settings_stay_text_and_their_files_go(tmp_path):
    value = f"https://m.invalid/$(touch {tmp_path}/x)'\"\\n;*"
    output = run("with-settings", "printenv", "PIP_INDEX_URL", "SSL_CERT_FILE", FTP_PROXY=f"PIP_INDEX_URL={value}")
    index, bundle = output.splitlines()
    assert index == value
    assert not Path(bundle).exists()
    assert not list(tmp_path.iterdir())


def test_a_real_ftp_proxy_is_no_setting():
    assert "proxy.invalid" not in run("with-settings", "env", FTP_PROXY="http://proxy.invalid/?a=b")


@pytest.mark.parametrize(
    ("source", "mirrored"),
    [
        ("deb [arch=amd64] http://a.invalid/debian bookworm main", "deb [arch=amd64] http://m/d&|1 bookworm main\n"),
        ("URIs: http://a.invalid/ubuntu/\nSuites: noble\n", "URIs: http://m/u\nSuites: noble\n"),
        ("deb https://developer.download.nvidia.com/compute/cuda/repos/x /", "deb http://m/n/cuda/repos/x /\n"),
        ("deb http://a.invalid/debian-security bookworm-security main", ""),
        ("URIs: http://a.invalid/debian-security", "URIs: http://a.invalid/debian-security\nEnabled: no\n"),
        ("deb http://a.invalid/other stable main", "deb http://a.invalid/other stable main\n"),
    ],
)
def test_sources_in_both_syntaxes_go_to_their_mirrors(source, mirrored):
    mirrors = {
        "BUILDER_APT_MIRROR": "http://m/d&|1",
        "BUILDER_UBUNTU_MIRROR": "http://m/u",
        "BUILDER_NVIDIA_MIRROR": "http://m/n",
    }
    assert run("mirror-sources", text=source, **mirrors) == mirrored
