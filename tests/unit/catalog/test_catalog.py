"""What is committed in images/."""

import json
import re

import pytest

from builder.catalog.choices import FLAVORS
from builder.catalog.glance import glance
from builder.catalog.images import ImageDefinition, catalog, find
from builder.catalog.lock import load
from builder.catalog.stored_report import StoredReport
from builder.needs.compatibility import cudnn_serves, tensorrt_serves
from builder.needs.frameworks import FRAMEWORKS
from builder.support.versions import series
from builder.workflows.show import entry
from tests.command import ROOT, SHAPES, TF28, copy_of


@pytest.mark.parametrize("image", catalog(), ids=lambda image: image.name)
def test_locks_and_dockerfiles_hold_no_address_but_nvidias(image):
    for path in [image.lock_path, *map(image.dockerfile_path, FLAVORS)]:
        assert set(re.findall(r"https?://([^/\s]+)", path.read_text())) <= {"developer.download.nvidia.com"}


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


def test_every_shape_of_the_nvidia_dockerfile_has_an_image_that_is_built_from_the_fake_repository():
    def shape(image):
        text = image.dockerfile_path("nvidia").read_text().rpartition("\nFROM ")[2]
        return tuple(sorted(set(re.findall(r"ENTRYPOINT|--repository|g\+\+|libnvinfer|unpack-ptxas", text))))

    assert set(map(shape, catalog())) == set(map(shape, find([TF28, *SHAPES])))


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


def test_a_glance_agrees_with_the_models_or_leaves_it_to_them(tmp_path):
    for image in catalog():
        assert glance(image.name, image.path) == entry(image, image.current_lock())
    spec = copy_of(TF28, tmp_path / "mine") / "image.yaml"
    spec.write_text(spec.read_text().replace("2.8.4", "2.8.3"))
    assert glance("mine", spec) is None
