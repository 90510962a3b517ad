"""Turns a spec into a lock, or says which line of it cannot be met."""

from datetime import date, timedelta

from builder.catalog.images import Image
from builder.catalog.lock import Lock
from builder.catalog.stack import Stack, stacks
from builder.errors import Lacking
from builder.frameworks import FRAMEWORKS
from builder.frameworks.needs import Needs
from builder.lock import wheels
from builder.lock.python import pin_python
from builder.lock.release import NoSuchRelease, Release, read_release
from builder.settings.network import Network
from builder.versions import agree, cudnn_serves, release, tensorrt_serves

# Long enough for a release's companions to be uploaded, too short for its dependencies to drift.
SETTLING_TIME = timedelta(days=3)


def resolve(image: Image, network: Network) -> Lock:
    ((key, version),) = image.spec.frameworks.items()
    framework, where = FRAMEWORKS[key], ("frameworks", key)
    title = f"{framework.title} {version}"
    try:
        found = read_release(framework, version, network)
    except NoSuchRelease as missing:
        remedy = f"Nearest: {', '.join(missing.nearest)}." if missing.nearest else "Check the index settings."
        raise image.document.error(where, f"the index has no Linux wheel of {title}", remedy) from None
    if not found.needs:
        raise image.document.error(where, f"{title} is built without CUDA", "Choose another release.")

    stack = choose_stack(image, key, found.needs)
    platform = wheels.Platform(choose_python(image, title, found.pythons), stack.nvidia.glibc)
    as_of = _as_of(image, found)
    try:
        pins = wheels.resolve([found.requirement], platform, as_of, network)
    except wheels.Unsatisfiable as account:
        summary = f"{title} cannot be installed on Python {platform.python} as of {as_of}"
        raise image.document.error(("as_of",), summary, f"{account}\nChoose another `python` or `as_of`.") from None
    return Lock(
        format=1,
        spec=image.spec,
        needs={key: found.needs},
        stack=stack,
        python=pin_python(platform.python, network),
        as_of=as_of,
        platform=platform.uv_name,
        wheels=pins,
    )


def choose_python(image: Image, title: str, supported: list[str]) -> str:
    # Other packages lag behind the newest Python that a release supports.
    python = image.spec.python or supported[-2:][0]
    if python not in supported:
        nearest = min(supported, key=lambda other: abs(release(other)[1] - release(python)[1]))
        # Tools that rewrite YAML turn an unquoted 3.10 into 3.1.
        suggestion = "3.10" if python == "3.1" and "3.10" in supported else nearest
        remedy = f'It has wheels for {", ".join(supported)}. Write `python: "{suggestion}"`.'
        raise image.document.error(("python",), f"{title} has no wheel for Python {python}", remedy)
    return python


def choose_stack(image: Image, key: str, needs: Needs) -> Stack:
    spec, error = image.spec, image.document.error
    title = f"{FRAMEWORKS[key].title} {spec.frameworks[key]}"
    if spec.cuda and not agree(spec.cuda, needs.cuda):
        remedy = f"The wheel is built for CUDA {needs.cuda}. Remove this line to get it."
        raise error(("cuda",), f"{title} cannot use CUDA {spec.cuda}", remedy)
    fitting = [stack for stack in stacks() if stack.cuda == needs.cuda and cudnn_serves(stack.cudnn, needs.cudnn)]
    if not fitting:
        summary = f"{title} needs CUDA {needs.cuda} with cuDNN {needs.cudnn}, which builder has no pins for"
        remedy = f"Choose a release for CUDA {' or '.join(stack.cuda for stack in stacks())}."
        raise error(("frameworks", key), summary, remedy)
    wanted = [stack for stack in fitting if not spec.cudnn or agree(spec.cudnn, stack.cudnn)]
    if not wanted:
        remedy = f"The wheel is built for cuDNN {needs.cudnn}. Remove this line to get cuDNN {fitting[0].cudnn}."
        raise error(("cudnn",), f"builder has no cuDNN {spec.cudnn} for {title} on CUDA {needs.cuda}", remedy)
    return _with_tensorrt_for(wanted[0], needs.tensorrt if spec.tensorrt else None)


def _with_tensorrt_for(stack: Stack, linked: str | None) -> Stack:
    """A lock keeps the stack's TensorRT only if the image is to have it."""
    without = {
        name: flavor.model_copy(update={"tensorrt": None})
        for name, flavor in (("nvidia", stack.nvidia), ("portable", stack.portable))
        if not (linked and flavor.tensorrt and tensorrt_serves(flavor.tensorrt.version, linked))
    }
    return stack.model_copy(update=without)


def _as_of(image: Image, found: Release) -> date:
    if not found.uploaded:
        raise Lacking(
            "the package index gives no upload dates, so packages cannot be locked as of a date",
            "Lock on a machine whose index has them, and commit the lock. Builds can use any index.",
        )
    return image.spec.as_of or found.uploaded + SETTLING_TIME
