import ast
import ctypes
import json
import subprocess
import sys

import pytest

from builder.probes.elf import DT_RUNPATH, DT_SONAME, dynamic_strings
from builder.probes.shim import _library, load_shim
from builder.support.locations import INSTALL_SCRIPTS, PROBES


@pytest.mark.parametrize("path", sorted(PROBES.glob("*.py")), ids=lambda path: path.name)
def test_probe_is_python_3_6_with_no_other_packages_than_the_frameworks(path):
    tree = ast.parse(path.read_text(), feature_version=(3, 6))
    imported = {
        alias.name.partition(".")[0] for node in tree.body if isinstance(node, ast.Import) for alias in node.names
    }
    imported |= {node.module for node in tree.body if isinstance(node, ast.ImportFrom) and not node.level}
    assert imported <= sys.stdlib_module_names - {"__future__", "dataclasses"}


@pytest.mark.parametrize("name", ["downloads.py", "fetch_tools.py", "shrink_frameworks.py"])
def test_installer_that_runs_on_the_images_python_is_3_6(name):
    assert ast.parse((INSTALL_SCRIPTS / name).read_text(), feature_version=(3, 6)).body


def test_shim_forwards_each_function():
    kind = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)
    functions = {"twice": kind(lambda number: 2 * number), "negative": kind(lambda number: -number)}
    library = load_shim(functions, {})
    assert (library.twice(21), library.negative(1)) == (42, -1)


def test_library_is_found_through_its_callers_runpath_only(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/libmade_up.so.1").write_bytes(_library(["f"], {DT_SONAME: "libmade_up.so.1"}))
    (tmp_path / "near.so").write_bytes(_library(["f"], {DT_RUNPATH: "$ORIGIN/private"}))
    (tmp_path / "far.so").write_bytes(_library(["f"], {DT_RUNPATH: "$ORIGIN"}))

    def load(caller):
        arguments = json.dumps({"name": "libmade_up.so.1", "caller": str(tmp_path / caller)})
        return subprocess.check_output(
            [sys.executable, "-m", "builder.probes", "libraries", "load", arguments], text=True
        )

    assert f'"path": "{tmp_path}/private/libmade_up.so.1"' in load("near.so")
    assert "cannot open shared object file" in load("far.so")


def test_soname_of_a_real_library_is_read():
    with open("/proc/self/maps") as maps:
        libc = next(line.split()[-1] for line in maps if "/libc.so" in line or "/libc-" in line)
    assert dynamic_strings(libc)[DT_SONAME] == "libc.so.6"
