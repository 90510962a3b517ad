"""What is committed in images/, and the commands that only read it."""

import json
import re
import sys

import pytest

from builder.catalog.choices import FLAVORS
from builder.catalog.glance import glance
from builder.catalog.images import ImageDefinition, catalog, find
from builder.catalog.lock import load
from builder.catalog.stored_report import StoredReport
from builder.cli import COMMANDS
from builder.cli import builder as command_line
from builder.cli.entry import entry
from builder.needs.compatibility import cudnn_serves, tensorrt_serves
from builder.needs.frameworks import FRAMEWORKS
from builder.support.versions import series
from builder.workflows.fingerprint import recipe_digest
from tests.command import ROOT, SHAPES, TF28, TF214, builder, copy_of


def test_committed_dockerfiles_are_current():
    assert f"{2 * len(catalog())} Dockerfiles are up to date" in builder("render", "--check").stdout


def test_edited_dockerfile_is_stale(tmp_path):
    folder = copy_of(TF28, tmp_path / TF28)
    with (folder / "Dockerfile.portable").open("a") as file:
        file.write("RUN true\n")
    error = builder("render", "--check", folder, status=1).stderr
    assert "Dockerfile.portable" in error
    assert "Dockerfile.nvidia" not in error


def test_list_has_the_fixed_keys():
    (entry,) = json.loads(builder("list", "TF-2.8*", "--json").stdout)
    wanted = {"name": TF28, "frameworks": {"tensorflow": "2.8.4"}, "python": "3.9", "cuda": "11.2"}
    assert (wanted | {"cudnn": "8.1.0.77", "tensorrt": "7.2.2"}).items() <= entry.items()


def test_list_sorts_versions_as_numbers():
    listing = builder("list").stdout
    assert listing.index(TF28) < listing.index(TF214)


def test_show_gives_each_pin_its_evidence():
    assert re.search(r"libnvinfer7=7\.2\.2-1\+cuda11\.0 +recipe: tensorflow/serving", builder("show", TF28).stdout)


@pytest.mark.parametrize("command", ["list", "show", "render", "build", "lock"])
def test_unknown_name_gets_the_nearest(command):
    assert f"Nearest: {TF28}" in builder(command, "tf-2.8-cuda11.3", status=2).stderr


@pytest.mark.parametrize("image", catalog(), ids=lambda image: image.name)
def test_locks_and_dockerfiles_hold_no_address_but_nvidias(image):
    for path in [image.lock_path, *map(image.dockerfile_path, FLAVORS)]:
        assert set(re.findall(r"https?://([^/\s]+)", path.read_text())) <= {"developer.download.nvidia.com"}


def test_cudnn_is_held_before_the_second_repository_is_known():
    dockerfile = builder("render", TF28).stdout
    assert dockerfile.index("apt-mark hold libcudnn8") < dockerfile.index("machine-learning/repos/ubuntu1804")
    assert "cuda-keyring" not in dockerfile


@pytest.mark.parametrize("flavor", FLAVORS)
def test_images_on_one_stack_share_every_step_up_to_python(flavor, tmp_path):
    def other_packages(lock):
        lock["wheels"].pop()

    ours, theirs = (
        builder("render", name, "--flavor", flavor).stdout
        for name in [TF28, copy_of(TF28, tmp_path / "x", other_packages)]
    )
    assert ours != theirs
    shared = re.compile(r"^ARG .*^COPY --from=python", re.MULTILINE | re.DOTALL)
    assert shared.search(ours)[0] == shared.search(theirs)[0]


def test_output_is_a_whole_context_and_overwrites_nothing(tmp_path):
    builder("render", TF28, "--output", tmp_path)
    for script in re.findall(r"/opt/builder/(\S+)", (tmp_path / "Dockerfile").read_text()):
        assert (tmp_path / "dockerfiles.j2/install" / script).stat().st_mode & 0o111
    assert "not empty" in builder("render", TF28, "--output", tmp_path, status=2).stderr


@pytest.mark.parametrize("text", ["$(id)", "1\nRUN id", "1\n", '1"', "1 ; id"])
def test_lock_cannot_put_a_command_in_a_dockerfile(tmp_path, text):
    def inject(lock):
        lock["wheels"][0]["version"] = text

    assert "wheels.0.version" in builder("render", copy_of(TF28, tmp_path / "x", inject), status=2).stderr


@pytest.mark.parametrize(("text", "said"), [('{"format": 2}', "Upgrade builder"), ('{"format": 1, "sp', "is damaged")])
def test_unreadable_lock_is_reported_and_kept(tmp_path, text, said):
    lock = copy_of(TF28, tmp_path / "x") / "image.lock.json"
    lock.write_text(text)
    assert said in builder("show", lock.parent, status=2).stderr
    assert lock.read_text() == text


@pytest.mark.parametrize(
    ("start", "minors"),
    [
        ("tf", ["1.14", "1.15", *(f"2.{minor}" for minor in range(23))]),
        ("torch", ["1.13", *(f"2.{minor}" for minor in range(17))]),
        ("jax", [f"0.{minor}" for minor in range(4, 13)]),
    ],
)
def test_catalog_has_every_minor(start, minors):
    assert set(minors) <= {image.name.split("-")[1] for image in catalog() if image.name.startswith(f"{start}-")}


@pytest.mark.parametrize("image", catalog(), ids=lambda image: image.name)
def test_name_tells_the_truth_and_linked_tensorrt_is_pinned(image):
    lock = image.current_lock()
    named = [f"{FRAMEWORKS[key].short_name}-{series(version)}" for key, version in lock.spec.frameworks.items()]
    assert image.name == "-".join([*named, f"cuda{lock.stack.cuda}"])
    for needs in lock.needs.values():
        assert cudnn_serves(lock.stack.cudnn, needs.cudnn)
        if "." in (needs.tensorrt or "") and not lock.stack.in_wheels:
            assert tensorrt_serves(lock.tensorrt("nvidia").version, needs.tensorrt)
    # Unpinned, a package must at least name its CUDA series.
    assert all(
        each.version or each.name.endswith(lock.stack.cuda.replace(".", "-")) for each in lock.stack.nvidia.all_packages
    )


@pytest.mark.parametrize("flavor", FLAVORS)
@pytest.mark.parametrize("names", ["torch-2.[1-3]-*", "tf-2.1[67]-*", "tf-2.[1-3]-*"])
def test_catalog_images_on_one_stack_share_every_layer_up_to_their_labels(names, flavor):
    texts = [image.dockerfile_path(flavor).read_text() for image in find([names])]
    assert len(texts) > 1
    assert len({text[text.index("ARG ") : text.index("# Labels")] for text in texts}) == 1


def test_every_shape_of_the_nvidia_dockerfile_has_an_image_that_is_built_on_the_stand_in():
    def shape(image):
        text = image.dockerfile_path("nvidia").read_text().rpartition("\nFROM ")[2]
        return tuple(sorted(set(re.findall(r"ENTRYPOINT|--repository|g\+\+|libnvinfer|unpack-ptxas", text))))

    assert set(map(shape, catalog())) == set(map(shape, find([TF28, *SHAPES])))


def test_table_in_the_docs_is_that_of_the_reports():
    """Whether they are outdated is left to `report --check`, so that a changed template fails no test."""
    printed, documented = builder("report", cwd=ROOT).stdout, (ROOT / "docs/reference/images.md").read_text()
    assert printed.replace(", outdated", "") in documented.replace(", outdated", "")


def test_format_1_opens_whole():
    image = ImageDefinition(ROOT / "tests/fixtures/format-1/image.yaml")
    lock = image.current_lock()
    assert lock.model_dump(mode="json", exclude_defaults=True) == json.loads(image.lock_path.read_text())
    assert lock.digest == "sha256:69b4ac7a471fdaa9ba2f556af82b07ecb8c168d248ed521e65004644dedbfc5d"


def test_format_1_with_cuda_in_wheels_and_its_report_open_whole():
    folder = ROOT / "tests/fixtures/format-1-wheels"
    lock, report = ImageDefinition(folder / "image.yaml").current_lock(), folder / "image.portable.report.json"
    assert lock.model_dump(mode="json", exclude_defaults=True) == json.loads((folder / "image.lock.json").read_text())
    assert load(report, StoredReport).model_dump(mode="json", exclude_defaults=True) == json.loads(report.read_text())


def with_current_report(folder, **changes):
    image, path = ImageDefinition(folder / "image.yaml"), folder / "image.portable.report.json"
    recipe = recipe_digest(image, image.current_lock(), "portable")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"recipe": recipe, "day": "2026-01-02"} | changes))
    return folder


def test_report_of_another_recipe_is_shown_as_outdated_and_fails_only_the_check(tmp_path):
    folder = with_current_report(copy_of(TF28, tmp_path / TF28))
    assert "| 2026-01-02 |" in builder("report", folder, "--check").stdout
    assert len(json.loads(builder("report", folder, "--json").stdout)) == 1

    with_current_report(folder, recipe="sha256:other")
    assert "| 2026-01-02, outdated |" in builder("report", folder).stdout
    assert json.loads(builder("report", folder, "--json").stdout) == []
    assert f"{TF28}, portable: 2026-01-02, outdated" in builder("report", folder, "--check", status=1).stderr


def test_failed_or_missing_report_fails_the_check(tmp_path):
    failed = {"id": "framework", "status": "failed", "detail": "", "proof": "loads"}
    folder = with_current_report(copy_of(TF28, tmp_path / TF28), checks=[failed])
    assert "portable: failed" in builder("report", folder, "--check", status=1).stderr
    (folder / "image.portable.report.json").unlink()
    assert "not built" in builder("report", folder, "--check", status=1).stderr


def test_a_glance_agrees_with_the_models_or_leaves_it_to_them(tmp_path):
    for image in catalog():
        assert glance(image.name, image.path) == entry(image, image.current_lock())
    spec = copy_of(TF28, tmp_path / "mine") / "image.yaml"
    spec.write_text(spec.read_text().replace("2.8.4", "2.8.3"))
    assert glance("mine", spec) is None


def test_help_names_every_command_and_list_loads_no_model():
    for name in (name for group in COMMANDS.values() for name in group):
        assert command_line.get_command(None, name).name == name
    imports = builder("list", program=[sys.executable, "-X", "importtime", "-m", "builder"]).stderr
    assert not re.findall(r"\| +(pydantic|docker|pytest|jinja2)$", imports, re.MULTILINE)
