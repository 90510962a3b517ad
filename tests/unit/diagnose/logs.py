"""The logs of tests/fixtures/logs.yaml, each with its root cause."""

import pytest
import yaml

from tests.command import ROOT

LOGS = yaml.safe_load((ROOT / "tests/fixtures/logs.yaml").read_text())
each_log = pytest.mark.parametrize("case", LOGS, ids=lambda case: case["cause"])
