"""What building a package from its source takes, as far as its files tell without being run."""

from typing import Annotated

from pydantic import Field

from builder.support.fields import Frozen, Word


class SourceBuild(Frozen):
    has_cuda: bool = False
    """Whether it compiles CUDA code."""
    has_extensions: bool = False
    frameworks: tuple[Word, ...] = ()
    """Those that its scripts import, or that it lists among its tools."""
    tools: tuple[str, ...] = ()
    """Its other requirements."""
    force_variables: tuple[Annotated[str, Field(pattern=r"^\w+$")], ...] = ()
    """Each keeps it from downloading a wheel in place of compiling."""

    @property
    def needs_a_stage(self) -> bool:
        """Whether pip's isolated build would fail or be wrong, for want of nvcc or of the image's own framework."""
        return self.has_cuda or (self.has_extensions and bool(self.frameworks))
