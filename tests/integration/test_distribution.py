"""The distribution has a name of its own, since `builder` on PyPI is somebody else's."""

import subprocess
import zipfile

import pytest
from uv import find_uv_bin

from tests.command import ROOT, builder


@pytest.mark.network
def test_wheel_has_our_name_and_the_command_finds_its_version_there(tmp_path):
    subprocess.run([find_uv_bin(), "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    name, version = wheel.name.split("-")[:2]
    assert name == "gpu_image_builder"

    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(unpacked := tmp_path / "unpacked")
    assert (unpacked / "builder/suites/plugin.py").is_file()
    described = unpacked / f"{name}-{version}.dist-info"
    assert "builder = builder.cli:main" in (described / "entry_points.txt").read_text()

    # A version that no other installed copy has.
    metadata = described / "METADATA"
    metadata.write_text(metadata.read_text().replace(f"Version: {version}", "Version: 99.1"))
    assert "99.1" in builder("--version", cwd=unpacked).stdout
