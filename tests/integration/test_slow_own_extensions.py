"""Two small packages with kernels, compiled on the real TensorFlow 2.8 image with Debian's nvcc."""

import re
import shutil
from pathlib import Path

import pytest

from tests.command import ROOT, TF28, builder, by_id, checks, having
from tests.integration.engine import build, changed, shell

pytestmark = [pytest.mark.docker, pytest.mark.slow]
SPEC = f"extends: {TF28}\ngpus: [T4, RTX 4090]\nlocal: [., libs/halving]\n"
RUN = ["run", ".", "--cpu", "--flavor", "portable", "--no-pull", "--"]


def package_in(folder, name):
    shutil.copytree(ROOT / "tests/fixtures/nvcc_package", folder)
    (folder / "doubling").rename(folder / name)
    (folder / "setup.py").write_text((folder / "setup.py").read_text().replace("doubling", name))


def compiled_by(built):
    return set(re.findall(r"done +Compile (\w+)", built["stderr"]))


@pytest.fixture(scope="module")
def original(tf28, tmp_path_factory):
    folder = tmp_path_factory.mktemp("original") / "kernels"
    package_in(folder, "doubling")
    package_in(folder / "libs/halving", "halving")
    (folder / "image.yaml").write_text(SPEC)
    return folder, build(folder, "portable")


@pytest.fixture
def project(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "kernels")


def test_image_has_the_kernels_for_its_cards_and_no_compiler(client, tf28, original):
    _, built = original
    found = by_id(built["report"])
    assert {"imports@doubling", "imports@halving", "binaries@doubling"} <= having("passed", found)
    assert found["kernels@doubling"]["detail"] == "doubling 1 has sm_75, sm_86, compute_86, for 7.5, 8.9"
    assert built["size"] - tf28["size"] < 5 << 20
    assert (
        shell(client, built["id"], "command -v nvcc g++ nvidia-smi; ls /opt/builder/compile 2>&-; echo $FORCE_CUDA")
        == "\n"
    )


def test_mounted_folder_hides_nothing_and_its_edits_need_no_build(project):
    (project / "doubling/__init__.py").write_text("from . import _C\nSAYS = 'edited'")
    (project / "doubling/_C.so").write_text("stale")
    result = builder(*RUN, "python", "-c", "import doubling, halving; print(doubling.SAYS)", cwd=project)
    assert (result.stdout, "Building" in result.stderr) == ("edited\n", False)


def test_only_an_edited_extension_is_compiled_again(project):
    (project / "image.yaml").write_text(f"{SPEC}pip: [tqdm]")
    (project / "doubling/more.py").write_text("")
    (project / "libs/halving/kernel.cu").write_text(f"// {project}\n__global__ void halve(float *a) {{ *a /= 2; }}")
    assert compiled_by(build(project, "portable", "--no-test")) == {"halving"}


def test_run_notices_an_edited_source_and_shows_the_compilers_first_error(project):
    (project / "kernel.cu").write_text("__global__ void f() {\n first = 1;\n second = 2; }")
    error = builder(*RUN, "true", cwd=project, status=1).stderr
    assert 'doubling does not compile\n  kernel.cu(2): error: identifier "first" is undefined' in error
    assert '"second"' not in error
    assert '"second"' in Path(re.search(r"Full log: (.*)", error)[1]).read_text()


def test_package_that_skips_its_cuda_code_fails_and_gets_no_tag(project):
    (project / "image.yaml").write_text(f"{SPEC}compile: {{halving: {{env: {{WITHOUT_CUDA: 1}}}}}}")
    built = build(project, "portable", status=1)
    found = by_id(built["report"])
    assert (having("failed", found), built["tag"]) == ({"kernels@halving"}, None)
    assert found["kernels@halving"]["cause"] == "extension-cuda-skipped"


def test_checks_fail_for_a_card_with_no_code_and_a_module_that_does_not_import(client, original):
    script = "echo 'import absent' >>/workspace/doubling/__init__.py"
    with changed(client, original[1]["id"], script, changes=['LABEL builder.gpus="7.0 8.6"']) as broken:
        found = checks(broken, 1)
    assert having("failed", found) == {"imports@doubling", "kernels@doubling", "kernels@halving"}
    assert "no code for 7.0." in found["kernels@halving"]["detail"]
