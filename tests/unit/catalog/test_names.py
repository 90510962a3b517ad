import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.images import find
from builder.catalog.names import is_clearly_a_spec, matching, name_of
from builder.support.errors import BadInput
from tests.command import TF28


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["app/image.yaml", "images/own/image.yaml", "docs/index.md", "gpu.yaml", "GPU2.YML", "trainer"]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


@pytest.mark.parametrize("name", [TF28, "TF-2.8*", "own", "app", "app/image.yaml", "gpu.yaml", "GPU2.YML"])
def test_catalog_name_folder_and_yaml_file_are_clearly_specs(project, name):
    assert is_clearly_a_spec(name)


def test_other_file_may_be_a_spec_but_is_not_clearly_one(project):
    assert matching("trainer") == [Path("trainer")]
    assert not is_clearly_a_spec("trainer")


@pytest.mark.parametrize(
    "name", ["nothing", "nothing-*", "missing.yaml", "docs", "", pytest.param("x" * 999, id="long")]
)
def test_name_that_matches_nothing_is_an_unknown_image(project, name):
    assert not is_clearly_a_spec(name)
    with pytest.raises(BadInput) as error:
        find([name])
    assert error.value.code == "unknown-image"


@given(st.text(min_size=1).filter(lambda name: not {"/", "\0"} & set(name)))
def test_any_folder_gives_a_name_fit_for_a_tag_and_a_dockerfile(folder):
    assert re.fullmatch(r"[a-z0-9_][a-z0-9_.-]{0,99}", name_of(Path("/", folder, "image.yaml")))
