import pytest

from builder.catalog.images import find_one
from builder.catalog.lock import ParentImage
from builder.render.dockerfile import dockerfile
from builder.support.errors import BadInput
from tests.command import TF28

WITH_DRIVER_STUB = "torch-2.4-cuda12.1"


def rendered(name, **variables):
    lock = find_one(name).current_lock()
    spec = lock.spec.model_copy(update={"env": variables})
    extended = lock.model_copy(update={"spec": spec, "base": ParentImage(name=name, lock=lock.digest)})
    return dockerfile("mine", extended, "portable")


@pytest.mark.parametrize("name", ["PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH"])
def test_folders_of_a_search_path_go_before_the_images(name):
    assert f'{name}="/a:/b:${{{name}}}"' in rendered(WITH_DRIVER_STUB, **{name: "/a:/b"})


@pytest.mark.parametrize("value", ["", ":/a", "/a:", "/a::/b"])
def test_empty_entry_in_library_path_is_refused_only_where_it_is_a_search_path(value):
    with pytest.raises(BadInput) as error:
        rendered(WITH_DRIVER_STUB, LIBRARY_PATH=value)
    assert error.value.code == "bad-spec"
    assert f' LIBRARY_PATH="{value}"' in rendered(TF28, LIBRARY_PATH=value)


def test_engine_reads_nothing_in_a_value_as_syntax():
    assert r'A="\$HOME \"\\ “b”${BUILDER_NEWLINE}"' in rendered(TF28, A='$HOME "\\ “b”\n')
