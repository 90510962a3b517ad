"""The releases that are reported to fail although their binaries say that they should run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.support.tables import table_beside


@dataclass(frozen=True)
class KnownFault:
    """An entry of faults.yaml, which explains the fields."""

    versions: Mapping[str, str]
    what: str
    sources: Sequence[str]
    gpus: Sequence[str] = ()
    without_ptxas: bool = False
    runs: Literal["no", "unknown"] | None = None
    cause: str | None = None
    work: Sequence[str] = ()

    def matches(self, versions: Mapping[str, str]) -> bool:
        """A nightly counts as its release. A version that is not known matches nothing."""
        return all(
            name in versions and Version(versions[name]).base_version in SpecifierSet(wanted)
            for name, wanted in self.versions.items()
        )


def faults_of(frameworks: Mapping[str, str], cuda: str, cudnn: str) -> list[KnownFault]:
    """Those of these versions, on whichever GPU."""
    return [fault for fault in known_faults() if fault.matches({**frameworks, "cuda": cuda, "cudnn": cudnn})]


def verdict_on_every_gpu(frameworks: Mapping[str, str], cuda: str, cudnn: str) -> KnownFault | None:
    return next((fault for fault in faults_of(frameworks, cuda, cudnn) if fault.runs and not fault.gpus), None)


@cache
def known_faults() -> list[KnownFault]:
    return [KnownFault(**entry) for entry in table_beside(__file__)["faults"]]
