import json
import re
import subprocess
import sys

import pytest
import yaml

from builder.diagnose.causes import causes
from builder.diagnose.explain import ADVISERS, ANY_OTHER_CAUSE, explain_text
from builder.diagnose.links.cuda import CAUSE_OF_ERROR
from builder.diagnose.page import page
from builder.diagnose.rules import MESSAGES, rules
from tests.command import ROOT, builder
from tests.unit.diagnose.logs import each_log

# As cudaGetErrorString has them.
WORDS_OF_ERROR = {
    34: "CUDA driver is a stub library",
    35: "CUDA driver version is insufficient for CUDA runtime version",
    100: "no CUDA-capable device is detected",
    101: "invalid device ordinal",
    500: "named symbol not found",
    802: "system not yet initialized",
    803: "system has unsupported display driver / cuda driver combination",
    804: "forward compatibility was attempted on non supported HW",
    999: "unknown error",
}
# TensorFlow makes this one up when libcuda does not load. `doctor` loads libcuda itself, and so never gets it for that.
TENSORFLOWS_ERROR_FOR_NO_DRIVER = 303


@each_log
def test_root_cause_comes_first_with_its_line(case):
    first = explain_text(case["log"])[0]
    assert (first.cause, first.severity) == (case["cause"], "info" if case["cause"] == "none" else "error")
    assert all(words in f"{first.message} {first.fix}" for words in case.get("says", []))
    assert first.evidence
    assert all(line.removesuffix("...") in case["log"] for line in first.evidence)


@pytest.mark.parametrize(
    "log", ["/usr/bin/ld: cannot find -lcudart", "cuda step 802 of 999", "cuMemcpy failed: CUDA_ERROR_UNKNOWN"]
)
def test_lookalikes_of_the_drivers_messages_are_not_blamed_on_it(log):
    assert not explain_text(log)


@pytest.mark.parametrize(
    "log",
    [
        "ModuleNotFoundError: No module named 'torch'",
        "ImportError: /env/site-packages/lxml/etree.so: undefined symbol: xmlFreeDoc",
        "ImportError: DLL load failed while importing _ssl: The specified module could not be found.",
        "Error: crun: cannot stat `/data/models`: No such file or directory",
        "OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 101376.",
        "RuntimeError: CUDA error: device-side assert triggered",
        "RuntimeError: mat1 and mat2 shapes cannot be multiplied (4x8 and 16x2)",
        "ModuleNotFoundError: No module named 'tritonclient'",
    ],
)
def test_errors_of_other_kinds_are_left_alone(log):
    assert not explain_text(log)


@pytest.mark.parametrize(
    "warning",
    [
        "xFormers was built for: PyTorch 2.7.0+cu126 with CUDA 1206 (you have 2.8.0+cu126)",
        "Failed to load image Python extension: '/env/torchvision/image.so: undefined symbol: _ZN3c105ErrorD1Ev'",
        "Skipping import of cpp extensions due to incompatible torch version 2.8.0+cu128 for torchao version 0.14.0",
        "torchvision 0.20.1 requires torch==2.5.1, but you have torch 2.6.0 which is incompatible.",
    ],
)
def test_companion_that_only_warns_comes_after_the_error(warning):
    first, second, *_ = explain_text(f"{warning}\ntorch.OutOfMemoryError: CUDA out of memory.")
    assert (first.cause, second.cause, second.severity) == ("out-of-memory", "extension-abi-mismatch", "warning")


@pytest.mark.parametrize(("number", "cause"), CAUSE_OF_ERROR.items())
def test_explain_blames_each_cuda_error_as_doctor_does(number, cause):
    log = f"cudaGetDeviceCount returned {number}\n-> {WORDS_OF_ERROR[number]}"
    assert [finding.cause for finding in explain_text(log)] == [cause]


def test_doctor_knows_each_cuda_error_that_explain_knows_by_number():
    blamed = {}
    for number in range(1000):
        for finding in explain_text(f"cuInit: UNKNOWN ERROR ({number})"):
            blamed[number] = finding.cause
    assert blamed.pop(TENSORFLOWS_ERROR_FOR_NO_DRIVER) == "driver-missing"
    assert blamed
    assert blamed.items() <= CAUSE_OF_ERROR.items()


def test_command_reads_standard_input_and_hides_credentials(tmp_path):
    log = "E: Version '1' for 'libcudnn8' was not found at https://me:hunter22@m.invalid/?token=hunter22"
    command = [sys.executable, "-m", "builder", "explain", "--json"]
    result = subprocess.run(command, input=log, text=True, capture_output=True)
    assert (result.returncode, json.loads(result.stdout)["findings"][0]["cause"]) == (1, "apt-version-not-found")
    assert "hunter22" not in result.stdout

    (tmp_path / "other.log").write_text("KeyError: 'label'\n")
    assert "recognises nothing" in builder("explain", tmp_path / "other.log").stdout
    assert "No such file" in builder("explain", tmp_path / "absent.log", status=2).stderr


def test_rules_name_only_known_causes_and_rules():
    for rule in rules().values():
        assert rule.cause is None or rule.cause in causes()
        assert rule.advice is None or rule.advice in ADVISERS
        assert {*rule.given, *rule.using} <= set(rules())
        assert set(rule.unless) <= {*causes(), *rules(), ANY_OTHER_CAUSE}


def test_no_two_rules_share_a_name():
    names = [key.value for topic in MESSAGES.glob("*.yaml") for key, _ in yaml.compose(topic.read_text()).value]
    assert names == list(dict.fromkeys(names))


def test_no_pattern_repeats_letters_without_a_bound():
    # A log has no spaces by the time it is searched, so such a pattern takes quadratic time.
    patterns = [pattern for rule in rules().values() for pattern in rule.patterns]
    assert [pattern for pattern in patterns if re.search(r"(?:\]|\\w|(?<![\\w\\])\.)[*+]", pattern)] == []


def test_checks_and_links_name_only_known_causes():
    source = "".join(path.read_text() for path in (ROOT / "builder").rglob("*.py"))
    named = re.findall(r'\b(?:Failure|OptionalMissing|Finding)\(\s*"([^"]+)"', source)
    assert set(named) <= set(causes())


def test_troubleshooting_page_is_current():
    assert (ROOT / "docs/reference/troubleshooting.md").read_text() == page()
