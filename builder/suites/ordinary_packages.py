"""Has the probe load the compiled packages that have nothing to do with the GPU."""

from collections.abc import Sequence
from dataclasses import dataclass

from builder.suites.gpu_packages.finding import OF_FRAMEWORKS
from builder.suites.probing import Prober


@dataclass(frozen=True)
class Loading:
    name: str
    version: str
    log: str | None = None
    """None if it loads."""
    is_of_loading: bool = False
    """Whether it raised an ImportError."""
    death: str | None = None

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def load_ordinary_packages(prober: Prober, covered: Sequence[str], imported: Sequence[str]) -> list[Loading]:
    """Try all but the frameworks and the `covered`. If they take longer than one probe has, the rest get another."""
    left_out = [*covered, *OF_FRAMEWORKS]
    loadings: list[Loading] = []
    while True:
        done = [each.name for each in loadings]
        answer = prober.attempt("ordinary", "load_all", left_out=left_out + done, imported=imported)
        new = [Loading(**record) for record in answer.values[1:]]
        loadings += new
        if not answer.ending:
            return loadings
        if not new:
            raise answer.death()
