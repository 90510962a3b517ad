"""The shipped suites, for `pytest tests/ --image REF`."""

from builder.suites.test_compilers import *  # noqa: F403
from builder.suites.test_execution import *  # noqa: F403
from builder.suites.test_framework import *  # noqa: F403
from builder.suites.test_libraries import *  # noqa: F403
from builder.suites.test_loader import *  # noqa: F403
