"""Reads a log of any size and encoding as passages in which wrapping, prefixes and colours make no difference."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import BinaryIO

import chardet

from builder.support.files import UTFS

CHUNK = 1 << 20
# Each chunk begins with this many characters of the one before, so that no message is lost at a seam.
OVERLAP = 4000
# A chunk ends with a whole line, if one ends within this many characters.
LONGEST_UNFINISHED_LINE = 2000
# Only a BOM is believed, since the rest of a log may have been appended in another encoding.
LONGEST_BOM = 4
# Lines kept around one that matters, since a message may run over several.
CONTEXT = 6
SHAPES_REMEMBERED = 100_000
MOST_LINES_QUOTED = 3
# Colours, also where they were escaped or garbled on the way, and control characters.
ESCAPES = re.compile(r"(?:\x1b|\\u001b|\\x1b|\ufffd|\^\[)\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff]")
PREFIXES = re.compile(
    r"""(?:\s*(?:
        \[?(?:\d{4}[-/]\d\d[-/]\d\d[T\ ]|[A-Z][a-z]{2}\ +\d\d?\ )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?:?
      | \#\d+(?:\ \d+\.\d+)?(?=\s) | \d+\.\d{2,3}(?=\ )     # BuildKit
      | [\w.-]{1,60}\ +\|(?=\s) | \[[\w\ ,.-]{1,30}\]:?       # Compose, ranks
      | \([\w\ .-]{1,40}\ pid=\d{1,9}(?:,\ ip=[\d.]{7,15})?\)  # Ray, vLLM
      | [A-Z]{4,7}\ \d\d-\d\d\ \d\d:\d\d:\d\d(?:\ \[?[\w/.]{1,60}:\d{1,6}\])?
      | [>|\u2502]
    ))*""",
    re.VERBOSE,
)
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))).replace("\n", "")
WITHOUT_SPACES_AND_QUOTES = str.maketrans("", "", f"{SPACES}'\"`\u2018\u2019\u201c\u201d\u2502")
SPACE_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[^\S\n]+(?=\d)")
# Every rule's message has one of these.
MATTERS = re.compile(
    r"cud|cub|cui|libcu|nvi|nvc|nvm|nvr|gpu|err|fail|warn|not |no |n't|unable|sm_|ptx|tensor|torch|jax|onnx|num[ap]"
    r"|driver|manifest|package|depend|memory|mismatch|pyi|_mei|e: "
    r"|symbol|cannot|unsupported|only|killed|glibc|built|ignor|fatal|alloc|cache|deprecat|capab|version|compil"
    r"|triton|nccl|extern|sha1|debian|distutils|fallen|python\.h|flash|kernel"
)
WITHOUT_HEX_DIGITS = str.maketrans("", "", "0123456789abcdef")


class Passage:
    """Some lines of a log. `text` joins them in lower case, less their prefixes, spaces and quotes.

    Where only space stood between two numbers, it has a "|".
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = without_colours("\n".join(lines)).split("\n")
        width = max(map(len, self._lines), default=0)
        parts: list[str] = []
        follows_a_whole_number = False
        for line, part in zip(self._lines, _squeezed(self._lines), strict=True):
            if follows_a_whole_number and part[:1].isdigit():
                part = f"|{part}"
            parts.append(part)
            # A terminal may have cut a number in half at the end of a full line.
            follows_a_whole_number = part[-1:].isdigit() and len(line) < width
        self.text = "".join(parts)
        self._line_ends = list(accumulate(map(len, parts)))

    def lines(self, start: int, end: int) -> list[str]:
        """Return the lines that `text[start:end]` comes from; of many, the first and the last."""
        first = bisect_right(self._line_ends, start)
        last = bisect_right(self._line_ends, end - 1)
        lines = [line.strip() for line in self._lines[first : last + 1] if line.strip()]
        if len(lines) > MOST_LINES_QUOTED:
            return [lines[0], lines[-1]]
        return lines


def passages(log: BinaryIO) -> Iterator[Passage]:
    """Yield the first megabyte whole, and of each later one only new kinds of line that could matter."""
    known_shapes: set[str] = set()
    for chunk_number, text in enumerate(_chunks(log)):
        first_lines = _first_line_of_each_shape(text)
        new_shapes = first_lines.keys() - known_shapes
        if len(known_shapes) >= SHAPES_REMEMBERED:
            known_shapes.clear()
        known_shapes |= new_shapes
        if chunk_number == 0:
            yield Passage(text.split("\n"))
        elif new_shapes:
            candidates = [first_lines[shape] for shape in new_shapes]
            yield Passage(_lines_that_matter(text.split("\n"), candidates))


def without_colours(text: str) -> str:
    return ESCAPES.sub("", text)


def _squeezed(lines: list[str]) -> list[str]:
    """Return the lines in lower case, less their prefixes, spaces and quotes. All at once is many times faster."""
    text = "\n".join(line[prefix.end() :] if (prefix := PREFIXES.match(line)) else line for line in lines)
    text = SPACE_BETWEEN_NUMBERS.sub("|", text)
    return text.translate(WITHOUT_SPACES_AND_QUOTES).lower().split("\n")


def _first_line_of_each_shape(text: str) -> dict[str, int]:
    """Return the index at which each shape first occurs. Lines that differ only in numbers have one shape."""
    shapes = text.translate(WITHOUT_HEX_DIGITS).split("\n")
    indexes = range(len(shapes))
    # Backwards, so that the first is written last. A loop would slow a long log down.
    return dict(zip(reversed(shapes), reversed(indexes), strict=True))


def _lines_that_matter(lines: list[str], candidates: list[int]) -> list[str]:
    """Return the candidates, given by index, that could hold a message, with the lines around them."""
    kept: list[str] = []
    end = 0
    for index in sorted(candidates):
        if MATTERS.search(lines[index].lower()):
            start, end = max(index - CONTEXT, end), index + CONTEXT + 1
            kept += lines[start:end]
    return kept


def _chunks(log: BinaryIO) -> Iterator[str]:
    """Yield the log as overlapping texts of about a megabyte."""
    data = log.read(CHUNK)
    detected = chardet.detect(data[:LONGEST_BOM], include_encodings=UTFS, no_match_encoding="utf-8")
    # A log with control characters is "binary", and has no encoding.
    decoder = codecs.getincrementaldecoder(detected["encoding"] or "utf-8")(errors="replace")
    overlap = ""
    while data:
        # NULs are what is left of UTF-16 with no BOM. Without them it reads as ASCII, in which all messages are.
        text = overlap + decoder.decode(data).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
        overlap = text[-OVERLAP:]
        data = log.read(CHUNK)
        last_line_end = text.rfind("\n", -LONGEST_UNFINISHED_LINE)
        if data and last_line_end != -1:
            text = text[:last_line_end]
        yield text
