"""Divides what a spec adds into layers, so that adding a package does not install the others again."""

from collections.abc import Sequence

from builder.catalog.lock import AddedLayer, LayerKind, Lock
from builder.project.dependencies import package_of

# Every layer slows the later ones down a little. Past this many, further packages share the last ones.
MOST_KEPT = 8
# Building them may need any of the system packages.
BUILT_IN_THE_IMAGE = ("unbuilt", "sources")

Packages = dict[LayerKind, list[str]]
"""In the order in which they are installed."""


def added_layers(lock: Lock) -> tuple[AddedLayer, ...]:
    """Return the layers with all that the lock adds, but for what is compiled in a stage of its own."""
    return arranged(_packages_of(lock), lock.additions.layers)


def with_layers_of(earlier: Lock | None, lock: Lock) -> Lock:
    """Return the lock with the earlier one's layers, as far as they still hold."""
    if not (earlier and lock.added and earlier.base == lock.base):
        return lock
    packages = _packages_of(lock)
    layers = arranged(packages, added_layers(earlier))
    if layers == arranged(packages, ()):
        return lock
    return lock.model_copy(update={"added": lock.added.model_copy(update={"layers": layers})})


def arranged(packages: Packages, earlier: Sequence[AddedLayer]) -> tuple[AddedLayer, ...]:
    """Keep the earlier layers up to the first that changes. The other packages get one layer for each kind."""
    left = dict(packages)
    kept = []
    for layer in earlier[:MOST_KEPT]:
        is_whole = layer.packages and set(layer.packages) <= set(left[layer.kind])
        if not is_whole or (layer.kind in BUILT_IN_THE_IMAGE and left["apt"]):
            break
        left[layer.kind] = [package for package in left[layer.kind] if package not in layer.packages]
        kept.append(layer)
    return (*kept, *(AddedLayer(kind=kind, packages=tuple(left[kind])) for kind in left if left[kind]))


def _packages_of(lock: Lock) -> Packages:
    added = lock.additions
    compiled = {extension.name for extension in added.compiled}
    wheels = [wheel for wheel in added.wheels if wheel.name not in compiled]
    sources = [source for source in added.sources if package_of(source) not in compiled]
    git = ["git"] if any(" @ git+" in source for source in sources) else []
    return {
        "apt": list(dict.fromkeys([*lock.spec.apt, *git])),
        "wheels": [wheel.exact for wheel in wheels if wheel.name not in added.unbuilt],
        "unbuilt": [wheel.exact for wheel in wheels if wheel.name in added.unbuilt],
        "sources": sources,
    }
