"""What the fake NVIDIA repository has no example of."""

import pytest

from builder.catalog.stack import AptPackage
from builder.lock.verify.apt import Repositories, Step, parse_index

INDEX = """Package: libcublas-12-3
Version: 12.3.4.1-1
Provides: libcublas.so.12 (= 12.3.4.1)
Depends: cuda-toolkit-config-common

Package: libnvinfer8
Version: 8.6.1.6-1
Depends: {}
"""


@pytest.mark.parametrize(
    ("depends", "problem"),
    [
        ("libc6 (>= 2.17)", None),
        ("libcublas-12-0 | libcublas.so.12", None),
        ("libcublas-12-0", "depends on libcublas-12-0, but there is none"),
        ("libcublas-12-3 (>> 12.3.10)", "apt would take 12.3.4.1-1"),
        ("libc6,\n libcublas-12-3", "libcublas-12-3 depends on cuda-toolkit-config-common"),
    ],
)
def test_dependencies_are_followed_as_apt_follows_them(depends, problem):
    wanted = AptPackage(name="libnvinfer8", version="8.6.1.6-1", evidence="")
    found = Repositories(parse_index(INDEX.format(depends))).problem(wanted, Step((), (wanted,)))
    if problem is None:
        assert found is None
    else:
        assert problem in found
