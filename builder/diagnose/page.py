"""python -m builder.diagnose.page >docs/reference/troubleshooting.md"""

from builder.diagnose.causes import causes

INTRODUCTION = """\
<!-- Written by `python -m builder.diagnose.page` from builder/diagnose/causes.yaml. -->
# Troubleshooting

A failed build, a failed check, [`builder doctor` and `builder explain`](../guides/diagnosis.md) all name one of
these causes.
"""


def page() -> str:
    sections = [INTRODUCTION]
    for name, cause in causes().items():
        parts = {"Fix": cause.fix, "In builder's own build": cause.in_build, "Avoid": cause.avoid}
        advice = "".join(f"- **{title}:** {text}\n" for title, text in parts.items() if text)
        sections.append(f"## {name}\n\n{cause.sentence}\n\n{advice}")
    return "\n".join(sections)


if __name__ == "__main__":
    print(page(), end="")
