"""Makes a Debian base with mmdebstrap, for hosts that reach no container registry."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import docker

from builder.diagnose.explain import explain_failure
from builder.engine.client import PLATFORM, refusal, url_of
from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from builder.support.locations import INSTALL_SCRIPTS
from builder.support.process import follow

KEYRING = Path("usr/share/keyrings/debian-archive-keyring.gpg")
# What Debian's own slim images leave out.
SLIM = (
    "path-exclude=/usr/share/doc/*",
    "path-include=/usr/share/doc/*/copyright",
    "path-exclude=/usr/share/info/*",
    "path-exclude=/usr/share/locale/*",
    "path-exclude=/usr/share/man/*",
    "path-include=/usr/share/man/man[1-9]",
    "force-unsafe-io",
)
REMEDY = "Install mmdebstrap and debian-archive-keyring, set BUILDER_REGISTRY_MIRROR, or `docker load` debian:12-slim."


def bootstrap(api: docker.APIClient, tag: str, network: NetworkSettings, on_line: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="builder-") as name, network.ca_bundle() as bundle:
        folder = Path(name)
        folder.chmod(0o755)  # apt, and mmdebstrap without root, read it as another user
        for file in (
            Path(__file__).with_name("bootstrap-hook.sh"),
            INSTALL_SCRIPTS / "mirror-sources",
            bundle,
        ):
            Path(shutil.copyfile(file, folder / file.name)).chmod(0o644)
        environment = dict(os.environ) | network.proxies | network.addresses | {"BUILDER_HOOKS": name}
        environment["PATH"] += f"{os.pathsep}{folder}/usr/bin"
        tools = _tools(folder, environment, on_line)
        hook = 'sh "$BUILDER_HOOKS/bootstrap-hook.sh" {} "$1"'
        options = ["--variant=apt", "--architectures=amd64", *(f"--dpkgopt={option}" for option in SLIM)]
        options += [f"--setup-hook={hook.format('setup')}", f"--customize-hook={hook.format('finish')}"]
        # mmdebstrap's last step would contact the default sources again.
        options += ["--skip=cleanup/apt/lists"]
        _run([*tools, *options, "bookworm", str(folder / "base.tar")], folder, environment, on_line)
        import_base(api, folder / "base.tar", tag)


def import_base(api: docker.APIClient, archive: Path, tag: str) -> None:
    """The SDK's own import names no platform, and the engine would then label the base with its own."""
    repository, _, version = tag.rpartition(":")
    query = {"fromSrc": "-", "repo": repository, "tag": version, "changes": 'CMD ["bash"]', "platform": PLATFORM}
    with archive.open("rb") as file:
        headers = {"Content-Type": "application/tar"}
        answer = api.post(url_of(api, "images/create"), params=query, data=file, headers=headers)
    if not answer.ok:
        raise refusal(answer.json().get("message", answer.reason))
    if '"error' in answer.text:
        raise refusal(answer.text)


def _tools(folder: Path, environment: dict[str, str], on_line: Callable[[str], None]) -> list[str]:
    """The start of the command. What the host lacks is unpacked from its own archive, not installed."""
    if not shutil.which("apt-get"):
        raise Unavailable("with no registry, the Debian base is made with apt, which this host lacks", REMEDY)
    program, keyring = shutil.which("mmdebstrap"), Path("/") / KEYRING
    missing = ["mmdebstrap"] * (not program) + ["debian-archive-keyring"] * (not keyring.exists())
    if missing:
        (folder / "lists/partial").mkdir(parents=True)
        apt = ["apt-get", "-q", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
        apt += ["-o", "APT::Sandbox::User=root"]
        _run([*apt, "update"], folder, environment, on_line)
        _run([*apt, "download", *missing], folder, environment, on_line)
        for package in folder.glob("*.deb"):
            _run(["dpkg-deb", "--extract", str(package), str(folder)], folder, environment, on_line)
    return [
        program or f"{folder}/usr/bin/mmdebstrap",
        f"--keyring={keyring if keyring.exists() else folder / KEYRING}",
    ]


def _run(command: list[str], folder: Path, environment: dict[str, str], on_line: Callable[[str], None]) -> None:
    lines = []

    def keep(line: str) -> None:
        lines.append(line)
        on_line(line)

    if follow(command, keep, environment, folder) != 0:
        raise explain_failure(lines) or Unavailable("cannot make the Debian base", REMEDY, details=lines[-4:])
