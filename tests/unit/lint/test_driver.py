"""Stubs, compat and the driver inside an image."""

import pytest

DEVEL = "FROM nvidia/cuda:12.4.1-devel-ubuntu22.04\n"
STUBS = "/usr/local/cuda/lib64/stubs"
LINK = f"RUN ln -s {STUBS}/libcuda.so {STUBS}/libcuda.so.1\n"
ON_PATH = f"ENV LD_LIBRARY_PATH={STUBS}:$LD_LIBRARY_PATH\n"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (LINK + ON_PATH, ["error driver-missing 3"]),
        (LINK + ON_PATH + "ENV LD_LIBRARY_PATH=/opt/lib:$LD_LIBRARY_PATH", ["error driver-missing 3"]),
        (LINK + "ENV LD_LIBRARY_PATH=/usr/local/cuda-12.4/targets/x86_64-linux/lib/stubs/", ["error driver-missing 3"]),
        (ON_PATH, ["warning driver-missing 2"]),
        (LINK + f"ENV LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu:{STUBS}", ["warning driver-missing 3"]),
        (LINK + ON_PATH + "ENV LD_LIBRARY_PATH=/usr/local/cuda/lib64", []),
        (LINK + ON_PATH + f"RUN rm -rf {STUBS}", []),
        (LINK + f"RUN LD_LIBRARY_PATH={STUBS} make\nENV LIBRARY_PATH={STUBS}", []),
        (LINK + f"ARG LD_LIBRARY_PATH={STUBS}", []),
        (LINK + ON_PATH + "FROM nvidia/cuda:12.4.1-runtime-ubuntu22.04", []),
        ("ENV LD_LIBRARY_PATH=/usr/local/cuda/compat", ["error driver-library-mismatch 2"]),
        ("ENV LD_LIBRARY_PATH=/usr/local/cuda/compat\nRUN rm -r /usr/local/cuda-*/compat", []),
        ("RUN echo /usr/local/cuda-12.4/compat >/etc/ld.so.conf.d/a.conf", ["warning driver-library-mismatch 2"]),
        ('ENV CUDA_VISIBLE_DEVICES=""', ["error gpu-hidden 2"]),
        ("ENV CUDA_VISIBLE_DEVICES=-1\nENV CUDA_VISIBLE_DEVICES=0", []),
        ("ARG GPUS\nENV CUDA_VISIBLE_DEVICES=$GPUS", []),
        ("ENV NVIDIA_DRIVER_CAPABILITIES=utility", ["error driver-missing 2"]),
        ("ENV NVIDIA_DRIVER_CAPABILITIES=${NVIDIA_DRIVER_CAPABILITIES},video", []),
        ("RUN apt-get install -y nvidia-driver-535", ["error driver-in-image 2"]),
        ("RUN apt-get install -y cuda-12-4", ["error driver-in-image 2"]),
        ("RUN apt-get install -y cuda-toolkit-12-4", []),
        ("RUN apt-get install -y libnvidia-gl-535", ["warning driver-in-image 2"]),
        ("RUN apt-get install -y nvidia-driver-535\nRUN apt-get purge -y 'nvidia-driver-*'", []),
        ("RUN sh NVIDIA-Linux-x86_64-535.54.run -s --no-kernel-module", ["error driver-in-image 2"]),
    ],
)
def test_nothing_hides_the_hosts_driver(lint, steps, expected):
    assert lint(DEVEL + steps) == expected


def test_stubs_of_tensorflows_image_are_already_linked(lint):
    assert lint("FROM tensorflow/tensorflow:2.13.0-gpu\n" + ON_PATH) == ["error driver-missing 2"]
