"""python benchmarks/patterns.py: looks for a regular expression whose time grows faster than its text.

Each pattern in builder's code and in `explain`'s rules meets long texts that are made of its own pieces.
It needs Python 3.11 or later.
"""

import ast
import importlib
import random
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from re import _parser as parser  # type: ignore[attr-defined]
from typing import Any

import builder
from builder.diagnose.rules import compiled, rules

METHODS = ("match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split")
SHORT, LONG = 4_000, 32_000
# Linear growth gives 8, and quadratic 64.
HIGHEST_RATIO = 24
SECONDS_WORTH_A_LOOK = 0.002
LONGEST_TRY = 2
EXAMPLES = 6
LETTERS = "a1 -./:=A_\n"


def patterns_in_code() -> Iterator[tuple[str, re.Pattern[str] | None, str]]:
    """Yield each use: its place, its pattern or None if that is known only at run time, and the method."""
    root = Path(builder.__file__).parent
    for path in sorted(root.rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call) and _is_use(node)]
        if not calls or path.stem == "__main__":
            continue
        name = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        names = vars(importlib.import_module(name))
        for call in calls:
            yield from _use_in(call, names, f"{path.relative_to(root.parent)}:{call.lineno}")


def _is_use(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and call.func.attr in METHODS


def _use_in(call: Any, names: dict[str, Any], place: str) -> Iterator[tuple[str, re.Pattern[str] | None, str]]:
    owner = ast.unparse(call.func.value)
    if isinstance(names.get(owner), re.Pattern):
        pattern = names[owner]
    elif owner == "re":
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        flags = [each for each in arguments if re.match(r"re\.[A-Z]", ast.unparse(each))]
        try:
            values = [eval(ast.unparse(each), names) for each in [call.args[0], *flags[-1:]]]
            pattern = re.compile(*values)
        except (NameError, TypeError, AttributeError):
            yield place, None, call.func.attr
            return
    else:
        return
    if isinstance(pattern.pattern, str):
        yield place, pattern, call.func.attr


def example(tree: Any, chance: random.Random) -> str:
    """Return a text that the parsed pattern may match."""
    text = ""
    for operation, value in tree:
        kind = str(operation)
        if kind == "LITERAL":
            text += chr(value)
        elif kind in ("IN", "ANY", "NOT_LITERAL"):
            text += _letter(operation, value, chance)
        elif kind == "BRANCH":
            text += example(chance.choice(value[1]), chance)
        elif kind == "SUBPATTERN" or (kind == "ASSERT" and value[0] < 0):
            text += example(value[-1], chance)
        elif kind.endswith("_REPEAT"):
            text += "".join(example(value[2], chance) for _ in range(max(value[0], chance.choice([0, 1, 1]))))
    return text


def _letter(operation: Any, value: Any, chance: random.Random) -> str:
    alone = re._compiler.compile(parser.SubPattern(parser.State(), [(operation, value)]))  # type: ignore[attr-defined]
    own = [chr(each) for kind, each in value if str(kind) == "LITERAL"] if isinstance(value, list) else []
    return chance.choice([letter for letter in [*LETTERS, *own] if alone.match(letter)] or ["a"])


def attacks(pattern: re.Pattern[str]) -> set[tuple[str, str]]:
    """Return how texts begin, and the pieces that they repeat."""
    chance = random.Random(0)
    found = {("", letter) for letter in LETTERS}
    for _ in range(EXAMPLES):
        text = example(parser.parse(pattern.pattern, pattern.flags), chance)[:60]
        for cut in range(len(text) + 1):
            start = text[:cut]
            found |= {("", start), ("", f"{start} "), (start, text[cut : cut + 1]), (start, text[cut : cut + 2])}
            found |= {(start, letter) for letter in "a1 "}
    return {(start, piece) for start, piece in found if piece}


def seconds(use: Callable[[str], object], start: str, piece: str, size: int) -> float:
    text = f"{start}{piece * (size // len(piece))}\0"
    signal.alarm(LONGEST_TRY)
    began = time.process_time()
    try:
        use(text)
    except TimeoutError:
        return float("inf")
    finally:
        signal.alarm(0)
    return time.process_time() - began


def fault_of(pattern: re.Pattern[str], method: str) -> str | None:
    use = getattr(pattern, method if method in METHODS[:3] else "findall")
    for start, piece in sorted(attacks(pattern)):
        short = seconds(use, start, piece, SHORT)
        if short > SECONDS_WORTH_A_LOOK and seconds(use, start, piece, LONG) >= short * HIGHEST_RATIO:
            return f"{start!r} and then {piece!r} again and again"
    return None


def give_up(*_: object) -> None:
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, give_up)
    uses = list(patterns_in_code())
    uses += [(name, compiled(each), "finditer") for name, rule in rules().items() for each in rule.patterns]
    faults = 0
    for place, pattern, method in uses:
        if pattern and (fault := fault_of(pattern, method)):
            faults += 1
            print(f"{place}: {method} {pattern.pattern[:150]!r} is slow on {fault}", flush=True)
    unknown = sum(pattern is None for _, pattern, _ in uses)
    print(f"{faults} of {len(uses) - unknown} uses grow too fast. {unknown} more have a pattern from a table.")
    sys.exit(bool(faults))
