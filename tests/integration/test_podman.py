"""A real Podman, with an image of a few of this host's programs. test_slow_podman.py builds real ones."""

import io
import json
import re
import shlex
import shutil
import subprocess
import tarfile
from types import SimpleNamespace

import pytest
from rich.console import Console

from builder.catalog.images import find_one
from builder.catalog.report import Check, Report
from builder.engine.bases import BOOTSTRAPPED_DEBIAN
from builder.engine.bootstrap import import_base
from builder.engine.build import build_image
from builder.engine.client import tag_image
from builder.engine.steps import BuildRequest
from builder.support.errors import StepFailed
from builder.support.progress import Progress
from builder.workflows.records import remember
from tests.command import REPOSITORY, TF28, builder, copy_of
from tests.podman import GPUS
from tests.registry import running
from tests.servers import PASSWORD, USER

pytestmark = [pytest.mark.podman, pytest.mark.xdist_group("podman")]
TAG = f"{REPOSITORY}:tiny-portable"
DOCKERFILE = """ARG DEBIAN_IMAGE

FROM --platform=linux/amd64 ${{DEBIAN_IMAGE}} AS first

# Make a file
RUN {command}

FROM --platform=linux/amd64 ${{DEBIAN_IMAGE}}

# Take it
COPY --from=first /made /made
LABEL builder.name=tiny builder.flavor=portable builder.lock={lock}
"""


def build(podman, command, folder):
    """Gives the image's id, and what was shown meanwhile."""
    text, shown = DOCKERFILE.format(command=command, lock=find_one(TF28).current_lock().digest), io.StringIO()
    job = BuildRequest({"Dockerfile": text}, {"DEBIAN_IMAGE": BOOTSTRAPPED_DEBIAN, "FTP_PROXY": PASSWORD})
    with Progress(Console(file=shown), folder / "log") as progress:
        return build_image(podman.client.api, job, None, progress), shown.getvalue()


@pytest.fixture(scope="module")
def tiny(podman, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    programs = [shutil.which(name) for name in ("bash", "cat", "sh", "sleep")]
    libraries = re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", *programs], text=True))
    with tarfile.open(folder / "base.tar", "w", dereference=True) as base:
        for path in {*programs, *libraries, "/bin/sh"}:
            base.add(path)
    import_base(podman.client.api, folder / "base.tar", BOOTSTRAPPED_DEBIAN)
    podman.hub.seen.clear()
    image_id, shown = build(podman, 'echo "${#FTP_PROXY}" >/made', folder)
    tag_image(podman.client.api, image_id, TAG)
    spec = copy_of(TF28, folder / "tiny")
    return SimpleNamespace(id=image_id, shown=shown, asked_of_docker_hub=list(podman.hub.seen), spec=spec)


def test_build_shows_its_steps_asks_no_registry_and_keeps_no_setting(podman, tiny):
    assert re.findall(r"done +(\w+ \w+)", tiny.shown) == ["Make a", "Take it"]
    assert not tiny.asked_of_docker_hub
    assert podman.run("run", "--rm", tiny.id, "cat", "/made").stdout == f"{len(PASSWORD)}\n"
    for image in podman.client.images.list(all=True):
        assert PASSWORD not in json.dumps([image.attrs, image.history()])


def test_failed_step_is_named_with_its_output(podman, tiny, tmp_path):
    with pytest.raises(StepFailed, match="Make a file") as failure:
        build(podman, "echo last words; exit 1", tmp_path)
    assert failure.value.details == ["last words"]


def test_base_that_docker_hub_lacks_is_told_from_a_refusal(podman):
    error = builder("build", TF28, "--flavor", "nvidia", status=3, **podman.settings).stderr
    assert "is not in its registry" in error
    assert any("nvidia/cuda/manifests" in path for path in podman.hub.seen)


@pytest.mark.parametrize(("option", "said"), [("--backend=buildkit", "no BuildKit"), ("--network=none", "host's")])
def test_what_podman_cannot_do_is_refused(podman, tiny, option, said):
    arguments = ["build", tiny.spec, "--flavor", "portable", "--no-pull", "--no-cache", option]
    assert said in builder(*arguments, status=2, **podman.settings).stderr


def test_run_works_in_this_folder_with_or_without_an_init(podman, tiny, tmp_path):
    run = ["run", tiny.spec, "--cpu", "--no-pull"]
    result = builder(*run, "--", "sh", "-c", "echo made >file; exit 7", cwd=tmp_path, status=7, **podman.settings)
    assert (tmp_path / "file").read_text() == "made\n"
    assert ("catatonit" in result.stderr) != bool(shutil.which("catatonit"))
    line = shlex.split(builder(*run, "--dry-run", **podman.settings).stdout)
    assert line[:4] == ["podman", "--url", podman.settings["DOCKER_HOST"], "run"]


@pytest.mark.parametrize(("selection", "given"), [("all", GPUS), ("1", GPUS[:1]), ("device=1", GPUS[1:])])
def test_cdi_gives_the_program_the_selected_gpus(podman, tiny, nvml, selection, given):
    command = ["run", tiny.spec, "--no-pull", "--gpus", selection, "--", "cat", "/fake-gpus"]
    with podman.with_gpus([], GPUS):
        assert builder(*command, cwd=tiny.spec, **podman.settings, **nvml(";".join(GPUS))).stdout == ";".join(given)


def test_doctor_knows_podman(podman, driver):
    result = builder("doctor", "--json", **podman.settings, **driver(GPUS[0]))
    (link,) = [link for link in json.loads(result.stdout)["links"] if link["name"] == "Docker"]
    assert link["detail"].startswith("Podman 5.8")


def test_push_and_pull_take_dockers_login_or_podmans(podman, tiny, registry_program, tmp_path):
    remember(Report(tiny.id, "python", {}, None, (), (Check("framework", "passed", "", "loads"),)))
    with running(registry_program, tmp_path / "registry", True, podman.registry_address) as registry:
        with_dockers = podman.settings | registry.settings
        without = with_dockers | {"DOCKER_CONFIG": tmp_path}
        for command in ("push", "pull"):
            assert "refuses the credentials" in builder(command, tiny.spec, status=3, **without).stderr
        (pushed,) = json.loads(builder("push", tiny.spec, "--json", **with_dockers).stdout)
        assert registry.tags()["tiny-portable"] == pushed["digest"]
        assert podman.client.images.get(tiny.id).tags == [f"docker.io/library/{TAG}"]

        podman.run("login", "--username", USER, "--password-stdin", registry.address, input=PASSWORD)
        assert "registry has no" in builder("pull", TF28, status=3, **without).stderr
        for arguments in ([], ["--digest", pushed["digest"]]):
            podman.client.images.remove(TAG)
            builder("pull", tiny.spec, *arguments, **without)
            assert podman.client.images.get(TAG).id == tiny.id


def test_prune_removes_builders_images_and_spares_the_users(podman, tiny, tmp_path):
    """It comes last, as it takes the image of the other tests."""
    (tmp_path / "Dockerfile").write_text("FROM scratch\nCOPY Dockerfile /")
    podman.run("build", "--quiet", "--tag", "mine", tmp_path)
    result = json.loads(builder("prune", "--json", **podman.settings).stdout)
    assert {TAG, BOOTSTRAPPED_DEBIAN} <= {each["name"] for each in result["removed"]}
    assert result["freed"] > 0
    assert [image.tags for image in podman.client.images.list(all=True)] == [["localhost/mine:latest"]]
