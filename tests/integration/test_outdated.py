import pytest

from tests.command import TF28, builder, copy_of
from tests.servers import EveryTag, serve


@pytest.mark.network
def test_outdated_names_a_lost_pin(tmp_path):
    copy_of(TF28, tmp_path / "images/mine", lambda lock: lock["wheels"][0].update(sha256="0" * 64))
    with serve(EveryTag) as hub:
        arguments = ["outdated", "--flavor", "portable", "--markdown", "found.md"]
        builder(*arguments, cwd=tmp_path, BUILDER_REGISTRY_MIRROR=hub.address)
    assert "`mine` has lost `absl-py==1.3.0" in (tmp_path / "found.md").read_text()
    assert "New release: `tensorflow==2.9.3`" in (tmp_path / "found.md").read_text()
