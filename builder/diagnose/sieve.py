"""Tells in one pass which of many patterns may match a text. Trying each in turn takes a second for each megabyte."""

import re
from collections.abc import Sequence

import re2

# RE2 has no lookarounds and no long repeats. Without them, a pattern only matches more.
PLAIN = r"\\.|[^()\\]"
GROUP = rf"\((?:{PLAIN}|\((?:{PLAIN})*\))*\)"
LOOKAROUND = rf"\(\?<?[=!](?:{PLAIN}|{GROUP}){{0,200}}\)"
LONG_REPEAT = r"\{\d,\d{2,4}\}"
NAME_OF_A_GROUP = r"(?<=\(\?)P<\w+>"


class Sieve:
    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self._patterns = patterns
        self._filter = re2.Filter()
        for pattern in patterns:
            wider = re.sub(LONG_REPEAT, "*", re.sub(LOOKAROUND, "", pattern.pattern))
            self._filter.Add(re.sub(NAME_OF_A_GROUP, ":", wider))
        self._filter.Compile()

    def candidates(self, text: str) -> set[re.Pattern[str]]:
        """Return the patterns that match, and perhaps some others."""
        # RE2's \w takes only ASCII. So in another text, it looks only for the plain words that a pattern needs.
        found = self._filter.Match(text.encode(errors="replace"), potential=not text.isascii())
        return {self._patterns[index] for index in found or ()}
