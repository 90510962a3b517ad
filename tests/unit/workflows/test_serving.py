"""The keys that say how an image starts, from the spec to the Dockerfile and the `run` line."""

import json
import shlex
import socket
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.images import find_one
from builder.catalog.serving import Port
from tests.command import TF28


@pytest.fixture
def write(cli, tmp_path):
    def run(text, base=TF28):
        (tmp_path / "server.yaml").write_text(f"extends: {base}\n{text}\n")
        return "server.yaml"

    return run


def instructions(cli, spec, word):
    lines = cli("render", spec).stdout.splitlines()
    return [line.partition(" ")[2] for line in lines if line.startswith(f"{word} ")]


def values_of(option, printed):
    return [value for word, value in pairwise(shlex.split(printed.stdout)) if word == option]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("python serve.py --name 'a b'", ["python", "serve.py", "--name", "a b"]),
        ("serve --port $PORT", ["/bin/sh", "-c", "serve --port $PORT"]),
        ("serve\xa0--name\xa0“a b”", ["serve", "--name", "a b"]),
        ("A=1 serve", ["/bin/sh", "-c", "A=1 serve"]),
        ('[cut, " ", "", 010, null, "$x\\"]\\nRUN id"]', ["cut", " ", "", "010", "null", '$x"]\nRUN id']),
    ],
)
def test_command_reaches_the_dockerfile_as_typed(cli, write, text, words):
    assert json.loads(instructions(cli, write(f"cmd: {text}"), "CMD")[-1]) == words


def test_entrypoint_alone_does_not_get_the_bases_command(cli, write):
    spec = write("entrypoint: python serve.py\nports: [80, '9000:80', 53/UDP]")
    assert instructions(cli, spec, "ENTRYPOINT")[-1] == '["python", "serve.py"]'
    assert instructions(cli, spec, "CMD")[-1] == "[]"
    assert instructions(cli, spec, "EXPOSE") == ["80 53/udp"]


@pytest.mark.parametrize(
    "text",
    [
        *["ports: [0]", "ports: [65536]", "ports: ['0.0.0.0:80:80']", "ports: [80, '80:81']", "ports: {a: 1}"],
        *['cmd: a "b', "cmd: ['']", "cmd: [[a]]", "entrypoint: a && b", "flavor: both", "variant: x", "slim: very"],
    ],
)
def test_wrong_value_is_refused_at_its_line(cli, write, text):
    error = cli("list", write(text), "--json", status=2).json["error"]
    assert (error["code"], error["where"][:13]) == ("bad-spec", "server.yaml:2")


@given(st.integers(1, 65535), st.integers(1, 65535), st.sampled_from(["tcp", "udp"]))
def test_port_reads_back(on_host, number, protocol):
    port = Port(on_host, number, protocol)
    assert Port.parse(f"{on_host}:{port.in_image}") == port


@pytest.mark.parametrize(
    ("ports", "options", "published"),
    [
        ("[8000, '9053:53/udp']", [], ["127.0.0.1:8000:8000", "127.0.0.1:9053:53/udp"]),
        ("[8000, 81]", ["--port", 9000], ["127.0.0.1:9000:8000", "127.0.0.1:81:81"]),
        ("[8000, 81]", ["-p", "8000:8000/tcp"], ["8000:8000/tcp", "127.0.0.1:81:81"]),
        ("[]", ["--port", 8888], ["127.0.0.1:8888:8888"]),
        ("[]", [], []),
    ],
)
def test_run_publishes_on_loopback(cli, write, ports, options, published):
    assert values_of("--publish", cli("run", write(f"ports: {ports}"), "--cpu", "--dry-run", *options)) == published


def test_specs_own_command_starts_in_its_workdir(cli, write):
    run = ["run", write("cmd: serve\nworkdir: /app"), "--cpu", "--dry-run"]
    assert values_of("--workdir", cli(*run)) == ["/app"]
    assert values_of("--workdir", cli(*run, "--", "pytest")) == ["/workspace"]


def test_port_in_use_stops_the_server_and_not_another_command(cli, engine, write, monkeypatch):
    lines = []
    monkeypatch.setattr("builder.cli.run._hand_over", lines.append)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = ["run", write(f"flavor: portable\nports: {taken.getsockname()[1]}"), "--cpu"]
        assert "in use" in cli(*run, status=3).stderr
        assert "not published" in cli(*run, "--", "pytest").stderr
    assert ["--publish" in line for line in lines] == [False]


def test_specs_flavor_and_variant_are_every_commands_default(cli, engine, write, tmp_path, monkeypatch):
    monkeypatch.setattr("builder.lock.variants._jupyter_wheels", lambda lock, network: lock.wheels[:1])
    spec = write("flavor: Portable\nvariant: jupyter\ncmd: serve\nports: 80")
    tag = "builder:server-jupyter-portable"
    assert cli("build", spec, "--json").json[0]["tag"] == tag
    assert cli("test", spec, "--json").json["image"] == tag
    assert cli("push", spec, "--registry", "a.invalid/b", "--json").json[0]["variant"] == "jupyter"
    assert values_of("--publish", cli("run", spec, "--cpu", "--dry-run", "--port", 99)) == ["127.0.0.1:99:8888"]
    assert '["jupyter", "lab"' in (tmp_path / "server.Dockerfile.portable").read_text()
    assert "portable flavor" in cli("render", spec).stdout
    cli("render", "--check", spec)
    assert cli("build", spec, "--variant", "runtime", "--json").json[0]["tag"] == "builder:server-portable"
    assert "nvidia flavor" in cli("render", spec, "--flavor", "nvidia").stdout

    digest = find_one(spec).current_lock().digest
    assert find_one(write("cmd: serve\nports: 80")).current_lock().digest == digest


@pytest.mark.parametrize(
    ("base", "gone", "kept"),
    [
        ("ort-1.20-cuda12.6", ["cusolver", "libcusparse", "cupti", "nvcc-", "libdevice"], ["libcufft", "libnvrtc"]),
        (TF28, ["libcupti", "cuda-cupti-11"], ["libcusolver", "libcusparse", "ptxas"]),
        ("torch-2.4-cuda12.1", ["triton==", "g++", "make-driver-stub"], ["nvidia-cuda-cupti", "nvidia-nccl"]),
    ],
)
def test_slim_image_does_without_what_no_framework_loads(cli, write, base, gone, kept):
    def installed(spec):
        texts = [cli("render", spec, "--flavor", flavor).stdout for flavor in ("portable", "nvidia")]
        return "".join(text.partition("# This image's own name")[0] for text in texts)

    whole, slim = installed(base), installed(write("slim: true", base))
    assert [word for word in gone + kept if word in whole] == gone + kept
    assert [word for word in gone + kept if word in slim] == kept
    assert cli("show", "server.yaml", "--json").json["lock_digest"] in cli("render", "server.yaml").stdout
