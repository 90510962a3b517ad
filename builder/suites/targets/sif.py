"""Runs each probe with `apptainer exec --nv`: as this user, with this home and environment, and with no entrypoint."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from builder.engine import apptainer, jit_cache
from builder.engine.client import LocalImage
from builder.gpus.selection import Selection
from builder.suites.targets.local import LocalRunner, folder_with_probes, variables_for_gpus
from builder.suites.targets.start import ENTRYPOINT_SECONDS, start_of
from builder.suites.targets.target import CheckTarget, ProbeSite
from builder.support.errors import BuilderError, StepFailed, Unavailable
from builder.support.process import Output

# Apptainer asks for all of root's capabilities, and root in a CI runner may lack one. A user's way needs none.
ROOT_LACKS_A_CAPABILITY, AS_WITHOUT_ROOT = b"Requesting capability set", "--userns"
# A search of the whole file system would else go through the user's home, and find what is not the image's.
FOR_THE_PROBES = {"BUILDER_STAY_IN_IMAGE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
IF_IT_DOES_NOT_START = (
    "Try `apptainer exec` by itself. It needs user namespaces and /dev/fuse, or an administrator's setuid installation."
)


class InSif(CheckTarget):
    image: LocalImage

    def __init__(self, path: Path, python: str | None = None, variables: Mapping[str, str] | None = None) -> None:
        self.path = path
        self.image = apptainer.read_sif(path)
        self.python = python
        self.variables = variables or {}

    def open(self) -> AbstractContextManager[ProbeSite]:
        return self._open({}, [])

    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> AbstractContextManager[ProbeSite]:
        environment = variables_for_gpus(selection, keeps_jit)
        jit_cache.on_host().mkdir(parents=True, exist_ok=True)
        return self._open(environment, [str(jit_cache.on_host())])

    @contextmanager
    def _open(self, environment: Mapping[str, str], binds: Sequence[str]) -> Iterator[ProbeSite]:
        with folder_with_probes() as folder, closing(LocalRunner(_for_the_container(self.variables))) as on_host:
            options = ["--nv", "--no-eval", *(f"--bind={path}" for path in [folder, *binds])]
            yield self._enter(on_host, options, folder, {**FOR_THE_PROBES, **environment})

    def _enter(
        self, on_host: LocalRunner, options: list[str], folder: str, environment: Mapping[str, str]
    ) -> ProbeSite:
        prefix = [apptainer.find_program(), "--silent", "exec", *options, str(self.path.absolute())]
        site = ProbeSite(_Exec(on_host, prefix), folder, environment)
        output = site.runner.run(["/bin/sh", site.script("run-entrypoint"), str(ENTRYPOINT_SECONDS)])
        if start := start_of(self.image, lambda words: output):
            return replace(site, start=start)
        if ROOT_LACKS_A_CAPABILITY in output.stderr and AS_WITHOUT_ROOT not in options:
            return self._enter(on_host, [*options, AS_WITHOUT_ROOT], folder, environment)
        raise self._does_not_start(output)

    def _does_not_start(self, output: Output) -> BuilderError:
        details = apptainer.last_lines(output.stderr)
        if any("/bin/sh" in line for line in details):
            return StepFailed(f"{self.path} does not start", "The checks need sh and coreutils in it.", details=details)
        return Unavailable(f"Apptainer cannot start {self.path} on this host", IF_IT_DOES_NOT_START, details=details)


@dataclass(frozen=True)
class _Exec:
    on_host: LocalRunner
    prefix: Sequence[str]

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output:
        return self.on_host.run([*self.prefix, *command], _for_the_container(environment or {}))


def _for_the_container(variables: Mapping[str, str]) -> dict[str, str]:
    """So named, a variable wins over the image's, and stays off the command line, which other users can read."""
    return {f"APPTAINERENV_{name}": value for name, value in variables.items()}
