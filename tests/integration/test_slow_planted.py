"""Real PyTorch, ONNX Runtime and TensorFlow images: some broken in how they start, and some odd but sound."""

import pytest

from tests.command import builder, by_id, checks, having
from tests.integration.engine import FOREIGN, build
from tests.integration.small import derived

pytestmark = [pytest.mark.docker, pytest.mark.slow]

NAMES = {"torch": "torch-2.4-cuda12.1", "ort": "ort-1.20-cuda12.6", "tf": "tf-2.8-cuda11.2"}
ENTER = 'ENTRYPOINT ["/enter"]\n'
PLAIN = '#!/bin/sh\nexec "$@"\n'
AS_NOBODY = '#!/bin/sh\nexec setpriv --reuid nobody --regid nogroup --clear-groups "$@"\n'
IN_SITE = "cd /opt/python/lib/python3*/site-packages"
CUDA = "/usr/local/cuda/lib64"
OFF_THE_PATH = "RUN grep -rl cuda /etc/ld.so.conf.d | xargs rm && ldconfig\n"
VENV = "RUN python -m venv --without-pip {} /venv\n"
CPU_BUILD = "RUN cd /venv/lib/python*/site-packages && mkdir {0} {1}.dist-info && touch {0}/__init__.py\n"
FIRST_ON_PATH = "ENV PATH=/venv/bin:$PATH\n"
STUB = f"RUN mkdir -p {CUDA}/stubs && cp /usr/lib/x86_64-linux-gnu/libz.so.1 {CUDA}/stubs/libcuda.so\n"


@pytest.fixture(scope="module")
def images(debian):
    return {key: build(name, "portable", "--no-test")["id"] for key, name in NAMES.items()}


# The image, the instructions, the text of /enter, a check that fails, its cause, and what it says.
FAULTS = {
    "wheels-of-nvidia-unreadable": (
        "torch", f"RUN {IN_SITE} && chmod 700 nvidia/cudnn\n{ENTER}", AS_NOBODY,
        "framework", "file-unreadable", "site-packages/nvidia/cudnn",
    ),
    "one-module-unreadable": (
        "torch", f"RUN {IN_SITE} && chmod 600 torch/_utils.py && rm -f torch/__pycache__/_utils.*\nUSER nobody", PLAIN,
        "framework", "file-unreadable", "_utils.py",
    ),
    "all-as-a-device": ("torch", "ENV CUDA_VISIBLE_DEVICES=all", PLAIN, "variables", "gpu-hidden", "'all'"),
    "hidden-by-a-profile": (
        "torch", 'RUN echo "export CUDA_VISIBLE_DEVICES=-1 PATH=$PATH" >/etc/profile.d/cpu.sh\n' + ENTER,
        '#!/bin/bash -l\nexec "$@"\n', "variables", "gpu-hidden", "'-1'",
    ),
    "program-of-another-python": (
        "torch",
        VENV.format("") + CPU_BUILD.format("torch", "torch-2.4.1+cpu")
        + 'RUN printf "#!/venv/bin/python\\n" >/usr/bin/serve && chmod +x /usr/bin/serve\nCMD ["serve"]', PLAIN,
        "python", "wrong-python", "/opt/python/bin/python has torch 2.4.1 for the GPU",
    ),
    "entrypoint-serves-from-a-cpu-venv": (
        "torch", VENV.format("") + CPU_BUILD.format("torch", "torch-2.4.1+cpu") + ENTER,
        "#!/bin/sh\n. /venv/bin/activate\nexec python -m http.server\n", "wheel", "cpu-only-build", "CPU-only",
    ),
    "bash-in-a-shell-form": (
        "torch", "ENTRYPOINT source /etc/profile && python serve.py", PLAIN,
        "entrypoint", "entrypoint-broken", "source",
    ),
    "provider-switched-off": ("ort", "ENV ORT_CUDA_UNAVAILABLE=1", PLAIN, "variables", "gpu-hidden", "onnxruntime"),
    "capabilities-with-a-space": (
        "ort", 'ENV NVIDIA_DRIVER_CAPABILITIES="compute utility"', PLAIN, "variables", "driver-missing", "refuses",
    ),
    "entrypoint-replaces-the-path": (
        "ort", f"{OFF_THE_PATH}ENV LD_LIBRARY_PATH={CUDA}\n{ENTER}", '#!/bin/sh\nLD_LIBRARY_PATH=/app exec "$@"\n',
        "library:libcudnn.so.9", "cudnn-missing", "The entrypoint takes that off",
    ),
    "cpu-build-on-the-python-path": (
        "ort",
        VENV.format("") + CPU_BUILD.format("onnxruntime", "onnxruntime-1.20.1")
        + "RUN ln -s /venv/lib/python*/site-packages /vendor\nWORKDIR /\nENV PYTHONPATH=vendor", PLAIN,
        "wheel", "cpu-only-build", "onnxruntime 1.20.1",
    ),
    "script-in-the-way-of-the-framework": (
        "ort", 'WORKDIR /app\nRUN touch serve.py onnxruntime.py\nCMD ["python", "serve.py"]', PLAIN,
        "python", "package-conflict", "/app/onnxruntime.py",
    ),
    "entrypoint-preloads-a-stub": (
        "tf", STUB + ENTER, f'#!/bin/sh\nLD_PRELOAD={CUDA}/stubs/libcuda.so exec "$@"\n',
        "rehearsal", "driver-missing", "LD_PRELOAD has",
    ),
    "entrypoint-empties-the-environment": (
        "tf", f"{OFF_THE_PATH}ENV LD_LIBRARY_PATH={CUDA}\n{ENTER}", '#!/bin/sh\nexec env -i "PATH=$PATH" "$@"\n',
        "library:libcudnn.so.8", "cudnn-missing", "The entrypoint takes that off",
    ),
    "cuda-unreadable": (
        "tf", "RUN chmod 750 /usr/local/cuda\nUSER nobody", PLAIN, "rehearsal", "file-unreadable", "/usr/local/cuda.",
    ),
    "activation-hides-the-gpu": (
        "tf",
        "RUN mkdir -p /opt/python/etc/conda/activate.d && cd /opt/python/etc/conda/activate.d"
        " && echo export CUDA_VISIBLE_DEVICES= >cpu.sh\nENV PATH=/usr/bin:/bin", PLAIN,
        "variables", "gpu-hidden", "every GPU",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_named(client, images, fault):
    base, instructions, script, check, cause, said = FAULTS[fault]
    with derived(client, images[base], f"{FOREIGN}\n{instructions}", enter=script) as image:
        found = checks(image, 1)
    assert (found[check]["status"], found[check]["cause"]) == ("failed", cause)
    assert said in found[check]["detail"]
    if cause == "file-unreadable":
        assert {found[name]["cause"] for name in having("failed", found)} == {cause}


# The image, the instructions, and the text of /enter.
SOUND = {
    "venv-that-sees-the-system": ("torch", VENV.format("--system-site-packages") + FIRST_ON_PATH, PLAIN),
    "user-with-no-name-or-home": ("torch", f"ENV HOME=/nowhere\n{ENTER}", AS_NOBODY.replace("nobody", "54321")),
    "preloads-what-is-not-a-driver": ("torch", 'ENV LD_PRELOAD="libz.so.1 /usr/lib/libtcmalloc.so.4"', PLAIN),
    "server-that-sets-its-path": (
        "ort", OFF_THE_PATH + ENTER, f"#!/bin/sh\nexport LD_LIBRARY_PATH={CUDA}\npython -m http.server\n",
    ),
    "entrypoint-with-subcommands": (
        "ort", ENTER + 'CMD ["serve"]', '#!/bin/sh\n[ "$1" != serve ] || set -- python -m http.server\nexec "$@"\n',
    ),
    "variables-of-other-frameworks": ("ort", "ENV JAX_PLATFORMS=cpu NVIDIA_DRIVER_CAPABILITIES=", PLAIN),
    "entrypoint-shows-the-gpu-again": (
        "tf", f"ENV CUDA_VISIBLE_DEVICES=-1\n{ENTER}", '#!/bin/sh\nunset CUDA_VISIBLE_DEVICES\nexec "$@"\n',
    ),
    "unreadable-second-copy-and-no-compat": (
        "tf",
        f"RUN cp {CUDA}/libcudart.so.11.0 /root\nENV LD_LIBRARY_PATH=/usr/local/cuda/compat:/root\nUSER nobody", PLAIN,
    ),
}  # fmt: skip


@pytest.mark.parametrize("oddity", SOUND)
def test_odd_but_sound_image_passes(client, images, oddity):
    base, instructions, script = SOUND[oddity]
    with derived(client, images[base], f"{FOREIGN}\n{instructions}", enter=script) as image:
        found = checks(image, 0)
    assert {"entrypoint", "python", "variables", "library-path", "framework", "imports"} <= having("passed", found)
    assert {name for name, check in found.items() if check["warning"]} <= {"tensorrt"}


def test_opencv_fails_without_its_libraries_and_init_adds_them(images, tmp_path):
    (tmp_path / "image.yaml").write_text(f"extends: {NAMES['ort']}\npip: [opencv-python==4.10.0.84]\n")
    built = build(tmp_path, "portable", status=1)
    found = by_id(built["report"])
    assert (having("failed", found), built["tag"]) == ({"imports"}, None)
    assert "libGL.so.1" in found["imports"]["detail"]
    assert "Add libgl1, libglib2.0-0 to `apt`" in found["imports"]["detail"]

    (tmp_path / "requirements.txt").write_text("onnxruntime-gpu==1.20.2\nopencv-python==4.10.0.84\n")
    builder("init", tmp_path, "--force")
    assert by_id(build(tmp_path, "portable")["report"])["imports"]["status"] == "passed"
