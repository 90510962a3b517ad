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
    - 'reading manifest <tag> in [\w./]*nvidia/cuda'
    - 'no such manifest: [\w./]*nvidia/cuda:<tag>'
    - 'tag <tag> not found in repository [\w./]*nvidia/cuda'
deleted-image:
  cause: base-image-deleted
  patterns:
    - 'manifest unknown'
    - 'manifest for~not found'
    - 'failed to resolve source metadata for.{0,200}?: not found'
    - 'nvidia/cuda@sha256:\w+: not found'
    - 'is not in its registry, which deletes old tags'
rotated-key:
  cause: apt-key-rotated
  say: The image lacks the key 3bf863cc (A4B469963BF863CC), which has signed NVIDIA's CUDA repository since April 2022.
  patterns: ['a4b469963bf863cc(?<=no_pubkeya4b469963bf863cc)', 'missing key eb693b3035cd5710e231e123a4b469963bf863cc']
unsigned-cuda-repository:
  cause: apt-key-rotated
  likely: true
  unless: [other-key]
  patterns: ['compute/cuda/repos/~is (?:not|no longer) signed', 'public key for (?:cuda|libcudnn|libnccl)~is not installed']
other-key:
  cause: apt-key-unknown
  patterns: ['no_pubkey (?!a4b469963bf863cc)', 'wrong key:', 'signatures were invalid']
unsigned:
  cause: apt-key-unknown
  unless: [apt-key-rotated]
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
  patterns: ['version (?P<version>\d[\w.+\x7e*:-]*?) for (?P<package>[\w.+-]+?) was not found']
apt-package:
  cause: apt-version-not-found
  say: apt finds no package {package}.
  patterns:
    - 'unable to locate package (?P<package>[\w.+-]+?)(?=e:|the command|error|-{4}|[^\w.+-]|$)'
    - 'e: package (?P<package>[\w.+-]+?) has no installation candidate'
apt-held:
  cause: apt-dependency-conflict
  say: apt would have to change {package}, which the base image holds.
  patterns: ['held packages will be changed: (?P<package>[a-z-]+\d*).{0,2000}?held packages were changed']
apt-unmet:
  cause: apt-dependency-conflict
  say: "{package} needs exactly version {version} of {other}, and apt has chosen another."
  patterns: ['(?P<package>(?:libnv|libcu|libnccl|cuda|tensorrt)[\w.+-]*) : depends: (?P<other>[\w.+-]+) \(= (?P<version>[\w.+\x7e:-]+)\) but']
apt-conflict:
  cause: apt-dependency-conflict
  patterns:
    - 'held packages were changed'
    - 'packages were downgraded and -y was used'
    - 'have unmet dependencies|unmet dependencies\. try|you have held broken packages'
wheel-build:
  cause: wheel-build-failed
  given: [failed-build]
  patterns: ['failed to build(?!:)']
wheel-not-found:
  cause: wheel-not-found
  patterns: ['no matching distribution found', 'no solution found when resolving']
