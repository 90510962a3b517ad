"""Any package that holds GPU code, or links one of NVIDIA's libraries or a framework, and what it needs."""

import re
from fnmatch import fnmatchcase

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from builder.needs import nvidia_wheels
from builder.needs.binaries import Kernels, PackageBinary, cuda_major_of, major_of
from builder.needs.libraries import CUDNN_PARTS
from builder.needs.profiles import Profile, profile_of
from builder.probes.nvidia_libraries import DRIVER, product_of, stem_of
from builder.support.fields import Frozen
from builder.support.versions import is_version, release

NO_PROFILE = Profile(distributions=())
# A package that only runs convolutions does without these, and slim images leave them out.
UNUSUAL_CUDNN_PART = re.compile(r"adv|_train")


class GpuPackage(Frozen):
    name: str
    version: str
    binaries: tuple[PackageBinary, ...]
    requirements: tuple[str, ...] = ()
    root: str = ""
    """The folder from which it is imported."""
    gone: tuple[str, ...] = ()
    """The libraries that it installed, and that are no longer there."""

    def __str__(self) -> str:
        return self.name if self.version == "unknown" else f"{self.name} {self.version}"

    @property
    def profile(self) -> Profile:
        return profile_of(self.name) or NO_PROFILE

    @property
    def has_profile(self) -> bool:
        return self.profile is not NO_PROFILE

    # Its binaries

    @property
    def own(self) -> list[PackageBinary]:
        """Those that are whole, and are not copies of NVIDIA's."""
        return [binary for binary in self.binaries if not binary.damage and not binary.is_nvidias]

    @property
    def bundled(self) -> list[PackageBinary]:
        return [binary for binary in self.binaries if binary.is_nvidias]

    @property
    def essential(self) -> list[PackageBinary]:
        return [binary for binary in self.own if not self.is_optional(binary)]

    def is_optional(self, binary: PackageBinary) -> bool:
        if self.has_profile:
            return any(fnmatchcase(binary.name, pattern) for pattern in self.profile.optional)
        # Operators for a framework that it does not require, beside GPU code that needs none, as Open3D has.
        is_for_a_stranger = any(not self.requirement_on(key) for key in binary.frameworks)
        return is_for_a_stranger and any(other.kernels and not other.frameworks and other.module for other in self.own)

    def with_only(self, binary: PackageBinary | None) -> "GpuPackage":
        return self.model_copy(update={"binaries": (binary,) if binary else ()})

    @property
    def builds_by_cuda(self) -> dict[str, PackageBinary]:
        """The libraries of a package that has one for each CUDA, the earliest first."""
        builds = {}
        for binary in self.binaries:
            if self.profile.per_cuda and (named := re.fullmatch(self.profile.per_cuda.file, binary.name)):
                builds[f"{named['major']}.{named['minor']}"] = binary
        return {cuda: builds[cuda] for cuda in sorted(builds, key=release)}

    # What it needs

    @property
    def frameworks(self) -> list[str]:
        """The keys of those that must be imported before it."""
        linked = [key for binary in self.own for key in binary.frameworks]
        return list(dict.fromkeys([*self.profile.import_first, *linked]))

    def requirement_on(self, project: str) -> Requirement | None:
        """Return its requirement on a project, unless that is only an extra's."""
        for line in self.requirements:
            try:
                requirement = Requirement(line)
            except InvalidRequirement:
                continue
            if canonicalize_name(requirement.name) == project and "extra" not in str(requirement.marker):
                return requirement
        return None

    @property
    def uses_cuda(self) -> bool:
        if self.profile.compilers and self.profile.compilers.ptxas:
            return True
        return any(
            each.kernels or each.imports_cuda or any(map(product_of, each.needed + each.names)) for each in self.own
        )

    @property
    def cuda(self) -> str | None:
        """The CUDA that it was built with: a series, or only a major, or None where nothing tells."""
        binaries = self.essential or self.own
        compiled = [binary.cuda for binary in binaries if binary.cuda]
        linked = [major for binary in binaries for major in map(cuda_major_of, binary.needed) if major]
        if linked:
            return max([cuda for cuda in compiled if cuda.partition(".")[0] == linked[0]] + linked[:1], key=release)
        if compiled:
            return max(compiled, key=release)
        # One that names the libraries of several majors takes whichever is there.
        named = {major for binary in binaries for major in map(cuda_major_of, binary.names) if major}
        of_bundled = {major for binary in self.bundled for major in map(cuda_major_of, binary.needed) if major}
        majors = named or of_bundled
        return majors.pop() if len(majors) == 1 else None

    @property
    def linked(self) -> dict[str, PackageBinary]:
        """NVIDIA's libraries that its essential binaries link, each with the first that does."""
        return {name: binary for binary in reversed(self.essential) for name in binary.linked}

    def linked_major(self, stem: str) -> str | None:
        """Return the major of the cudnn or the nvinfer that it links."""
        return next((major_of(name) for name in self.linked if stem_of(name) == stem), None)

    @staticmethod
    def cudnn_parts(library: str) -> list[str]:
        """Return what a cuDNN opens at its first convolution, and nothing for any other library."""
        major = major_of(library)
        if not major or stem_of(library) != "cudnn":
            return []
        parts = [part for part in CUDNN_PARTS.get(int(major), ()) if not UNUSUAL_CUDNN_PART.search(part)]
        return [f"libcudnn_{part}.so.{major}" for part in parts]

    def late_libraries(self, components: tuple[str, ...]) -> list[str]:
        """Return the names by which it opens these components of its profile. Unknown for an unknown CUDA."""
        if not self.cuda or not nvidia_wheels.has_names_for(self.cuda):
            return []
        return list(nvidia_wheels.sonames(components, self.cuda, cudnn=self.linked_major("cudnn") or "0"))

    @property
    def named(self) -> dict[str, PackageBinary]:
        """The libraries that its essential binaries name and may open, each with the first that does."""
        pairs = [(name, binary) for binary in reversed(self.essential) for name in binary.names]
        return {name: binary for name, binary in pairs if product_of(name) != DRIVER}

    @property
    def kernels(self) -> tuple[Kernels, ...]:
        return tuple(kernels for binary in self.essential for kernels in binary.kernels)

    @property
    def optional_kernels(self) -> tuple[Kernels, ...]:
        return tuple(kernels for binary in self.own if self.is_optional(binary) for kernels in binary.kernels)

    @property
    def own_tensorrt(self) -> str | None:
        """Its version, if it is TensorRT's own package for Python."""
        return self.version if self.profile.module == "tensorrt" and is_version(self.version) else None

    @property
    def ptx(self) -> str | None:
        return max((binary.ptx for binary in self.essential if binary.ptx), key=release, default=None)
