"""The devel and jupyter variants, and two frameworks in one image, with real wheels."""

import os
import re
import signal
import time

import pytest
import requests

from tests.command import ROOT, TF28, TF214, by_id, having, start
from tests.fake_nvidia.start import fake_repository
from tests.integration.engine import build, shell
from tests.servers import closed_address

pytestmark = [pytest.mark.docker, pytest.mark.slow]
BOTH = "tf-2.15-torch-2.2-cuda12.1"


def test_two_frameworks_share_their_libraries_in_both_orders(debian):
    found = by_id(build(BOTH, "portable")["report"])
    assert {"import-order:tensorflow,torch", "import-order:torch,tensorflow", "rehearsal"} <= having("passed", found)
    assert found["library:libcudnn.so.8"]["detail"] == found["library:libcudnn.so.8@torch"]["detail"]


def test_devel_compiles_a_real_pytorch_extension_with_no_gpu(client, debian):
    built = build(BOTH, "portable", "--variant", "devel")
    assert by_id(built["report"])["nvcc"]["detail"].startswith("12.1 compiles and links")
    script = "cd /tmp && cp /extension/* . && TORCH_CUDA_ARCH_LIST=8.0 python setup.py -q build_ext --inplace 2>&1"
    script += " && python -c 'import torch, twice; print(twice.twice(torch.ones(2)).tolist())'"
    script += " && readelf -S twice*.so | grep -o '[.]nv_fatbin'"
    said = shell(client, built["id"], script, volumes=[f"{ROOT}/tests/fixtures/extension:/extension:ro"])
    assert said.endswith("[2.0, 2.0]\n.nv_fatbin\n")
    client.images.remove(built["id"], force=True)


def test_devel_on_cuda_11_8_has_debians_nvcc(client, tf214):
    built = build(TF214, "portable", "--variant", "devel")
    client.images.remove(built["id"], force=True)
    assert by_id(built["report"])["nvcc"]["detail"].startswith("11.8 compiles and links")


def test_devel_of_the_nvidia_flavor_pins_its_headers(client, debian, tmp_path):
    with fake_repository(client, debian, tmp_path, TF28, variant="devel") as settings:
        built = build(TF28, "nvidia", "--variant", "devel", **settings)
    listing = shell(client, built["id"], "dpkg-query -W -f '${Package}=${Version} ${db:Status-Want}\\n'").splitlines()
    client.images.remove(built["id"], force=True)
    pins = ["libcudnn8-dev=8.1.0.77-1+cuda11.2", "libnvinfer-dev=7.2.2-1+cuda11.0", "libcudnn8=8.1.0.77-1+cuda11.2"]
    assert {f"{pin} hold" for pin in pins} <= set(listing)
    assert by_id(built["report"])["nvcc"]["status"] == "passed"


def test_jupyter_runs_a_cell_and_serves_loopback_behind_a_token(client, tf28, tmp_path):
    built = build(TF28, "portable", "--variant", "jupyter")
    assert "a cell imports tensorflow" in by_id(built["report"])["jupyter"]["detail"]

    os.chown(tmp_path, os.getuid() or 1234, -1)
    address = closed_address()
    port = address.rpartition(":")[2]
    process = start("run", TF28, "--variant", "jupyter", "--cpu", "--port", port, cwd=tmp_path)
    try:
        token = next(found[1] for line in process.stderr if (found := re.search(r"token=(\w+)", line)))
        (container,) = client.containers.list(filters={"ancestor": built["id"]})
        assert container.ports["8888/tcp"] == [{"HostIp": "127.0.0.1", "HostPort": port}]
        assert container.exec_run("id -u").output != b"0\n"
        time.sleep(1)
        assert requests.get(f"http://{address}/api/contents", timeout=30).status_code == 403
        assert requests.get(f"http://{address}/api/contents?token={token}", timeout=30).status_code == 200
    finally:
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=60)
