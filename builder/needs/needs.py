"""What a framework's wheel asks of the system."""

from builder.support.fields import Frozen, Numbers, Word


class Needs(Frozen):
    cuda: Numbers
    cudnn: Numbers
    """The version compiled against, as far as it is known."""
    libraries: tuple[Word, ...]
    """By the names that the framework loads. Without any one of them it uses no GPU."""
    late_libraries: tuple[Word, ...] = ()
    """Loaded only when a feature, such as the profiler, is used."""
    tensorrt: Numbers | None = None
    """The version linked against."""
    tensorrt_libraries: tuple[Word, ...] = ()
    compute_capabilities: tuple[Word, ...] = ()
    own_cuda: bool = False
    """Whether the wheel, or the wheels that it requires, bring all of these libraries."""
    companions: tuple[str, ...] = ()
    """Requirements that an image adds to the framework's own."""
