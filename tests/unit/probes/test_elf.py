import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import given, settings
from hypothesis import strategies as st

from builder.needs.binaries import PackageBinary
from builder.probes.binary import examine_package
from builder.probes.elf import dynamic_strings, imported_symbols, needed
from tests.fake_packages import library, with_kernels

SOURCE = """
int cudaMalloc(); __attribute__((weak)) int optional();
const char *late = "libcublas.so.12", *other = "libcurl.so.4";
int run() { return cudaMalloc() + optional(); }
"""
EXTREMES = st.sampled_from([b"\0" * 8, b"\xff" * 8, b"\xff\xff\xff\x7f"])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elf")
    runtime = library(folder / "libcudart.so.12")
    return with_kernels(
        folder / "ops.so", "sm_80 compute_80", source=SOURCE, options=[runtime, "-Wl,-z,noseparate-code"]
    )


def examined(whole, content):
    path = whole.with_name("changed.so")
    path.write_bytes(content)
    return [PackageBinary(**each) for each in examine_package([str(path)], {"torch": "libc10"})]


def test_links_and_imports_agree_with_pyelftools(whole):
    with whole.open("rb") as file:
        elf = ELFFile(file)
        links = [tag.needed for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]
        symbols = list(elf.get_section_by_name(".dynsym").iter_symbols())
    strong = [
        each.name for each in symbols if each["st_shndx"] == "SHN_UNDEF" and each["st_info"]["bind"] == "STB_GLOBAL"
    ]
    assert (needed(whole), imported_symbols(whole)) == (links, strong)
    assert strong == ["cudaMalloc"]


def test_what_a_library_links_names_and_holds_is_told_apart(whole):
    (binary,) = examined(whole, whole.read_bytes())
    assert (binary.linked, binary.names, binary.imports_cuda) == (["libcudart.so.12"], ("libcublas.so.12",), True)
    assert binary.kernels[0].targets == ("sm_80", "compute_80")


@given(st.data())
def test_library_that_is_cut_within_what_is_loaded_is_damaged(whole, data):
    with whole.open("rb") as file:
        end = max(segment["p_offset"] + segment["p_filesz"] for segment in ELFFile(file).iter_segments())
    (binary,) = examined(whole, whole.read_bytes()[: data.draw(st.integers(0, end - 1))])
    assert binary.damage


@settings(max_examples=400)
@given(st.data())
def test_any_change_gives_a_description_and_no_exception(whole, data):
    content = bytearray(whole.read_bytes())
    places = st.integers(0, 63) | st.integers(0, len(content) - 8)
    for place, value in data.draw(st.lists(st.tuples(places, EXTREMES | st.binary(max_size=8)), min_size=1)):
        content[place : place + len(value)] = value
    assert all(binary.damage or binary.soname is not None for binary in examined(whole, bytes(content)))


def test_library_that_only_links_one_with_gpu_code_counts_and_an_ordinary_one_does_not(whole):
    module = library(whole.with_name("module.so"), "int nothing;", whole)
    ordinary = library(whole.with_name("codec.so"), 'const char *driver = "libcuda.so.1";')
    found = examine_package([str(module), str(ordinary), str(whole)], {})
    assert [binary["soname"] for binary in found] == ["module.so", "ops.so"]


def test_search_path_of_any_length_is_read_whole(tmp_path):
    path = ":".join(f"$ORIGIN/../folder{number}" for number in range(4000))
    assert path in dynamic_strings(library(tmp_path / "long.so", "int nothing;", f"-Wl,-rpath,{path}")).values()
