"""Reads a log of any size and encoding as passages in which wrapping, prefixes and colours make no difference."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import BinaryIO

from builder.support.files import encoding_of

CHUNK = 1 << 20
# Lines kept around one that matters, since a message may run over several.
CONTEXT = 6
SHAPES_REMEMBERED = 100_000
ESCAPES = re.compile(r"(?:\x1b|\\u001b|\\x1b|\ufffd|\^\[)\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff]")
PREFIXES = re.compile(
    r"""(?:\s*(?:
        \[?(?:\d{4}[-/]\d\d[-/]\d\d[T\ ]|[A-Z][a-z]{2}\ +\d\d?\ )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?:?
      | \#\d+(?:\ \d+\.\d+)?(?=\s) | \d+\.\d{2,3}(?=\ )     # BuildKit
      | [\w.-]{1,60}\ +\|(?=\s) | \[[\w\ ,.-]{1,30}\]:?       # Compose, ranks
      | [>|\u2502]
    ))*""",
    re.VERBOSE,
)
IGNORED = re.compile(r"[\s'\"`\u2018\u2019\u201c\u201d\u2502]+")
BETWEEN_NUMBERS = re.compile(r"(?<=\d)[\s]+(?=\d)")
# Every rule's message has one of these.
MATTERS = re.compile(
    r"cud|cub|cui|libcu|nvi|nvc|nvm|nvr|gpu|err|fail|warn|not |no |n't|unable|sm_|ptx|tensor|torch|jax|onnx|num[ap]"
    r"|driver|manifest|package|depend|memory|mismatch|pyi|_mei|e: "
)
HEX_DIGITS = dict.fromkeys(map(ord, "0123456789abcdef"))


class Passage:
    """`text` is its lines in lower case, less their prefixes, spaces and quotes."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = [ESCAPES.sub("", line) for line in lines]
        width = max(map(len, self._lines), default=0)
        parts: list[str] = []
        for line, is_cut in zip(self._lines, [False, *(len(each) == width for each in self._lines)], strict=False):
            prefix = PREFIXES.match(line)
            part = IGNORED.sub("", BETWEEN_NUMBERS.sub("|", line[prefix.end() if prefix else 0 :])).lower()
            # Two numbers stay two, unless a terminal has cut one in half.
            is_new_number = parts and parts[-1][-1:].isdigit() and part[:1].isdigit() and not is_cut
            parts.append(f"|{part}" if is_new_number else part)
        self.text = "".join(parts)
        self._ends = list(accumulate(map(len, parts)))

    def lines(self, start: int, end: int) -> list[str]:
        """Those that this part of the text comes from; of many, the first and last."""
        first, last = bisect_right(self._ends, start), bisect_right(self._ends, end - 1)
        lines = [line.strip() for line in self._lines[first : last + 1] if line.strip()]
        return lines if len(lines) <= 3 else [lines[0], lines[-1]]


def passages(log: BinaryIO) -> Iterator[Passage]:
    """The first megabyte is read whole. After it, only new kinds of line that could matter are."""
    seen: set[str] = set()
    for number, text in enumerate(_chunks(log)):
        shapes = text.translate(HEX_DIGITS).split("\n")
        places = dict(zip(reversed(shapes), range(len(shapes) - 1, -1, -1), strict=True))
        new = places.keys() - seen
        seen = seen | new if len(seen) < SHAPES_REMEMBERED else set(new)
        lines = text.split("\n")
        if number:
            matter = [places[shape] for shape in new if MATTERS.search(lines[places[shape]].lower())]
            near = {each for place in matter for each in range(max(place - CONTEXT, 0), place + CONTEXT + 1)}
            lines = [lines[place] for place in sorted(near) if place < len(lines)]
        yield Passage(lines)


def _chunks(log: BinaryIO) -> Iterator[str]:
    """Each begins with the end of the one before, so that no message is lost at a seam."""
    data, tail = log.read(CHUNK), ""
    decoder = codecs.getincrementaldecoder(encoding_of(data) or "utf-8-sig")(errors="replace")
    while data:
        # NULs are what is left of UTF-16 that was appended to a file in another encoding.
        text = tail + decoder.decode(data).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
        data, tail = log.read(CHUNK), text[-4000:]
        yield text[: text.rfind("\n", -2000)] if data and "\n" in text[-2000:] else text


def without_colours(text: str) -> str:
    return ESCAPES.sub("", text)
