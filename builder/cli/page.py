"""Write the manual's page of options: python -m builder.cli.page >docs/reference/options.md"""

import inspect

import click

from builder.cli import builder

INTRODUCTION = """\
<!-- Written by `python -m builder.cli.page` from the commands in builder/cli/. -->
# Options

This page lists every option of every command. `builder COMMAND --help` prints the same text.
[Commands](../commands.md) says what NAME means, and has the exit statuses and the JSON output. The
[glossary](../explanation/glossary.md) explains the other words.
"""


def page() -> str:
    """Return the whole page, with the commands in the order of `builder --help`."""
    root = click.Context(builder, info_name="builder")
    sections = [INTRODUCTION]
    for name in builder.list_commands(root):
        command = builder.get_command(root, name)
        assert command is not None
        sections.append(_section(click.Context(command, info_name=name, parent=root)))
    return "\n".join(sections)


def _section(context: click.Context) -> str:
    """Return one command's heading, usage, description and table of options."""
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    description = inspect.cleandoc(command.help or "")
    lines = [f"## {context.info_name}", "", "```", usage, "```", "", description, ""]
    lines += ["| Option | Effect |", "| --- | --- |"]
    for parameter in command.params:
        record = parameter.get_help_record(context)
        # The usage already shows the arguments, and a hidden option has no record.
        if isinstance(parameter, click.Option) and record is not None:
            spelling, effect = record
            lines.append(f"| `{_cell(spelling)}` | {_cell(effect)} |")
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    """Return the text on one line and with its bars escaped, as a Markdown table needs it."""
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    print(page(), end="")
