"""Splits shell text into simple commands, with tree-sitter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from builder.project.installs.conditions import holds, is_test, matches
from builder.project.installs.typed import as_meant, logical_lines, with_signs
from builder.project.installs.variables import expand

BASH = Language(tree_sitter_bash.language())
MAX_LENGTH = 20_000
# The parser's time grows with the square of the count of these signs.
NESTING_SIGNS = "(|"
MAX_NESTING_SIGNS = 200
# So it does with these, at each of which it tries to recover from an error.
SLOW_SIGNS = ")@?&;>"
MAX_SLOW_SIGNS = 1500
MAX_DEPTH = 50
NOT_RUN_HERE = ("command_substitution", "process_substitution", "heredoc_body", "comment")
# What stands after || to end the script, and not to carry on.
GIVES_UP = r"\b(exit [1-9]|false\b)"
# The parser breaks up a word such as cuda$MAJOR.$MINOR, unless the names are in braces.
SEVERAL_VARIABLES = r"""(?P<word>(?<!\\)\$[^\s$'"]{0,200}\$[^\s'"]{0,400})"""
QUOTED = r"""'[^'\n]{0,1000}'|"[^"\n]{0,1000}\""""
# Stands for a space that no quote protects.
BREAK = "\0"
TOO_LONG = "a line too long to read"
"""The one word of the command that stands for such a line."""


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    """With no quotes. What cannot be expanded keeps its `$`."""
    line: int
    conditional: bool = False
    """Whether it runs only if a test holds that cannot be decided here, or if another command fails."""
    may_fail: bool = False
    """Whether something after || carries on in its place."""
    settings: tuple[tuple[str, str], ...] = ()
    """The variables that are set for it alone."""
    output: str | None = None
    """The file that it is redirected to."""


@dataclass(frozen=True)
class _Link:
    """One command of `a && b || c`."""

    sign: str
    """That before it."""
    node: Node
    redirects: tuple[Node, ...]


def simple_commands(text: str, variables: dict[str, str], first_line: int = 1) -> Iterator[Command]:
    """Yield the commands in their order. What they assign goes into `variables`."""
    text = re.sub(f"{QUOTED}|{SEVERAL_VARIABLES}", _in_braces, as_meant(text))
    whole = _parse(text) if _is_within_limits(text) else None
    if whole and not whole.has_error:
        yield from _Walk(variables).through(whole, Command((), first_line))
        return
    # Alone, a line of prose with an apostrophe cannot swallow those after it.
    for offset, line in logical_lines(text):
        if _is_within_limits(line):
            yield from _Walk(variables).through(_parse(line), Command((), first_line + offset))
        else:
            yield Command((TOO_LONG,), first_line + offset)


def _in_braces(found: re.Match[str]) -> str:
    return re.sub(r"(?<!\\)\$([A-Za-z_]\w*)", r"${\1}", found[0]) if found["word"] else found[0]


def _is_within_limits(text: str) -> bool:
    nesting, slow = sum(map(text.count, NESTING_SIGNS)), sum(map(text.count, SLOW_SIGNS))
    return len(text) <= MAX_LENGTH and nesting <= MAX_NESTING_SIGNS and slow <= MAX_SLOW_SIGNS


def _parse(text: str) -> Node:
    return Parser(BASH).parse(text.encode(errors="replace")).root_node


@dataclass(frozen=True)
class _Walk:
    """`around` is a command with no words. It has the text's first line, and what holds for all within the node."""

    variables: dict[str, str]
    depth: int = 0

    def through(self, node: Node, around: Command) -> Iterator[Command]:
        inner = _Walk(self.variables, self.depth + 1)
        line = around.line + node.start_point[0]
        if self.depth > MAX_DEPTH:
            yield Command((TOO_LONG,), line)
        elif node.type == "command":
            settings = tuple(self._assigned(each) for each in node.children if each.type == "variable_assignment")
            yield replace(around, words=_words(node, self.variables), line=line, settings=settings)
        elif node.type == "variable_assignment":
            name, value = self._assigned(node)
            is_unknown = around.conditional or "$(" in value or "`" in value
            self.variables[name] = f"${{{name}}}" if is_unknown else value
        elif node.type in ("(", ")") and node.parent and node.parent.type == "subshell":
            # A `cd` ends with its subshell.
            yield Command(("pushd", ".") if node.type == "(" else ("popd",), line)
        elif node.type == "function_definition":
            yield Command(("function", _text(node)), line)
        elif node.type in ("list", "redirected_statement"):
            yield from inner._chain(_links(node), around)
        elif node.type in ("if_statement", "case_statement"):
            yield from inner._choice(node, around)
        elif node.type not in NOT_RUN_HERE:
            for child in node.children:
                yield from inner.through(child, around)

    def _assigned(self, node: Node) -> tuple[str, str]:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        return _text(name), _word(value, self.variables).replace(BREAK, " ") if value else ""

    def _chain(self, links: list[_Link], around: Command) -> Iterator[Command]:
        fallbacks = [number for number, link in enumerate(links) if link.sign == "||"]
        carries_on = bool(fallbacks) and not re.search(GIVES_UP, _text(links[-1].node))
        # Of the links so far. A command that is no test is taken to succeed, though not for sure.
        result: bool | None = True
        is_tested = False
        for number, link in enumerate(links):
            if result is (link.sign == "||") and link.sign and (is_tested or link.sign == "&&"):
                continue
            is_unsure = result is None or (link.sign == "||" and not is_tested)
            may_fail = around.may_fail or (carries_on and number < fallbacks[-1])
            output = self._output(link.redirects) or around.output
            within = replace(around, conditional=around.conditional or is_unsure, may_fail=may_fail, output=output)
            for node in (link.node, *link.redirects):
                yield from self.through(node, within)
            is_tested = is_test(_text(link.node))
            if is_unsure:
                result = True if link.sign == "||" and not is_tested else None
            else:
                result = holds(_text(link.node), self.variables) if is_tested else True

    def _output(self, redirects: tuple[Node, ...]) -> str | None:
        for redirect in redirects:
            for each in (redirect, *redirect.children):
                file = each.child_by_field_name("destination")
                if file and _text(each).startswith(">"):
                    return _word(file, self.variables)
        return None

    def _choice(self, node: Node, around: Command) -> Iterator[Command]:
        """Yield the commands of each branch of an `if` or a `case` that may be taken."""
        for is_taken, body in self._branches(node):
            if is_taken is False:
                continue
            if is_taken is None:
                around = replace(around, conditional=True)
            for child in body:
                yield from self.through(child, around)
            if is_taken:
                return

    def _branches(self, node: Node) -> Iterator[tuple[bool | None, list[Node]]]:
        if node.type == "case_statement":
            subject = node.child_by_field_name("value")
            word = _word(subject, self.variables) if subject else "$"
            for item in (child for child in node.children if child.type == "case_item"):
                patterns = item.children_by_field_name("value")
                body = [child for child in item.children if child not in patterns]
                yield matches(word, [_word(pattern, self.variables) for pattern in patterns]), body
            return
        later = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        for clause in (node, *later):
            body = [child for child in clause.named_children if child not in later]
            is_last = clause.type == "else_clause" or not body
            yield is_last or holds(_text(body[0]), self.variables), body


def _links(node: Node) -> list[_Link]:
    """Return the commands of a list in their order. The parser makes each && and each redirection one more level."""
    links = []
    redirects: tuple[Node, ...] = ()
    while True:
        parts = [child for child in node.children if child.type != "comment"]
        if node.type == "redirected_statement" and parts:
            node, redirects = parts[0], (*parts[1:], *redirects)
        elif node.type == "list" and len(parts) == 3:
            links.append(_Link(parts[1].type, parts[2], redirects))
            node, redirects = parts[0], ()
        else:
            return [_Link("", node, redirects), *reversed(links)]


def _words(command: Node, variables: dict[str, str]) -> tuple[str, ...]:
    name = command.child_by_field_name("name")
    nodes = [*(name.children if name else []), *command.children_by_field_name("argument")]
    return tuple(word for node in nodes for word in _word(node, variables).split(BREAK) if word)


def _word(node: Node, variables: dict[str, str]) -> str:
    parts = node.children if node.type == "concatenation" else [node]
    return with_signs("".join(_unquoted(part, variables) for part in parts))


def _unquoted(node: Node, variables: dict[str, str]) -> str:
    text = _text(node).replace("\\\n", "")
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "string":
        return expand(re.sub(r'\\(["\\])', r"\1", text[1:-1]), variables)
    if node.type in ("simple_expansion", "expansion"):
        return re.sub(r"\s+", BREAK, expand(text, variables))
    return re.sub(r"\\(.)", r"\1", text)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
