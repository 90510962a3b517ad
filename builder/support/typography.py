"""Undoes what a web page does to YAML, which takes curly quotes and no-break spaces for letters.

The free text of a spec is spared, since there they may be meant. Only its layout is mended.
"""

import re
from collections.abc import Iterable

NO_BREAK_SPACE = "\xa0"
TO_ASCII = str.maketrans("\xa0\u201c\u201d\u2018\u2019", " \"\"''")

FREE_TEXT_KEYS = ("env", "labels", "copy", "run")
# One of those keys, with or without quotes, where it begins a line or follows a brace or a comma.
UP_TO_FREE_TEXT = re.compile(rf"""(?:[^#]*?[{{,])? *["']?(?:{"|".join(FREE_TEXT_KEYS)})["']? *:""", re.IGNORECASE)
# A dash or a key, and then a value that is in no quotes or brackets.
UP_TO_BARE_VALUE = re.compile(r"""\s*(?:-|[^\s:\[{][^:]*:)\s+(?=[^\s"'\[{|>#])""")
BEGINS_A_BLOCK = re.compile(r"[:-]\s{1,80}[|>][+\d-]{0,2}(?:$|\s+#)")
SPACE_BEFORE_COMMENT = re.compile(r"\xa0(?=#\s)")


def straighten(text: str) -> str:
    """Return the text with plain indentation, and with plain quotes and spaces everywhere outside free text."""
    lines = []
    free_indent = None  # That of the key whose free text goes on, if any does.
    block_indent, has_begun = None, False  # That of the line that began a block scalar, and whether it has text yet.
    is_pasted = False  # Whether that line ends in a no-break space, as all do that come from some web pages.
    for typed in text.split("\n"):
        content = typed.lstrip(f" {NO_BREAK_SPACE}")
        indent = len(typed) - len(content)
        line = (" " * indent + content).rstrip()
        if block_indent is not None and (not line or indent > block_indent):
            # Spaces at the end of a line belong to a block's text. Before its first line, they would set its indent.
            has_begun = has_begun or bool(line)
            lines.append(" " * indent + content.removesuffix(NO_BREAK_SPACE * is_pasted) if has_begun else line)
            continue
        block_indent = None
        if free_indent is not None and _continues_free_text(line, indent, free_indent):
            lines.append(line)
        else:
            plain = line.translate(TO_ASCII)
            start = UP_TO_FREE_TEXT.match(plain.lstrip(" "))
            free_indent = indent if start else None
            end_of_layout = indent + start.end() if start else len(line)
            lines.append(plain[:end_of_layout] + line[end_of_layout:])
        if free_indent is not None and BEGINS_A_BLOCK.search(line):
            block_indent, has_begun = indent, False
            is_pasted = typed.endswith(NO_BREAK_SPACE)
    return "\n".join(lines)


def _continues_free_text(line: str, indent: int, key_indent: int) -> bool:
    if not line or indent > key_indent:
        return True
    # Comments and the items of a list need not be indented.
    return line.lstrip().startswith(("#", "-"))


def with_plain_spaces(text: str) -> str:
    """Return a text of the same length in which YAML can tell the layout from the values."""
    return "\n".join(_line_with_plain_spaces(line) for line in text.split("\n"))


def _line_with_plain_spaces(line: str) -> str:
    start = UP_TO_BARE_VALUE.match(line)
    if not start:
        return line.replace(NO_BREAK_SPACE, " ")
    # Within a bare value, a plain space after a colon or before a # would end it.
    value = SPACE_BEFORE_COMMENT.sub(" ", line[start.end() :])
    return start[0].replace(NO_BREAK_SPACE, " ") + value


def with_values_as_typed(spaced: str, typed: str, values: Iterable[slice]) -> str:
    """Return the result of `with_plain_spaces`, with the no-break spaces put back within these values."""
    characters = list(spaced)
    for value in values:
        characters[value] = typed[value]
    return "".join(characters)
