"""The commands that only read the catalog."""

import json
import re
import sys

import pytest

from builder.catalog.choices import FLAVORS
from builder.catalog.images import catalog
from builder.cli import COMMANDS, installed_version
from builder.cli import builder as command_line
from tests.command import ROOT, TF28, TF214, builder, copy_of


def test_committed_dockerfiles_are_current(cli):
    assert f"{2 * len(catalog())} Dockerfiles are up to date" in cli("render", "--check").stdout


def test_edited_dockerfile_is_stale(cli, tmp_path):
    folder = copy_of(TF28, tmp_path / TF28)
    with (folder / "Dockerfile.portable").open("a") as file:
        file.write("RUN true\n")
    error = cli("render", "--check", folder, status=1).stderr
    assert "Dockerfile.portable" in error
    assert "Dockerfile.nvidia" not in error


def test_list_has_the_fixed_keys(cli):
    (entry,) = json.loads(cli("list", "TF-2.8*", "--json").stdout)
    wanted = {"name": TF28, "frameworks": {"tensorflow": "2.8.4"}, "python": "3.9", "cuda": "11.2"}
    assert (wanted | {"cudnn": "8.1.0.77", "tensorrt": "7.2.2"}).items() <= entry.items()


def test_list_sorts_versions_as_numbers(cli):
    listing = cli("list").stdout
    assert listing.index(TF28) < listing.index(TF214)


def test_show_gives_each_pin_its_evidence(cli):
    assert re.search(r"libnvinfer7=7\.2\.2-1\+cuda11\.0 +recipe: tensorflow/serving", cli("show", TF28).stdout)


@pytest.mark.parametrize("command", ["list", "show", "render", "build", "lock"])
def test_unknown_name_gets_the_nearest(cli, command):
    assert f"Nearest: {TF28}" in cli(command, "tf-2.8-cuda11.3", status=2).stderr


def test_cudnn_is_held_before_the_second_repository_is_known(cli):
    dockerfile = cli("render", TF28).stdout
    assert dockerfile.index("apt-mark hold libcudnn8") < dockerfile.index("machine-learning/repos/ubuntu1804")
    assert "cuda-keyring" not in dockerfile


@pytest.mark.parametrize("flavor", FLAVORS)
def test_images_on_one_stack_share_every_step_up_to_python(cli, flavor, tmp_path):
    def other_packages(lock):
        lock["wheels"].pop()

    ours, theirs = (
        cli("render", name, "--flavor", flavor).stdout for name in [TF28, copy_of(TF28, tmp_path / "x", other_packages)]
    )
    assert ours != theirs
    shared = re.compile(r"^ARG .*^COPY --from=python", re.MULTILINE | re.DOTALL)
    assert shared.search(ours)[0] == shared.search(theirs)[0]


def test_output_is_a_whole_context_and_overwrites_nothing(cli, tmp_path):
    cli("render", TF28, "--output", tmp_path)
    for script in re.findall(r"/opt/builder/(\S+)", (tmp_path / "Dockerfile").read_text()):
        assert (tmp_path / "dockerfiles.j2/install" / script).stat().st_mode & 0o111
    assert "not empty" in cli("render", TF28, "--output", tmp_path, status=2).stderr


@pytest.mark.parametrize("text", ["$(id)", "1\nRUN id", "1\n", '1"', "1 ; id"])
def test_lock_cannot_put_a_command_in_a_dockerfile(cli, tmp_path, text):
    def inject(lock):
        lock["wheels"][0]["version"] = text

    assert "wheels.0.version" in cli("render", copy_of(TF28, tmp_path / "x", inject), status=2).stderr


@pytest.mark.parametrize(("text", "said"), [('{"format": 2}', "Upgrade builder"), ('{"format": 1, "sp', "is damaged")])
def test_unreadable_lock_is_reported_and_kept(cli, tmp_path, text, said):
    lock = copy_of(TF28, tmp_path / "x") / "image.lock.json"
    lock.write_text(text)
    assert said in cli("show", lock.parent, status=2).stderr
    assert lock.read_text() == text


def test_table_in_the_docs_is_that_of_the_reports(cli):
    """Whether they are outdated is left to `report --check`, so that a changed template fails no test."""
    printed, documented = cli("report").stdout, (ROOT / "docs/reference/images.md").read_text()
    outdated = re.compile(r", outdated \(.*?\)")
    assert outdated.sub("", printed) in outdated.sub("", documented)


def test_help_names_every_command_and_list_loads_no_model():
    for name in (name for group in COMMANDS.values() for name in group):
        assert command_line.get_command(None, name).name == name
    imports = builder("list", program=[sys.executable, "-X", "importtime", "-m", "builder"]).stderr
    assert not re.findall(r"\| +(pydantic|docker|pytest|jinja2)$", imports, re.MULTILINE)


def test_clone_that_was_installed_under_the_earlier_name_still_has_a_version(tmp_path, monkeypatch):
    (described := tmp_path / "builder-0.0.7.dist-info").mkdir()
    (described / "METADATA").write_text("Metadata-Version: 2.1\nName: builder\nVersion: 0.0.7\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path)])
    assert installed_version() == "0.0.7"
