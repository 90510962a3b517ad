"""--gpu and --driver."""

import json

from tests.command import TF28, builder


def test_list_and_show_give_the_same_verdict():
    machine = ["--gpu", "H100", "--driver", "550.54"]
    (listed,) = json.loads(builder("list", TF28, *machine, "--json").stdout)
    assert listed["fit"]["runs"] == "unknown"
    assert listed["fit"]["reason"] in builder("show", TF28, *machine).stdout


def test_cuda_version_is_not_taken_for_a_driver():
    assert "12.4" in builder("list", "--driver", "12.4", status=2).stderr
