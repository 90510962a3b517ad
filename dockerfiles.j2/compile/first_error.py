"""Picks the first error out of a build's output, which goes on for hundreds of lines after it."""

import re
from collections import deque
from typing import Deque, Iterable, List

# As gcc, nvcc, ptxas, the linker and CMake print them.
OF_A_COMPILER = re.compile(
    r"\S+(\(\d+\)|:\d+(:\d+)?): (fatal |catastrophic )?error( #\S+)?:|(nvcc|ptxas|nvlink)\b.{0,200}?\b(fatal|error) *:"
    r"|\S+: (fatal|internal compiler) error:|\S*ld: cannot find|.{0,300}: undefined reference to|CMake Error|Killed$"
)
OF_PYTHON = re.compile(r"[\w.]*(Error|Exception): ")
OF_A_TOOL = re.compile(r"(error|ERROR|fatal): ")
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
LINES_AFTER = 3
LAST_LINES = 8
WIDTH = 300


def first_error(output: Iterable[str]) -> List[str]:
    """Return a compiler's first error with the lines that show its place, or else the first of Python or a tool."""
    of_compiler: List[str] = []
    of_python: List[str] = []
    of_tools: List[str] = []
    last: Deque[str] = deque(maxlen=LAST_LINES)
    for typed in output:
        line = COLOUR.sub("", typed[: 10 * WIDTH]).rstrip()[:WIDTH]
        text = line.strip()
        if of_compiler:
            is_deeper = _indent(line) > _indent(of_compiler[0])
            if not is_deeper or len(of_compiler) > LINES_AFTER:
                break
            of_compiler.append(line)
        elif OF_A_COMPILER.match(text):
            of_compiler.append(line)
        elif OF_PYTHON.match(text):
            of_python = of_python or [text]
        elif OF_A_TOOL.match(text):
            of_tools = of_tools or [text]
        if text:
            last.append(text)
    return [line[_indent(of_compiler[0]) :] for line in of_compiler] or of_python or of_tools or list(last)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
