"""The shape of JSON, as facts like `.checks[].id: string`."""

from collections import defaultdict

from tests.contract.pins import pinned, pinned_by_any

TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number", bool: "boolean"}
TYPES[type(None)] = "null"
# Where these are objects, their keys are data, such as a framework's name. A path has * for them.
KEYED_BY_DATA = ("frameworks", "gpus", "needs", "reports", "env", "labels", "files", "copy")
ABSENT = "absent"


def walk(value, path=""):
    """Yield the path and the value of every part."""
    yield path, value
    if isinstance(value, list):
        for each in value:
            yield from walk(each, f"{path}[]")
    elif isinstance(value, dict):
        is_keyed_by_data = path.rpartition(".")[2] in KEYED_BY_DATA
        for key, each in value.items():
            yield from walk(each, f"{path}.{'*' if is_keyed_by_data else key}")


def types_in(values, also_at=()):
    """Return the types at each path. A key is `absent` if one of the objects at its place lacks it."""
    types, objects = defaultdict(set), defaultdict(list)
    for value in values:
        for path, part in walk(value):
            types[path].add(TYPES[type(part)])
            if isinstance(part, dict):
                objects[path].append(part)
    for path in {*types, *also_at}:
        parent, _, key = path.rpartition(".")
        is_key = path and key != "*" and not key.endswith("[]")
        if is_key and any(key not in each for each in objects[parent]):
            types[path].add(ABSENT)
    return types


def shape_of(values):
    return [f"{path}: {kind}" for path, kinds in types_in(values).items() for kind in kinds]


def types_by_path(facts):
    types = defaultdict(set)
    for fact in facts:
        path, _, kind = fact.rpartition(": ")
        types[path].add(kind)
    return types


def assert_keeps_shape(command, value, release=None):
    """Fail if what this command printed with --json lacks a pinned key, or has another type at one.

    With a release, only the keys that it brought count.
    """
    allowed = types_by_path(pinned_by_any("shapes", command))
    if release:
        allowed = {path: allowed[path] for path in types_by_path(pinned(release, "shapes")[command])}
    assert allowed, f"no shape is pinned for {command!r}"
    found = types_in([value], also_at=allowed)
    wrong = {}
    for path, kinds in allowed.items():
        # Of a key that was only ever seen as null, no more is known than that it is there.
        unexpected = found[path] & {ABSENT} if kinds == {"null"} else found[path] - kinds
        if unexpected:
            wrong[path] = sorted(unexpected)
    assert not wrong, f"`{command} --json` has changed: {wrong}"
