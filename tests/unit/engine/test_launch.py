"""The `run` line, and the user that it runs as."""

import csv
import getpass
import os
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

from builder.engine import jit_cache
from builder.engine.launch import Client, Launch
from builder.gpus.selection import Selection

LAUNCH = Launch(
    gpus=Selection(),
    shared_memory="2g",
    variables=[],
    volumes=[],
    has_terminal=False,
    as_caller=True,
    workspace="/workspace",
    workdir="/workspace",
    is_jupyter=False,
)
PODMAN = Client(("podman", "--url", "unix:///podman.sock"), uses_cdi=True)


@pytest.fixture(autouse=True)
def caller(monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 1000)
    monkeypatch.setattr(os, "getgid", lambda: 100)
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")


def line_for(client=None, **changes):
    return (client or Client()).run_line("image:tag", replace(LAUNCH, **changes), ["python", "train.py"])


def values_of(option, line):
    return [value for word, value in pairwise(line) if word == option]


def test_line_gives_the_gpus_the_folder_and_the_cache_to_the_caller():
    assert line_for(variables=["HOME=/data"], volumes=["/data:/data:ro"], has_terminal=True) == [
        *["docker", "run", "--rm", "--init", "--pull", "never", "--interactive", "--tty"],
        *["--gpus", "all", "--shm-size", "2g"],
        *["--mount", f"type=bind,source={Path.cwd()},target=/workspace", "--workdir", "/workspace"],
        *["--mount", f"type=bind,source={jit_cache.on_host()},target=/builder-cache"],
        *["--user", "1000:100"],
        *["--env", "CUDA_CACHE_PATH=/builder-cache", "--env", "CUDA_CACHE_MAXSIZE=4294967296"],
        *["--env", "TRITON_CACHE_DIR=/builder-cache/triton"],
        *["--env", "TORCHINDUCTOR_CACHE_DIR=/builder-cache/inductor"],
        *["--env", "XDG_CACHE_HOME=/builder-cache/downloads"],
        *["--env", "HOME=/tmp", "--env", "USER=ada", "--env", "HOME=/data"],
        *["--volume", "/data:/data:ro"],
        *["image:tag", "python", "train.py"],
    ]


@pytest.mark.parametrize("client", [Client(), PODMAN])
def test_cpu_run_hides_every_gpu(client):
    line = line_for(client, gpus=None)
    assert "NVIDIA_VISIBLE_DEVICES=void" in values_of("--env", line)
    assert not {"--gpus", "--device"} & set(line)


def test_podman_is_asked_for_gpus_by_their_cdi_names():
    line = line_for(PODMAN, gpus=Selection(devices=("0", "2")))
    assert line[:4] == [*PODMAN.program, "run"]
    assert values_of("--device", line) == ["nvidia.com/gpu=0", "nvidia.com/gpu=2"]
    assert "--gpus" not in line


def test_line_follows_what_the_engine_has():
    line = line_for(Client(has_init=False, has_selinux=True))
    assert not {"--init", "--tty"} & set(line)
    assert values_of("--security-opt", line) == ["label=disable"]


def test_folder_with_a_comma_stays_one_field(tmp_path, monkeypatch):
    folder = tmp_path / 'a,b: "c"'
    folder.mkdir()
    monkeypatch.chdir(folder)
    workspace, _cache = csv.reader(values_of("--mount", line_for()))
    assert workspace == ["type=bind", f"source={folder}", "target=/workspace"]


@pytest.mark.parametrize(
    ("uid", "owner", "as_caller", "is_jupyter", "user"),
    [
        (1000, 7, True, False, "1000:100"),
        (1000, 7, True, True, "1000:100"),
        (0, 7, True, False, "0:100"),
        (0, 7, True, True, "7:8"),
        (0, 0, True, True, None),
        (1000, 7, False, False, "0:0"),
        (1000, 7, False, True, None),
    ],
)
def test_files_belong_to_the_caller_but_jupyter_is_never_root(monkeypatch, uid, owner, as_caller, is_jupyter, user):
    folder = SimpleNamespace(stat=lambda: SimpleNamespace(st_uid=owner, st_gid=8))
    monkeypatch.setattr(os, "getuid", lambda: uid)
    monkeypatch.setattr(Path, "cwd", lambda: folder)
    assert replace(LAUNCH, as_caller=as_caller, is_jupyter=is_jupyter).user == user


def test_images_own_user_keeps_its_home_and_caches():
    line = line_for(as_caller=False, is_jupyter=True, variables=["A=b"])
    assert "--user" not in line
    assert values_of("--env", line) == ["A=b"]


def test_caller_with_no_account_still_gets_a_name(monkeypatch):
    def unknown():
        raise KeyError("uid not found")

    monkeypatch.setattr(getpass, "getuser", unknown)
    assert "USER=user" in values_of("--env", line_for())


def test_users_ports_files_and_other_options_come_before_the_image_and_after_builders_own():
    line = line_for(published=["8000:80"], variable_files=["a b.env"], other_options=["--user", "0", "--ipc=host"])
    assert values_of("--publish", line) == ["8000:80"]
    assert values_of("--env-file", line) == ["a b.env"]
    assert line[-6:] == ["--user", "0", "--ipc=host", "image:tag", "python", "train.py"]
