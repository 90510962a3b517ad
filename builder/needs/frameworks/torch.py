"""PyTorch names its CUDA in version.py, and brings the libraries: in its wheel, or as requirements."""

import re
from collections.abc import Mapping

from builder.needs import nvidia_wheels
from builder.needs.distribution import Distribution
from builder.needs.frameworks.framework import Build, DriverStub, Framework, Tool
from builder.needs.needs import Needs
from builder.support.tables import table_beside
from builder.support.versions import release, series

INDEX = "https://download.pytorch.org/whl/"
BUNDLED = r"torch/lib/(lib(?:cudart|cublas|cublasLt|cudnn|nvrtc|cusparseLt)(?:-[0-9a-f]{8})?\.so\.[\d.]+)"
LINKED = r"lib(cu(?!da\.)|nvrtc|nvJitLink|nccl)"


class Torch(Framework):
    title = "PyTorch"
    short_name = "torch"
    module = "torch"
    distributions = ("torch",)
    implied_by = ("torchvision", "torchaudio", "pytorch-lightning", "lightning", "timm", "accelerate", "fastai")
    family = ("torchvision", "torchaudio")
    brings = ("triton", "pytorch-triton", "cuda-toolkit", "cuda-bindings")
    oldest, for_older_code = "1.4", "1.4"
    loaders = ("torch/lib/libtorch_cuda.so", "torch/lib/libtorch.so")
    probe = "run_torch"
    builds_extensions = True
    tools_remedy = "Install the triton that this PyTorch requires."
    why_no_rehearsal = "PyTorch leaves finding a GPU to CUDA's runtime, which accepts no stand-in driver"

    def tools(self, version: str) -> Mapping[Tool, tuple[str, ...]]:
        if release(version) < (2,):
            return {}
        # What torch.compile uses, through Triton.
        return {
            "ptxas": ("triton/*/*/bin/ptxas",),
            "libdevice": ("triton/*/*/lib/libdevice.10.bc", "triton/language/libdevice.10.bc"),
            "gcc": (),
        }

    def driver_stub(self, packages: Mapping[str, str]) -> DriverStub | None:
        # From 3.6 on, Triton names libcuda.so.1 itself: https://github.com/triton-lang/triton/pull/8668
        if "triton" not in packages or release(packages["triton"]) >= (3, 6):
            return None
        # 2.1 to 2.3 first insist on a libcuda.so beside the driver. From 2.2 on, a variable stands in for that search.
        is_told = (2, 2) <= release(packages["triton"]) < (3,)
        return DriverStub("triton", ("TRITON_LIBCUDA_PATH",) if is_told else ())

    def requires_wheels(self, needs: Needs) -> bool:
        # PyPI's builds from 2.0 on. Others bundle their libraries.
        return any(name.startswith("libcusolver") for name in needs.libraries)

    def choose_build(self, version: str, cuda: str | None) -> Build | None:
        public, _, local = version.partition("+")
        if named := re.match(r"cu(\d+)(\d)", local):
            return Build(version, f"{named[1]}.{named[2]}", INDEX + named[0], "the project names that build")
        known = table_beside(__file__).get(series(public))
        if not known:
            return None
        on_pypi, others = known["pypi"], known["others"]
        if cuda and release(cuda)[0] in [release(each)[0] for each in (on_pypi, *others)]:
            same = [each for each in (on_pypi, *others) if release(each)[0] == release(cuda)[0]]
            chosen = min(same, key=lambda each: abs(release(each)[1] - release(cuda)[1]))
            why = f"the project names CUDA {cuda}" + f", and the nearest build is for {chosen}" * (chosen != cuda)
        elif release(on_pypi) < (11,) and "preferred" in known:
            chosen, why = known["preferred"], f"PyPI's is for CUDA {on_pypi}, which no Ampere or later GPU runs"
        else:
            chosen, why = on_pypi, "it is PyPI's build"
        tag = f"cu{chosen.replace('.', '')}"
        return (
            Build(public, chosen, None, why)
            if chosen == on_pypi
            else Build(f"{public}+{tag}", chosen, INDEX + tag, why)
        )

    def companion_series(self, version: str) -> Mapping[str, str]:
        major, minor = release(version)[:2]
        vision = f"0.{minor + (1 if major == 1 else 15)}"
        # torchaudio stopped following PyTorch's releases after 2.11.
        audio = {"torchaudio": f"{0 if major == 1 else major}.{minor}"} if (major, minor) <= (2, 11) else {}
        return {"torchvision": vision} | audio

    def cpu_requirement(self, version: str) -> tuple[str, str | None]:
        return f"torch=={version.partition('+')[0]}+cpu", INDEX + "cpu"

    def needs(self, distribution: Distribution) -> Needs | None:
        named = re.search(r"^cuda\b[^=\n]*= *['\"](\d+\.\d+)", distribution.text("torch/version.py"), re.MULTILINE)
        if not named:
            return None
        cuda, required = named[1], nvidia_wheels.components(distribution.requirements)
        bundled = sorted(found[1] for path in distribution.files if (found := re.fullmatch(BUNDLED, path)))
        # A build by conda or from source has neither, and is linked against the system's.
        linked = [] if required or bundled else distribution.binary(self.loaders[0])["needed"]
        linked = [name for name in linked if re.match(LINKED, name)]
        cudnn = _cudnn(distribution, cuda, bundled + linked)
        flags = distribution.text("torch/include/ATen/cuda/CUDAConfig.h")
        return Needs(
            cuda=cuda,
            cudnn=cudnn,
            libraries=(*nvidia_wheels.sonames(required, cuda, cudnn), *bundled, *linked),
            compute_capabilities=tuple(dict.fromkeys(re.findall(r"code=((?:sm|compute)_\d+[a-z]?)", flags))),
            own_cuda=True,
            # torchvision names its PyTorch from 0.5 on. Triton and extensions import setuptools.
            companions=("torchvision>=0.5", "setuptools"),
        )


def _cudnn(distribution: Distribution, cuda: str, bundled: list[str]) -> str:
    if required := nvidia_wheels.lowest(distribution.requirements, "cudnn"):
        return series(required)
    macros = distribution.text("torch/include/caffe2/core/macros.h")
    stated = re.findall(r'"CUDNN_VERSION", "(\d+\.\d+)', macros)
    stated += [name.rpartition(".so.")[2] for name in bundled if name.startswith("libcudnn")]
    # Older wheels link it statically and do not say which. The suites ask the wheel.
    return str(stated[0]) if stated else "7" if release(cuda) < (11,) else "8"
