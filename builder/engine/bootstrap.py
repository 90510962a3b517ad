"""Makes a Debian base with mmdebstrap, for hosts that reach no container registry."""

import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from builder.diagnose.explain import explain_failure
from builder.engine.api import Api
from builder.engine.client import PLATFORM
from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from builder.support.locations import INSTALL_SCRIPTS
from builder.support.process import Command, follow

HOOK = Path(__file__).with_name("bootstrap-hook.sh")
KEYRING = "usr/share/keyrings/debian-archive-keyring.gpg"
OPTIONS = (
    "--variant=apt",
    "--architectures=amd64",
    # What Debian's own slim images leave out.
    "--dpkgopt=path-exclude=/usr/share/doc/*",
    "--dpkgopt=path-include=/usr/share/doc/*/copyright",
    "--dpkgopt=path-exclude=/usr/share/info/*",
    "--dpkgopt=path-exclude=/usr/share/locale/*",
    "--dpkgopt=path-exclude=/usr/share/man/*",
    "--dpkgopt=path-include=/usr/share/man/man[1-9]",
    "--dpkgopt=force-unsafe-io",
    '--setup-hook=sh "$BUILDER_HOOKS/bootstrap-hook.sh" setup "$1"',
    '--customize-hook=sh "$BUILDER_HOOKS/bootstrap-hook.sh" finish "$1"',
    # mmdebstrap's last step would contact the default sources again.
    "--skip=cleanup/apt/lists",
)
REMEDY = "Install mmdebstrap and debian-archive-keyring, set BUILDER_REGISTRY_MIRROR, or `docker load` debian:12-slim."
LINES_SHOWN = 4


@dataclass(frozen=True)
class _Scratch:
    """A temporary folder in which programs run with the host's network settings."""

    folder: Path
    network: NetworkSettings
    on_line: Callable[[str], None]

    def run(self, command: Command) -> None:
        environment = os.environ | self.network.proxies | self.network.addresses
        environment["BUILDER_HOOKS"] = str(self.folder)
        environment["PATH"] += f"{os.pathsep}{self.folder}/usr/bin"
        lines = []

        def keep(line: str) -> None:
            lines.append(line)
            self.on_line(line)

        if follow(command, keep, environment, self.folder) == 0:
            return
        if known_cause := explain_failure(lines):
            raise known_cause
        raise Unavailable("cannot make the Debian base", REMEDY, details=lines[-LINES_SHOWN:])


def bootstrap(api: Api, tag: str, network: NetworkSettings, on_line: Callable[[str], None]) -> None:
    """Make Debian 12 from its signed packages, and put it on the engine under this tag."""
    with tempfile.TemporaryDirectory(prefix="builder-") as name, network.ca_bundle() as bundle:
        folder = Path(name)
        # apt, and mmdebstrap without root, read these as another user.
        folder.chmod(0o755)
        for file in (HOOK, INSTALL_SCRIPTS / "mirror-sources", bundle):
            shutil.copyfile(file, folder / file.name)
            (folder / file.name).chmod(0o644)
        scratch = _Scratch(folder, network, on_line)
        archive = folder / "base.tar"
        scratch.run([*_mmdebstrap(scratch), *OPTIONS, "bookworm", archive])
        import_base(api, archive, tag)


def import_base(api: Api, archive: Path, tag: str) -> None:
    with archive.open("rb") as file:
        api.import_for_platform(file, tag, PLATFORM, changes='CMD ["bash"]')


def _mmdebstrap(scratch: _Scratch) -> list[str]:
    """Return the program and its keyring option. What the host lacks of the two is unpacked, not installed."""
    if not shutil.which("apt-get"):
        raise Unavailable("with no registry, the Debian base is made with apt, which this host lacks", REMEDY)
    missing = []
    program = shutil.which("mmdebstrap")
    if not program:
        missing.append("mmdebstrap")
        program = f"{scratch.folder}/usr/bin/mmdebstrap"
    keyring = Path("/", KEYRING)
    if not keyring.exists():
        missing.append("debian-archive-keyring")
        keyring = scratch.folder / KEYRING
    if missing:
        _unpack_from_hosts_archive(missing, scratch)
    return [program, f"--keyring={keyring}"]


def _unpack_from_hosts_archive(packages: list[str], scratch: _Scratch) -> None:
    folder = scratch.folder
    (folder / "lists/partial").mkdir(parents=True)
    # With lists and a cache of its own, apt needs no root.
    apt = ["apt-get", "-q", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
    apt += ["-o", "APT::Sandbox::User=root"]
    scratch.run([*apt, "update"])
    scratch.run([*apt, "download", *packages])
    for package in folder.glob("*.deb"):
        scratch.run(["dpkg-deb", "--extract", package, folder])
