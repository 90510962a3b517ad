"""What a spec adds later gets layers of its own."""

from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.added_layers import BUILT_IN_THE_IMAGE, MOST_KEPT, arranged
from builder.catalog.lock import AddedLayer

KINDS = ("apt", "wheels", "unbuilt", "sources")


def packages(**named):
    return {kind: named.get(kind, "").split() for kind in KINDS}


def after(*history):
    layers = ()
    for each in history:
        layers = arranged(each, layers)
    return layers


def described(layers):
    return [f"{layer.kind} {' '.join(layer.packages)}" for layer in layers]


def test_new_packages_come_after_the_layers_that_there_are():
    first = packages(apt="git", wheels="b c")
    layers = after(first, packages(apt="git", wheels="a b c"), packages(apt="curl git", wheels="a b c"))
    assert described(layers) == ["apt git", "wheels b c", "wheels a", "apt curl"]


def test_what_is_built_in_the_image_waits_for_a_new_system_package():
    layers = after(
        packages(wheels="a", unbuilt="b", sources="c"), packages(apt="gcc", wheels="a", unbuilt="b", sources="c")
    )
    assert described(layers) == ["wheels a", "apt gcc", "unbuilt b", "sources c"]


def test_layers_from_the_first_that_changes_become_one():
    grown = [packages(wheels="a==1"), packages(wheels="a==1 b==1"), packages(wheels="a==1 b==1 c==1")]
    assert described(after(*grown, packages(wheels="a==1 b==2 c==1"))) == ["wheels a==1", "wheels b==2 c==1"]
    assert described(after(*grown, packages(wheels="b==1 c==1"))) == ["wheels b==1 c==1"]


def test_layers_do_not_pile_up():
    history = [packages(wheels=" ".join(f"p{each}" for each in range(count))) for count in range(1, 40)]
    assert len(after(*history)) == MOST_KEPT + 1


def test_layer_that_a_merge_has_spoiled_installs_nothing_else_and_drops_nothing():
    spoiled = [AddedLayer(kind="wheels", packages=()), AddedLayer(kind="apt", packages=("x; reboot",))]
    assert described(arranged(packages(wheels="a"), spoiled)) == ["wheels a"]
    assert described(arranged(packages(wheels="a"), spoiled[1:])) == ["wheels a"]


some_packages = st.fixed_dictionaries({kind: st.lists(st.sampled_from("abcd"), unique=True) for kind in KINDS})


@given(st.lists(some_packages, min_size=1, max_size=6))
def test_any_history_installs_each_package_once_and_settles(history):
    history = [{kind: each[kind] for kind in KINDS} for each in history]
    layers = after(*history)
    for kind in KINDS:
        installed = [package for layer in layers if layer.kind == kind for package in layer.packages]
        assert sorted(installed) == sorted(history[-1][kind])
    kinds = [layer.kind for layer in layers]
    assert not [kind for place, kind in enumerate(kinds) if kind in BUILT_IN_THE_IMAGE and "apt" in kinds[place:]]
    assert arranged(history[-1], layers) == layers
