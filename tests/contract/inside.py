"""`python inside.py QUESTION` prints, as JSON, what only builder's own process can tell."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import click

from builder.cli import main


def root_group():
    """Return the Click group that `main` starts. This relies on no name of builder's but `main`."""
    with patch.object(click.Group, "main", autospec=True, return_value=0) as started, suppress(SystemExit):
        main()
    return started.call_args.args[0]


def options():
    group = root_group()
    root = click.Context(group, **group.context_settings)
    found = describe_command("builder", root)
    for name in group.list_commands(root):
        found |= describe_command(name, click.Context(group.get_command(root, name), root))
    return found


def describe_command(name, context):
    found, required, position = {}, [], 0
    for parameter in context.command.get_params(context):
        if isinstance(parameter, click.Argument):
            position += 1
            spellings = [f"argument {position}"]
        else:
            spellings = parameter.opts
        for spelling in spellings:
            found[f"{name} {spelling}"] = describe_parameter(parameter)
        if parameter.required:
            required.append(max(spellings, key=len))
    # As one fact, since one more that is required would break every present call.
    return found | {name: [f"requires {', '.join(sorted(required)) or 'nothing'}"]}


def describe_parameter(parameter):
    info = parameter.to_info_dict()
    default = info["default"]() if callable(info["default"]) else info["default"]
    if stated := re.search(r"\[default: (\d+)\]", info.get("help") or ""):
        default = int(stated[1])
    facts = [f"default {json.dumps(default)}", "repeatable" if parameter.multiple else "once"]
    facts.append("flag" if info.get("is_flag") else f"nargs {parameter.nargs}")
    facts += [f"opposite {each}" for each in parameter.secondary_opts]
    facts += [f"choice {each}" for each in info["type"].get("choices", [])]
    if info["type"].get("case_sensitive") is False:
        facts.append("any letter case")
    if "min" in info["type"]:
        facts.append(f"from {info['type']['min']} to {info['type']['max']}")
    if parameter.envvar:
        facts.append(f"variable {parameter.envvar}")
    return facts


def plugin_options():
    from _pytest.config import get_config

    from builder.suites import plugin

    config = get_config()
    earlier = set(config._parser.optparser._actions)
    config.pluginmanager.register(plugin)
    found = {}
    for action in set(config._parser.optparser._actions) - earlier:
        facts = [f"default {json.dumps(action.default)}", type(action).__name__.strip("_")]
        facts += [f"choice {each}" for each in action.choices or []]
        found |= dict.fromkeys(action.option_strings, facts)
    return found


def checkout():
    return str(Path(sys.modules["builder"].__file__).parent.parent)


if __name__ == "__main__":
    questions = {each.__name__: each for each in (options, plugin_options, checkout)}
    print(json.dumps(questions[sys.argv[1]]()))
