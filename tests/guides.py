"""The examples in the guides, so that tests run what a reader would copy."""

import re

from tests.command import ROOT


def example(guide, language, number=0):
    text = (ROOT / "docs/guides" / f"{guide}.md").read_text()
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)[number]
