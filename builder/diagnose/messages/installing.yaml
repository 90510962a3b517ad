# Pulling an image, and installing packages with apt, conda, pip and uv.

disk-full:
  cause: disk-full
  patterns: ['no space left on device', '(?:not|dont have) enough free space', 'disk quota exceeded']
  unless: [shared-memory-small]
hash-mismatch:
  cause: hash-mismatch
  patterns: ['hash (?:sum )?mismatch', 'do not match the hashes']
certificate:
  cause: certificate-untrusted
  given: [failed-build]
  patterns: ['certificate verif', 'certificate is not trusted', 'invalid peer certificate', 'unknownissuer']
deleted-tag:
  cause: base-image-deleted
  say: The tag nvidia/cuda:{tag} is not in its registry.
  patterns:
    - 'nvidia/cuda(?:gl)?:<tag>:? not found'
    - 'nvidia/cuda(?:gl)?:<tag>:?~(?:manifest unknown|no such manifest)'
    - 'reading manifest <tag> in [\w./]{0,80}nvidia/cuda'
    - 'no such manifest: [\w./]{0,80}nvidia/cuda:<tag>'
    - 'tag <tag> not found in repository [\w./]{0,80}nvidia/cuda'
deleted-image:
  cause: base-image-deleted
  patterns:
    - 'manifest unknown'
    - 'manifest for~not found'
    - 'failed to resolve source metadata for.{0,200}?: not found'
    - 'nvidia/cuda@sha256:\w{1,80}: not found'
    - 'is not in its registry, which deletes old tags'
key-with-sha1:
  cause: apt-key-too-weak
  unless: [sha1-announced]
  patterns: ['sha1 is not considered secure']
sha1-announced:
  cause: apt-key-too-weak
  severity: warning
  patterns: ['policy will reject signature within a year']
rotated-key:
  cause: apt-key-rotated
  say: The image lacks the key 3bf863cc (A4B469963BF863CC), which has signed NVIDIA's CUDA repository since April 2022.
  patterns: ['a4b469963bf863cc(?<=no_pubkeya4b469963bf863cc)', 'missing key eb693b3035cd5710e231e123a4b469963bf863cc']
unsigned-cuda-repository:
  cause: apt-key-rotated
  likely: true
  unless: [other-key, key-with-sha1]
  patterns: ['compute/cuda/repos/~is (?:not|no longer) signed', 'public key for (?:cuda|libcudnn|libnccl)~is not installed']
other-key:
  cause: apt-key-unknown
  patterns: ['no_pubkey (?!a4b469963bf863cc)', 'wrong key:', 'signatures were invalid']
unsigned:
  cause: apt-key-unknown
  unless: [apt-key-rotated, key-with-sha1]
  patterns: ['release is not signed']
machine-learning-repository:
  cause: nvidia-repository-gone
  patterns: ['(?:failed to fetch|e: the repository)~machine-learning/repos', 'download failed:~machine-learning/repos']
refused:
  cause: download-refused
  given: [failed-build]
  patterns: ['40[137].{0,3}(?:unauthorized|forbidden|proxy auth)', 'http error 40[137]']
conda-package:
  cause: conda-package-missing
  patterns: ['download failed:.{0,200}?(?:conda|bz2): http error 404']
no-network:
  cause: download-failed
  given: [failed-build]
  unless: [wheel-build-failed]
  patterns:
    - 'download failed|could not (?:resolve|connect)|temporary failure|timed out|connection (?:refused|reset)'
    - 'proxyerror|newconnectionerror|max retries exceeded|request failed|is unreachable'
not-fetched:
  cause: download-failed
  given: [failed-build]
  unless: [wheel-build-failed, apt-version-not-found, apt-dependency-conflict]
  patterns: ['failed to (?:fetch|download)', 'does not have a release file']
apt-version:
  cause: apt-version-not-found
  say: apt finds no version {version} of {package}.
  patterns: ['version (?P<version>\d[\w.+\x7e*:-]{0,80}?) for (?P<package>[\w.+-]{1,80}?) was not found']
old-libgl-package:
  cause: apt-version-not-found
  say: libgl1-mesa-glx is gone from Debian 13 and Ubuntu 24.04.
  fix: Install libgl1 in its place.
  patterns: ['package libgl1-mesa-glx has no installation candidate', 'unable to locate package libgl1-mesa-glx']
apt-package:
  cause: apt-version-not-found
  say: apt finds no package {package}.
  patterns:
    - 'unable to locate package (?P<package>[\w.+-]{1,80}?)(?=e:|the command|error|-{4}|[^\w.+-]|$)'
    - 'e: package (?P<package>[\w.+-]{1,80}?) has no installation candidate'
apt-held:
  cause: apt-dependency-conflict
  say: apt would have to change {package}, which the base image holds.
  patterns: ['held packages will be changed: (?P<package>[a-z-]{1,80}\d*).{0,2000}?held packages were changed']
apt-unmet:
  cause: apt-dependency-conflict
  say: "{package} needs exactly version {version} of {other}, and apt has chosen another."
  patterns: ['(?P<package>(?:libnv|libcu|libnccl|cuda|tensorrt)[\w.+-]{0,80}) : depends: (?P<other>[\w.+-]{1,80}) \(= (?P<version>[\w.+\x7e:-]{1,80})\) but']
apt-conflict:
  cause: apt-dependency-conflict
  patterns:
    - 'held packages were changed'
    - 'packages were downgraded and -y was used'
    - 'have unmet dependencies|unmet dependencies\. try|you have held broken packages'
system-python:
  cause: python-externally-managed
  patterns: ['externally-managed-environment', 'environment is externally managed', 'interpreter at~is externally managed']
package-of-apt:
  cause: python-externally-managed
  say: pip cannot replace a package that apt has installed into the system's Python.
  patterns: ['the package was installed by debian', 'it is a distutils installed project']
set-up-without-pkg-resources:
  cause: build-requirement-missing
  given: [package-build]
  say: A package's set-up imports pkg_resources, which recent releases of setuptools no longer have.
  fix: Run `pip install 'setuptools<81' wheel`, then install the package with `--no-build-isolation`.
  patterns: ['no module named pkg_resources']
set-up-imports:
  cause: build-requirement-missing
  given: [package-build]
  say: A package's set-up imports {module}, which its build environment lacks.
  fix: >-
    Install {module} first, then the package with `pip install --no-build-isolation`. In a uv project, name {module} for the
    package under [tool.uv.extra-build-dependencies].
  patterns: ['error: no module named (?P<module>torch|setuptools|packaging|wheel|psutil|numpy|cython|ninja|pybind11)(?![._]|vision|audio)']
wheel-build:
  cause: wheel-build-failed
  given: [failed-build]
  patterns: ['failed to build(?!:)']
wheel-build-by-hand:
  cause: wheel-build-failed
  likely: true
  say: A package could not be compiled. The first error further up in the build's output says why.
  unless: [any-other]
  patterns: ['failed building wheel for', 'could not build wheels for', 'failed to build installable wheels']
wheel-for-another-platform:
  cause: wheel-not-found
  say: The wheel is for another Python, system or processor.
  fix: Take a wheel with one of the tags that `pip debug --verbose` lists, or use the Python that its name has.
  patterns:
    - 'is not a supported wheel on this platform'
    - 'doesnt have a source distribution or wheel for the current platform'
    - 'has no wheels with a matching (?:python|platform)'
wheel-not-found:
  cause: wheel-not-found
  unless: [no-triton-wheel]
  patterns: ['no matching distribution found', 'could not find a version that satisfies', 'no solution found when resolving']
conflicting-pins:
  cause: requirements-conflict
  patterns: ['resolutionimpossible', 'these package versions have conflicting dependencies']
