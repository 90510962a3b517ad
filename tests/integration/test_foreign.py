"""Images that builder did not make, or that no longer say so."""

import json
import re
import subprocess
import sys

import pytest

from tests.command import ROOT, builder, by_id, checks, having
from tests.integration.engine import FOREIGN, changed, shell

pytestmark = pytest.mark.docker

# Nothing is found unless the entrypoint runs, and its user can write nowhere.
AWKWARD = """
    mv /usr/local/cuda/lib64 /opt/libraries; ldconfig
    rm /usr/local/cuda/bin/ptxas; chmod 555 /tmp /var/tmp
    echo '#!/bin/sh
        echo "== BANNER =="
        export LD_LIBRARY_PATH=/opt/libraries PATH=/opt/python/bin:$PATH
        exec "$@"' >/enter
    chmod +x /enter
"""


@pytest.fixture(scope="module")
def awkward(client, tf28):
    changes = [FOREIGN, "USER 4321", 'ENTRYPOINT ["/enter"]', "ENV PATH=/usr/bin:/bin"]
    with changed(client, tf28["id"], AWKWARD, changes=changes) as image:
        yield image


def test_sound_image_passes_behind_its_entrypoint_as_any_user(client, awkward):
    volumes = client.volumes.list()
    found = checks(awkward, 0)
    assert {name for name, check in found.items() if check["warning"]} == {"tensorrt", "ptxas"}
    assert found["library:libcudnn.so.8"]["detail"] == "8.1.0 from /opt/libraries/libcudnn.so.8"
    assert {"rehearsal", "cpu:training", "cpu:all-reduce"} <= having("passed", found)
    assert client.volumes.list() == volumes


def test_team_adds_its_own_tests_as_the_docs_show(awkward, tmp_path):
    conftest, example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/pytest.md").read_text(), re.DOTALL)
    (tmp_path / "conftest.py").write_text(conftest)
    mine = "\ndef test_mine(host):\n    assert host.check_output('id -u; ls /sys/class/net').split() == ['4321', 'lo']"
    (tmp_path / "test_image.py").write_text(example + mine)
    command = [sys.executable, "-m", "pytest", "--image", awkward, "-rp", "-k", "test_image.py or cudnn_suits"]
    result = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
    assert result.returncode == 0, result.stdout
    assert "PASSED test_image.py::test_mine" in result.stdout
    assert "test_cudnn_suits_the_framework_and_its_cuda" in result.stdout


@pytest.mark.slow
def test_listed_libraries_are_enough_for_the_framework(client, tf28):
    listed = builder("test", tf28["id"], "--list-libraries").stdout.splitlines()
    assert {"libcudnn_cnn_train.so.8", "libnvrtc-builtins.so.11.2"} <= {path.rpartition("/")[2] for path in listed}
    own = " ".join(path for path in listed if path.startswith("/usr/local/cuda/"))
    script = f"mkdir /small; cp -L {own} /small; rm -r /usr/local/cuda/lib64; ldconfig"
    with changed(client, tf28["id"], script, changes=[FOREIGN], LD_LIBRARY_PATH="/small") as image:
        assert {"rehearsal", "nvrtc"} <= having("passed", checks(image, 0))


@pytest.mark.slow
@pytest.mark.parametrize(
    "entrypoint",
    [["/bin/sh", "-c", "export LD_LIBRARY_PATH=/opt/libraries && /srv/env/bin/python serve.py"], ["sleep", "999"], []],
    ids=["shell-form", "server", "none"],
)
def test_conda_environment_off_the_path_is_found_and_activated(client, tf28, entrypoint):
    variable = "UNRELATED" if len(entrypoint) == 3 else "LD_LIBRARY_PATH"
    script = f"""
        mv /usr/local/cuda/lib64 /opt/libraries; ldconfig
        mkdir -p /srv/env/bin /srv/env/conda-meta /srv/env/etc/conda/activate.d
        cd /opt/python/bin; mv python3.9 real; rm python*
        ln -s /opt/python/bin/real /srv/env/bin/python; ln -s python /srv/env/bin/python3
        echo 'export {variable}=/opt/libraries' >/srv/env/etc/conda/activate.d/cuda.sh
    """
    with changed(client, tf28["id"], script, changes=[FOREIGN, f"ENTRYPOINT {json.dumps(entrypoint)}"]) as image:
        report = json.loads(builder("test", image, "--json").stdout)
    assert report["python"].startswith("/srv/env/bin/python")
    assert by_id(report)["rehearsal"]["status"] == "passed"


@pytest.mark.slow
def test_every_framework_of_an_image_is_checked(client, tf28):
    install = "pip install -q --no-deps onnxruntime-gpu==1.12.1 coloredlogs humanfriendly jaxlib==0.4.13"
    with changed(client, tf28["id"], install, online=True) as image:
        found = checks(image, 0)
        assert shell(client, image, "python -c 'import onnxruntime'") == ""
    assert {"rehearsal", "rehearsal@onnxruntime", "library:libcudnn.so.8@onnxruntime"} <= having("passed", found)
    assert (found["wheel@jax"]["cause"], found["wheel@jax"]["warning"]) == ("cpu-only-build", True)
