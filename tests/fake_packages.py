"""Small GPU packages, compiled here. Their fat binaries have the layout of nvcc's, and no code."""

import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import cramjam

from builder.probes.fat_binary import CUBIN, LZ4, MAGIC, ONE_FAMILY_ONLY, ONE_GPU_ONLY, PTX, ZSTD

PACKERS = {0: bytes, LZ4: lambda data: bytes(cramjam.lz4.compress_block(data, store_size=False))}
PACKERS[ZSTD] = lambda data: bytes(cramjam.zstd.compress(data))
SUFFIX_FLAGS = {"a": ONE_GPU_ONLY, "f": ONE_FAMILY_ONLY}


def entry(target, packing=0, really=None, ptx=(8, 1), cuda=121):
    """An entry for sm_80 or compute_80. PTX's own text may name another target than its header: `really`."""
    is_ptx = target.startswith("compute")
    gpu = target.partition("_")[2]
    if is_ptx:
        text = (
            f"//\n// A comment.\n//\n\n.version {ptx[0]}.{ptx[1]}\n.target {really or f'sm_{gpu}'}\n.address_size 64\n"
        )
        plain = (text + "\n.entry nothing() { ret; }" * 50).encode()
    else:
        plain = struct.pack("<4s4xB11xI", b"\x7fELF", 7, cuda) + bytes(200)
    packed = PACKERS[packing](plain)
    payload = packed + bytes(-len(packed) % 8)
    flags = packing | SUFFIX_FLAGS.get(gpu[-1], 0)
    sizes = (64, len(payload), len(packed) if packing else 0)
    header = struct.pack(
        "<H2xIQI4xHHI8xQ16x", PTX if is_ptx else CUBIN, *sizes, *ptx[::-1], int(gpu.rstrip("af")), flags
    )
    return header + payload


def fat_binary(*entries):
    """Each entry is bytes, or text with several targets."""
    body = b"".join(each if isinstance(each, bytes) else b"".join(map(entry, each.split())) for each in entries)
    return MAGIC + struct.pack("<Q", len(body)) + body


def library(path, source="int nothing;", *options, sections=None):
    """Compile a shared library whose soname is its name. `sections` has bytes to put in it, by the section's name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for number, (name, content) in enumerate((sections or {}).items()):
        values = ",".join(map(str, content))
        source += f'\n__attribute__((section("{name}"), used)) const unsigned char data{number}[] = {{{values}}};'
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-x", "none", "-Wl,--no-as-needed", f"-Wl,-soname,{path.name}"]
    subprocess.run([*command, "-o", path, *options], input=source.encode(), check=True)
    return path


def with_kernels(path, *targets, source="int nothing;", options=()):
    """A library with one fat binary for each text of targets."""
    return library(path, source, *options, sections={".nv_fatbin": b"".join(map(fat_binary, targets))})


@dataclass
class Environment:
    folder: Path

    @classmethod
    def create(cls, folder):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        return cls(folder)

    @property
    def site(self):
        return next(self.folder.glob("lib/python*/site-packages"))

    def install(self, name, version="1.0", top=None, init="", requires=()):
        """Record what lies in the package's folder as a distribution."""
        package = self.site / (top or name.replace("-", "_"))
        package.mkdir(exist_ok=True)
        (package / "__init__.py").write_text(init)
        metadata = self.site / f"{name.replace('-', '_')}-{version}.dist-info"
        metadata.mkdir()
        lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {line}" for line in requires)]
        (metadata / "METADATA").write_text("\n".join(lines) + "\n")
        files = [path for path in package.rglob("*") if path.is_file()]
        rows = [f"{path.relative_to(self.site)},,{path.stat().st_size}\n" for path in files]
        (metadata / "RECORD").write_text("".join(rows))
