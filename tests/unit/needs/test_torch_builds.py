import pytest

from builder.catalog.images import catalog
from builder.needs.frameworks.torch_builds import INDEX, choose_torch_build, known_builds


def test_table_has_every_release_of_the_catalog_with_the_cuda_that_its_wheel_states():
    locks = [image.current_lock() for image in catalog()]
    stated = {lock.spec.frameworks["torch"]: lock.needs["torch"].cuda for lock in locks if "torch" in lock.needs}
    assert stated
    for version, cuda in stated.items():
        known = known_builds(version)
        assert known, f"torch.yaml lacks {version}"
        assert known.pypi == cuda, version


@pytest.mark.parametrize(
    ("version", "cuda", "chosen", "index"),
    [
        ("2.14.0", "12.6", "2.14.0+cu126", INDEX + "cu126"),
        ("2.14.0", "12.4", "2.14.0+cu126", INDEX + "cu126"),
        ("2.14.0", "13.1", "2.14.0", None),
        ("2.14.0", None, "2.14.0", None),
        ("1.10.2", None, "1.10.2+cu113", INDEX + "cu113"),
        ("2.16.0", "13.2", "2.16.0", None),
        ("2.99.0+cu134", "12.6", "2.99.0+cu134", INDEX + "cu134"),
        ("2.8.0", "12", "2.8.0", None),
        ("2.4.1", "11", "2.4.1+cu118", INDEX + "cu118"),
    ],
)
def test_build_is_the_named_one_or_the_nearest_or_the_usual(version, cuda, chosen, index):
    build = choose_torch_build(version, cuda)
    assert (build.version, build.index) == (chosen, index)


@pytest.mark.parametrize(
    ("version", "cuda"),
    [("2.99.0", "12.6"), ("2.15.0", "12.6"), ("2.16.0", "13.0"), ("2.8.0", "11.8")],
    ids=["past the table", "others unknown", "others unknown, same major", "none of that major"],
)
def test_named_cuda_that_cannot_be_had_is_in_the_reason(version, cuda):
    build = choose_torch_build(version, cuda)
    assert (build.version, build.index) == (version, None)
    assert f"CUDA {cuda}, but" in build.why


def test_release_past_the_table_needs_no_word_if_no_cuda_is_named():
    assert choose_torch_build("2.99.0", None) is None
