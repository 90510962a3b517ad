"""An image is judged as its container really starts: behind its entrypoint, as that user, with that Python."""

import json

import docker
import pytest

from tests.command import REPOSITORY, builder, checks, having
from tests.integration.small import SITE, build_small, derived

pytestmark = pytest.mark.docker

ENTER = 'ENTRYPOINT ["/enter"]\n'
SOUND = '#!/bin/sh\nexec "$@"\n'
AS_APP = '#!/bin/sh\nexec setpriv --reuid app --regid app --init-groups "$@"\n'
CUDA = "/usr/local/cuda"
OFF_THE_PATH = f"RUN mv {CUDA}/lib64 /opt/cuda && ldconfig\n"
VENV = "RUN python3 -m venv --without-pip /venv && cp -r /spare/cpu/* /venv/lib/python3.11/site-packages\n"
VIEWER = f"RUN cp -r /spare/viewer/* {SITE}\n"
AS_BUILDERS = "LABEL builder.lock=x\nENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64\n"
WANTS_A_VARIABLE = '#!/bin/sh\n: "${MODEL:?name the model}"\nexport LD_LIBRARY_PATH=/opt/cuda\nexec "$@"\n'


@pytest.fixture(scope="module")
def small(client, debian, tmp_path_factory):
    image = client.images.get(build_small(client, debian, tmp_path_factory.mktemp("small")))
    # So that removing an image that is built on it leaves it.
    image.tag(REPOSITORY, "start")
    return image.id


def slow_but(cases, *quick):
    """Each takes some seconds to build and check, so CI has one of each kind."""
    assert set(quick) <= set(cases)
    return [pytest.param(name, marks=[] if name in quick else [pytest.mark.slow]) for name in cases]


# The instructions, the text of /enter, and what the finding says.
CANNOT_START = {
    "crlf": (ENTER, SOUND.replace("\n", "\r\n"), "/enter has Windows line ends"),
    "crlf-for-bash": ('ENTRYPOINT ["bash", "/enter"]', SOUND.replace("\n", "\r\n"), "Windows line ends"),
    "crlf-in-shell-form": ("ENTRYPOINT /enter", SOUND.replace("\n", "\r\n"), "Windows line ends"),
    "crlf-in-command": ('CMD ["/enter"]', SOUND.replace("\n", "\r\n"), "Windows line ends"),
    "bom": (ENTER, f"\ufeff{SOUND}", "byte order mark"),
    "no-first-line": (ENTER, 'exec "$@"\n', "does not begin with `#!`"),
    "no-interpreter": (ENTER, SOUND.replace("/bin/sh", "/usr/bin/env zsh"), "asks for zsh"),
    "not-executable": ('RUN chmod -x /enter\nENTRYPOINT ["tini", "--", "/enter"]', SOUND, "not an executable file"),
    "not-there": ('ENTRYPOINT ["/app/enter"]', SOUND, "/app/enter is not in the image"),
    "no-such-python": (ENTER + 'CMD ["python3.8", "-m", "site"]', SOUND, "python3.8 is not on PATH"),
}


@pytest.mark.parametrize("fault", slow_but(CANNOT_START, "crlf"))
def test_container_that_cannot_start_fails(client, small, fault):
    instructions, script, said = CANNOT_START[fault]
    with derived(client, small, instructions, enter=script) as image:
        found = checks(image, 1)
        container = client.containers.create(image, ["true"] if "CMD" not in instructions else None)
        try:
            with pytest.raises((docker.errors.APIError, AssertionError)):  # noqa: PT012
                container.start()
                assert container.wait()["StatusCode"] == 0
        finally:
            container.remove(force=True)
    assert having("failed", found) == {"entrypoint"}
    assert found["entrypoint"]["cause"] == "entrypoint-broken"
    assert said in found["entrypoint"]["detail"]


# The instructions, the text of /enter, the check that fails, its cause, and what it says.
FAULTS = {
    "drops-to-a-user-without-rights": (
        f"RUN chmod 700 {CUDA}\n{ENTER}", AS_APP,
        "binaries@ops", "file-unreadable", f"the entrypoint's user 1000 cannot read {CUDA}.",
    ),
    "unreadable-file": (
        f"RUN chmod 600 {CUDA}/lib64/*\nUSER app", SOUND, "binaries@ops", "file-unreadable", "1000 cannot read it",
    ),
    "sudo-drops-the-path": (
        f"{OFF_THE_PATH}ENV LD_LIBRARY_PATH=/opt/cuda\n{ENTER}", '#!/bin/sh\nexec sudo -u app "$@"\n',
        "binaries@ops", "cuda-library-missing", "The entrypoint takes that off",
    ),
    "no-device": ('ENV CUDA_VISIBLE_DEVICES=""', SOUND, "variables", "gpu-hidden", "CUDA_VISIBLE_DEVICES is ''"),
    "no-device-by-the-entrypoint": (
        ENTER, '#!/bin/sh\nexport CUDA_VISIBLE_DEVICES=$GPUS\nexec "$@"\n', "variables", "gpu-hidden", "every GPU",
    ),
    "no-compute": ("ENV NVIDIA_DRIVER_CAPABILITIES=utility", SOUND, "variables", "driver-missing", "compute,utility"),
    "preloaded-stub": ("ENV LD_PRELOAD=/spare/libcuda.so.1", SOUND, "library-path", "driver-missing", "LD_PRELOAD has"),
    "stub-preloaded-for-all": (
        "RUN echo /spare/libcuda.so.1 >/etc/ld.so.preload", SOUND, "library-path", "driver-missing", "ld.so.preload",
    ),
    "cpu-build-in-front": (VENV + "ENV PATH=/venv/bin:$PATH", SOUND, "wheel", "cpu-only-build", "torch 2.4.1"),
    "empty-venv-in-front": (
        'RUN python3 -m venv --without-pip /venv\nENV PATH=/venv/bin:$PATH\nCMD ["python", "train.py"]', SOUND,
        "python", "wrong-python", "gets /venv/bin/python",
    ),
    "added-package-lacks-a-library": (
        f"{VIEWER}{AS_BUILDERS}LABEL builder.added=viewer", SOUND,
        "imports", "system-library-missing", "Add libgl1, libglib2.0-0 to `apt`",
    ),
}  # fmt: skip


@pytest.mark.parametrize(
    "fault",
    slow_but(
        FAULTS,
        "drops-to-a-user-without-rights",
        "no-device",
        "preloaded-stub",
        "cpu-build-in-front",
        "added-package-lacks-a-library",
    ),
)
def test_fault_is_named(client, small, fault):
    instructions, script, check, cause, said = FAULTS[fault]
    with derived(client, small, instructions, enter=script) as image:
        found = checks(image, 1)
    assert having("failed", found) == {check}
    assert found[check]["cause"] == cause
    assert said in found[check]["detail"]


# The instructions, the text of /enter, and what each warning says.
SOUND_IMAGES = {
    "folders-that-are-not-there": (
        f"ENV LD_LIBRARY_PATH={CUDA}/compat:{CUDA}/lib64/stubs LD_PRELOAD={CUDA}/lib64/stubs/libcuda.so", SOUND, {},
    ),
    "drops-to-a-user-of-the-group": (
        f"RUN chgrp video {CUDA} && chmod 750 {CUDA} && usermod -aG video app\n{ENTER}", AS_APP, {},
    ),
    "relative-paths": (
        f'{OFF_THE_PATH}WORKDIR /opt\nENV LD_LIBRARY_PATH=cuda\nCMD ["../usr/bin/python", "train.py"]', SOUND, {},
    ),
    "command-prepares": (f"{OFF_THE_PATH}CMD export LD_LIBRARY_PATH=/opt/cuda && python train.py", SOUND, {}),
    "command-with-a-condition": (
        OFF_THE_PATH + "CMD if true; then LD_LIBRARY_PATH=/opt/cuda python -m http.server; fi", SOUND, {},
    ),
    "cpu-build-on-the-side": (VENV + "ENV CUDA_VISIBLE_DEVICES=0,1 NVIDIA_DRIVER_CAPABILITIES=all", SOUND, {}),
    "runs-its-own-program": (
        OFF_THE_PATH + ENTER, "#!/bin/sh\nLD_LIBRARY_PATH=/opt/cuda exec python -c 'exit(\"no model\")'\n",
        {"entrypoint": "no model"},
    ),
    "asks-for-the-gpu": (
        "ENTRYPOINT nvidia-smi && exec python serve.py", SOUND, {"entrypoint": "nvidia-smi: not found"},
    ),
    "strangers-package-lacks-a-library": (VIEWER, SOUND, {"imports": "install -y libgl1"}),
    "package-with-its-library": (
        f"{VIEWER}RUN cp /spare/libGL.so.1 /usr/lib\n{AS_BUILDERS}LABEL builder.added=viewer", SOUND, {},
    ),
}  # fmt: skip


@pytest.mark.parametrize("oddity", slow_but(SOUND_IMAGES, "folders-that-are-not-there"))
def test_odd_but_sound_image_passes(client, small, oddity):
    instructions, script, warnings = SOUND_IMAGES[oddity]
    with derived(client, small, instructions, enter=script) as image:
        found = checks(image, 0)
    assert {name for name, check in found.items() if check["warning"]} == set(warnings)
    assert all(said in found[name]["detail"] for name, said in warnings.items())
    assert found["binaries@ops"]["status"] == "passed"
    assert ("/venv/bin/python3 has torch 2.4.1 for the CPU" in found["python"]["detail"]) == (VENV in instructions)


def test_entrypoint_gets_the_variable_that_it_wants(client, small):
    with derived(client, small, OFF_THE_PATH + ENTER, enter=WANTS_A_VARIABLE) as image:
        without = checks(image, 1)
        assert checks(image, 0, "-e", "MODEL=small")["entrypoint"]["status"] == "passed"
    assert without["entrypoint"]["warning"]
    assert "name the model" in without["entrypoint"]["detail"]
    assert "The entrypoint may add that" in without["binaries@ops"]["detail"]


@pytest.mark.slow
def test_entrypoint_is_quoted_without_the_variable_and_as_no_command_to_a_runner(client, small):
    with derived(client, small, ENTER, enter='#!/bin/sh\necho "::error::$KEY ##[error]"; exit 1\n') as image:
        report = builder("test", image, "--env", "KEY", KEY="correct-horse").stdout
    assert "***" in report
    assert not [text for text in ("correct-horse", " ::error", "##[") if text in report]


@pytest.mark.slow
def test_packages_that_only_root_finds_are_no_wrong_input(client, small):
    home = "/root/.local/lib/python3.11/site-packages"
    with derived(client, small, f"RUN mkdir -p {home} && mv {SITE}/ops* {home}\nUSER app") as image:
        error = json.loads(builder("test", image, "--json", status=1).stdout)["error"]
    assert (error["code"], error["details"]) == ("file-unreadable", ["user 1000 cannot read /root."])
