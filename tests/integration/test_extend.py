"""A spec that extends the real TensorFlow 2.8 image, built and started by `builder run`."""

import ipaddress
import json
import os
import pty
import shlex
import signal
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from tests.command import REPOSITORY, TF28, builder, start
from tests.index import index_of, wheel
from tests.integration.engine import build, shell
from tests.link_page import link_page_of
from tests.servers import serve

pytestmark = pytest.mark.docker
AWKWARD = 'it\'s "$(touch /owned)" `id` \\ $HOME\nRUN touch /owned'
RUN = ["run", ".", "--cpu", "--flavor", "portable", "--no-pull", "--"]
SETUP = """
from setuptools import setup
setup(name="paper-core", version="0.2", package_dir={"": "src"},
      entry_points={"console_scripts": ["train=paper_core:main"]})
raise SystemExit("it was run")
"""


@pytest.fixture(scope="module")
def this_host(client):
    """As containers see it. For a server on loopback, BuildKit would build every layer anew on the host's network."""
    (config,) = [each for each in client.networks.get("bridge").attrs["IPAM"]["Config"] if "." in each["Subnet"]]
    return config.get("Gateway") or str(ipaddress.ip_network(config["Subnet"])[1])


@pytest.fixture(scope="module")
def private_index(this_host):
    package = wheel("in-house", "1.0", {"in_house.py": "ANSWER = 42"}, ["six"], tag="py3-none-any")
    with index_of(package, dated=False, host=this_host) as index:
        yield index


@pytest.fixture(scope="module")
def link_page(this_host):
    with link_page_of(wheel("linked", "1.0+gpu", {"linked.py": ""}, tag="py3-none-any"), host=this_host) as server:
        yield server.page


@pytest.fixture(scope="module")
def project(tf28, private_index, link_page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended") / "a, b: c"
    (folder / "data/.git").mkdir(parents=True)
    for name in ("data/kept $x.bin", "data/ignored.log", "data/.git/config"):
        (folder / name).write_bytes(b"\xff\x00")
    (folder / ".dockerignore").write_text("**/*.log\n")
    (folder / "requirements.txt").write_text("tensorflow-gpu>=2.8\nin-house\n")
    (folder / "libs/core/src").mkdir(parents=True)
    (folder / "libs/core/src/paper_core.py").write_text("def main(): print('as built')")
    (folder / "libs/core/setup.py").write_text(SETUP)
    name, data = wheel("vendored", "3", {"vendored.py": ""}, tag="py3-none-any")
    (folder / "libs" / name).write_bytes(data)
    (folder / "image.yaml").write_text(f"""
        extends: {TF28}
        indexes: {private_index.url}/simple
        find_links: {link_page}
        requirements: requirements.txt
        pip: [tqdm, linked]
        local: [libs/core, libs/{name}]
        env: {{Awkward: {json.dumps(AWKWARD)}, EMPTY: "", PATH: /opt/mine}}
        labels: {{note: {json.dumps(AWKWARD)}}}
        copy: {{data: /srv/data}}
        run: ["echo \\"$Awkward\\" >/srv/said\\necho second >>/srv/said"]
        user: trainer
    """)
    builder(*RUN, "true", cwd=folder)
    return folder


def test_additions_arrive_as_text_on_top_of_the_catalogs_layers(client, tf28, private_index, project):
    image = client.images.get(f"{REPOSITORY}:a-b-c-portable")
    shared = client.images.get(tf28["id"]).attrs["RootFS"]["Layers"]
    assert image.attrs["RootFS"]["Layers"][: len(shared)] == shared
    assert {f"Awkward={AWKWARD}", "EMPTY="} <= set(image.attrs["Config"]["Env"])
    assert (image.labels["note"], image.labels["builder.name"]) == (AWKWARD, "a-b-c")
    script = "python -c 'import in_house, tqdm'; id -un; ls -A /srv/data; ls /owned; cat /srv/said; echo $PATH"
    said = shell(client, image.id, script)
    assert said.startswith(f"trainer\nkept $x.bin\n{AWKWARD}\nsecond\n/opt/mine:/opt/python/bin:")
    assert private_index.address not in (project / "image.lock.json").read_text()


def test_own_package_is_installed_from_a_copy_and_follows_edits_under_run(client, project):
    script = "train; python -c 'import linked, vendored, importlib.metadata as m; print(m.version(\"paper-core\"))'"
    assert shell(client, f"{REPOSITORY}:a-b-c-portable", script).split("\n")[:2] == ["as built", "0.2"]
    module = project / "libs/core/src/paper_core.py"
    built = module.read_text()
    module.write_text("import os\ndef main(): print('edited', os.environ['FROM_FILE'], os.uname().nodename)")
    (project / "run.env").write_text("FROM_FILE=yes")
    options = ["--dry-run", "--env-file", "run.env", "--docker-args", "--hostname lab"]
    line = builder(*RUN[:-1], *options, "--", "train", cwd=project).stdout
    said = subprocess.run(line, shell=True, cwd=project, text=True, capture_output=True).stdout
    module.write_text(built)
    assert said == "edited yes lab\n"


def test_run_passes_on_the_folder_the_caller_the_input_and_the_exit_status(project):
    script = "cat >made; touch $CUDA_CACHE_PATH/kept; df --output=size -BG /dev/shm | tail -1; exit 7"
    command = [sys.executable, "-m", "builder", "run", "--repository", REPOSITORY, *RUN[1:], "sh", "-c", script]
    result = subprocess.run(command, cwd=project, input="typed", text=True, capture_output=True)
    assert (result.returncode, result.stdout.strip()) == (7, "8G")
    assert "cached  Checks" in result.stderr
    assert ((project / "made").read_text(), (project / "made").stat().st_uid) == ("typed", os.getuid())
    builder(*RUN, "sh", "-c", "test -e $CUDA_CACHE_PATH/kept", cwd=project)


def test_run_passes_on_signals_and_a_terminal(client, project):
    process = start(*RUN, "sh", "-c", "echo up; exec sleep 600", cwd=project)
    assert process.stdout.readline() == "up\n"
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=30)
    assert process.returncode == 128 + signal.SIGTERM

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "builder", "run", "--repository", REPOSITORY, *RUN[1:], "test", "-t", "1"]
    assert subprocess.run(command, cwd=project, stdin=theirs, stdout=theirs, stderr=theirs).returncode == 0
    os.close(ours)
    os.close(theirs)


def test_dry_run_prints_a_line_that_works(project):
    line = builder(*RUN[:-1], "--dry-run", "--", "cat", "requirements.txt", cwd=project).stdout
    assert "--gpus" not in shlex.split(line)
    assert "in-house" in subprocess.run(line, shell=True, text=True, capture_output=True, check=True).stdout


@pytest.mark.slow
def test_one_more_package_from_a_repository_rebuilds_only_the_last_layers(client, tf28, this_host, tmp_path):
    source = tmp_path / "lab.git"
    source.mkdir()
    (source / "lab.py").write_text("ANSWER = 42")
    (source / "setup.py").write_text("from setuptools import setup\nsetup(name='lab', version='1', py_modules=['lab'])")
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm. && git update-server-info"
    subprocess.run(git, shell=True, cwd=source, check=True)
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=source, text=True).strip()
    spec = tmp_path / "lab.yaml"
    with serve(partial(SimpleHTTPRequestHandler, directory=source / ".git"), host=this_host) as server:
        spec.write_text(f"frameworks: {{tensorflow: 2.8.4}}\napt: [tree]\npip: ['git+{server.url}/']\nworkdir: /app")
        built = build(spec, "portable")
    assert commit in (tmp_path / "lab.lock.json").read_text()
    assert "cached  TensorFlow 2.8.4" in built["stderr"]
    assert shell(client, built["id"], "pwd; python -c 'import lab; print(lab.ANSWER)'") == "/app\n42\n"
    assert shell(client, built["id"], "command -v tree") == "/usr/bin/tree\n"


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["buildkit", "sdk"])
def test_project_builds_on_the_catalogs_layers_and_then_on_its_own(client, debian, tmp_path, monkeypatch, backend):
    # Else builder would remember the image that the other builder made, and build nothing.
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))

    def layers(name):
        built = build(name, "portable", "--backend", backend, "--no-test")
        return client.images.get(built["id"]).attrs["RootFS"]["Layers"]

    requirements, spec = tmp_path / "requirements.txt", tmp_path / "image.yaml"
    requirements.write_text("tensorflow==2.8.4\ntqdm\n")
    builder("init", tmp_path, "--as-of", "2023-03-01")
    before = layers(TF28)
    for file, line in [(requirements, ""), (requirements, "einops"), (spec, "apt: [tree]")]:
        file.write_text(f"{file.read_text()}{line}\n")
        after = layers(tmp_path)
        assert after[:-1] == before
        before = after
    built = build(tmp_path, "portable", "--backend", backend)
    assert "No broken" in shell(
        client, built["id"], "tree /opt/builder && python -c 'import einops, tqdm' && pip check"
    )
