# Every cause that builder can name. Where several apply, an earlier one here is taken for the root.
#
# title: what is wrong. fix: what to do. avoid: popular advice that does not help.
# in_build: the fix where it is builder's own build that failed. lacking: the machine is at fault, not the image.

disk-full:
  title: the disk is full
  fix: An image takes up to 12 GB while it is built. `docker system df` shows what can be freed.
  lacking: true
hash-mismatch:
  title: a download does not have the hash that is pinned for it
  fix: Check the mirror or proxy that served it. If the lock was edited, restore it.
  avoid: Do not turn the check off, or copy the new hash without knowing why it changed.
certificate-untrusted:
  title: a server's certificate is not trusted
  fix: Give the build the CA of your proxy or mirror. For builder, set BUILDER_CA_BUNDLE to a PEM file with it.
  avoid: Do not turn verification off.
  lacking: true
base-image-deleted:
  title: the base image's tag is not in its registry
  fix: >-
    NVIDIA deletes old tags and has no `latest`. Name a tag with all three parts of the version, such as
    11.8.0-runtime-ubuntu22.04. For a deleted CUDA, `builder add FRAMEWORK==VERSION` makes an image that needs no such tag.
  avoid: >-
    Logging in again or installing CUDA on the host changes nothing. Do not use a stranger's copy, or move to another CUDA
    major under the same framework.
  in_build: BUILDER_REGISTRY_MIRROR can name a mirror, and `--flavor portable --no-pull` needs no registry.
  lacking: true
apt-key-too-weak:
  title: apt refuses a repository's key because it is bound with SHA-1, as Debian 13 does since February 2026
  fix: >-
    Use the owner's repository for your release. NVIDIA's debian13 has a new key, which its cuda-keyring package installs.
    Or use a base with an earlier apt, such as Debian 12 or Ubuntu 24.04.
  avoid: Fetching the same key again does not help. Do not turn signature checks off.
apt-key-rotated:
  title: the image does not have the key that has signed NVIDIA's CUDA repository since April 2022
  fix: >-
    Pull the base image again, or take a later tag. Or else, before the first `apt-get update`, run
    `apt-key adv --fetch-keys https://developer.download.nvidia.com/compute/cuda/repos/ubuntu1804/x86_64/3bf863cc.pub`.
  avoid: Fetching the old key 7fa2af80 again does not help. Do not turn signature checks off.
  in_build: Remove your old copy of the base image with `docker rmi` and build again, or use `--flavor portable`.
apt-key-unknown:
  title: an apt repository is not signed with the expected key
  fix: Get that repository's current key from its owner, or remove the repository from apt's sources.
  avoid: Do not turn signature checks off.
  in_build: If your mirror signs NVIDIA's repositories for 18.04 itself, put its fingerprint in BUILDER_NVIDIA_KEY.
nvidia-repository-gone:
  title: NVIDIA's machine-learning repository, which has cuDNN 7 and TensorRT 5 to 7, does not answer
  fix: Use a mirror of it, or remove nvidia-ml.list from apt's sources if you need none of its packages.
  in_build: >-
    Set BUILDER_NVIDIA_MIRROR to a mirror of it, or use `--flavor portable`.
    From CUDA 11 on, `tensorrt: false` in image.yaml also does.
  lacking: true
download-refused:
  title: a package server or proxy refuses the request
  fix: Check the credentials in your proxy, index and mirror settings.
  lacking: true
conda-package-missing:
  title: the conda channel does not have a locked package
  fix: Check that your conda settings or BUILDER_CONDA_FORGE name a full mirror of conda-forge.
  lacking: true
download-failed:
  title: a download failed, and so did its retries
  fix: "Check the network and the proxy and mirror settings, then run this again: finished steps are kept."
  lacking: true
apt-version-not-found:
  title: a pinned apt package is not in its repository
  fix: >-
    Run `apt-get update` in the same RUN, and choose a version that `apt-cache madison PACKAGE` lists. cuDNN 7, old NCCL
    and TensorRT 5 to 7 are in NVIDIA's machine-learning repository, not its CUDA one. `builder show NAME` lists matched pins.
  avoid: Without the pin, apt takes the build for the newest CUDA.
  in_build: Check that your mirror is complete, or use `--flavor portable`.
apt-dependency-conflict:
  title: apt cannot install these packages together
  fix: >-
    Pin every package of the family, with its -dev packages, to one version and CUDA suffix in one command. To replace a
    package that the base image holds, add --allow-change-held-packages, and --allow-downgrades if it goes down.
  avoid: "`apt-get -f install` and a full upgrade bring in builds for another CUDA. Pinning only the -dev package is not enough."
python-externally-managed:
  title: pip refuses to install into the system's Python, as it does from Debian 12 and Ubuntu 24.04 on
  fix: Make a venv with `python3 -m venv /opt/venv`, put /opt/venv/bin first on PATH, and install there.
  avoid: "`--break-system-packages` gets past the check, but pip then fails on any package that apt has installed."
build-requirement-missing:
  title: a package's set-up imports another package, which its build environment lacks
  fix: >-
    Install that one first, then the package with `pip install --no-build-isolation`. In a uv project, name it under
    [tool.uv.extra-build-dependencies].
  avoid: Listing it earlier in requirements.txt does not help, since pip builds every package before it installs any.
gpu-architectures-unset:
  title: the build asks the GPU what to compile for, and finds none, as in `docker build`
  fix: >-
    Name the architectures, as in TORCH_CUDA_ARCH_LIST="8.0;8.6;9.0" or -DCMAKE_CUDA_ARCHITECTURES="80;86;90". Some packages
    also want FORCE_CUDA=1. `nvidia-smi --query-gpu=compute_cap --format=csv` prints your GPU's.
  avoid: Do not install a driver in the image. A build needs no GPU.

no-gpu:
  title: this machine has no NVIDIA GPU
  fix: CUDA runs only on NVIDIA's GPUs. You can still build and check images here, and run them on the CPU.
  avoid: Installing the driver or CUDA does not help.
cdi-spec-stale:
  title: the CDI specification names files of a driver that has since been replaced
  fix: >-
    Run `sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml`, as after every update of the driver, and remove any
    older one from /var/run/cdi. Then create the container again.
  avoid: Do not link the new files to the old names. Another image changes nothing.
container-toolkit-missing:
  title: the container engine cannot hand a GPU to a container
  fix: >-
    Install the NVIDIA Container Toolkit, then run `sudo nvidia-ctk runtime configure --runtime=docker` and restart Docker.
    For Podman, run `sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml`. A host with no NVIDIA GPU, and Docker
    from Snap, give the same error.
  avoid: Another image or another driver name in the Compose file changes nothing, and nvidia-docker2 is retired.
container-toolkit-too-old:
  title: the NVIDIA Container Toolkit is too old for the driver, as it is on WSL 2 for drivers from 555 on
  fix: Update Docker Desktop to 4.31 or later. With Docker Engine, update the NVIDIA Container Toolkit to 1.14.4 or later.
  avoid: Another image or PyTorch changes nothing. Going back to an earlier driver works, but is not needed.
container-devices-refused:
  title: the container cannot be given access to the GPUs' device files
  fix: >-
    With rootless Docker or inside LXC, run `sudo nvidia-ctk config --set nvidia-container-cli.no-cgroups --in-place`.
    Otherwise update the toolkit, or hand the GPUs over through CDI, with `--device nvidia.com/gpu=all`.
  avoid: With no-cgroups, the containers of a Docker that runs as root lose their GPUs.
entrypoint-broken:
  title: the image's entrypoint or command cannot be executed
  fix: >-
    Give the script LF line ends, a first line such as `#!/bin/sh`, and the right to be executed. "No such file or
    directory" for a file that is there is about the program that its first line names.
  avoid: Copying the file again does not help while Git checks it out with CRLF.
entrypoint-ends-early:
  title: the image's entrypoint ends before it gets to its command
  fix: Read what it says. `builder test -e NAME=VALUE` gives it a variable. The checks give it no network, volume or GPU.
driver-in-image:
  title: the image has its own copy of the driver's files, so the host's cannot be mounted
  fix: >-
    Build the image again with no driver package, and with NVIDIA_VISIBLE_DEVICES=void until its last RUN. Or remove
    libcuda.so* and libnvidia-*.so* from its /usr/lib/x86_64-linux-gnu, in a step that has no GPU.
  avoid: Reinstalling the container toolkit or the host's driver does not help. Do not remove these files from the host.
driver-library-mismatch:
  title: the driver's libraries and its kernel module are of different versions
  fix: >-
    If the driver was just upgraded, reboot. Otherwise remove the second driver. In a container, remove
    /usr/local/cuda/compat, which the container toolkit prefers to an older driver, and take it off the library path. If the
    host's driver is of an earlier CUDA major, update it or use an image for an older CUDA.
  avoid: Reinstalling the framework or CUDA changes nothing. "Non supported HW" does not mean that the GPU is too old.
open-kernel-module-needed:
  title: this GPU works only with NVIDIA's open kernel modules, as all from Blackwell on do
  fix: Replace the host's driver with its open variant, such as nvidia-driver-580-open or nvidia-open, and reboot.
  avoid: A later version of the proprietary modules does not help. Nor does reinstalling CUDA.
driver-missing:
  title: the program cannot reach an NVIDIA driver
  fix: >-
    Start a container with `--gpus all`, or with a device reservation in Compose. On a host, install the driver until
    `nvidia-smi` works. `docker build` has no GPU, so do GPU work at run time.
  avoid: Do not install the driver inside an image, put CUDA's stubs on the library path, or use --privileged.
driver-too-old:
  title: the driver is too old for this CUDA
  fix: Update the host's driver, or use a build for an older CUDA. `builder list --driver VERSION` shows what it runs.
  avoid: A newer CUDA toolkit on the host does not help. NVIDIA_DISABLE_REQUIRE helps only within one CUDA major.
fabric-manager-missing:
  title: the GPUs are joined by NVSwitch, and NVIDIA's fabric manager is not running
  fix: >-
    On the host, install nvidia-fabricmanager of exactly the driver's version, and run
    `sudo systemctl enable --now nvidia-fabricmanager`. On a rented machine, ask its provider.
  avoid: Another image or framework does not help. nvidia-smi works without the fabric manager, so it proves nothing here.
driver-stuck:
  title: the driver answers but CUDA cannot start, as happens after a suspend
  fix: >-
    End every program that uses the GPU, then run `sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm` on the host, or
    reboot. A container also needs /dev/nvidia-uvm.
  avoid: Reinstalling CUDA or the framework does not help. PyTorch's message names CUDA_VISIBLE_DEVICES, which is rarely why.
gpu-not-answering:
  title: the driver counts a GPU that does not answer
  fix: >-
    Use the others with `--gpus device=...`. If `sudo dmesg` says that it has fallen off the bus, check its power and cooling,
    and reboot. If you lack permission for it, ask whoever runs the machine.
  avoid: Reinstalling the driver or CUDA does not help while the other GPUs work.
gpu-access-lost:
  title: a running container has lost its GPUs
  fix: >-
    Restart the container. A systemd reload takes them away (NVIDIA/nvidia-container-toolkit#48), unless they are handed over
    through CDI or Docker uses the cgroupfs driver. If a new container fails too, set `no-cgroups = false` in
    /etc/nvidia-container-runtime/config.toml.
gpu-busy:
  title: the GPU does not take another process
  fix: >-
    End the process that `nvidia-smi` lists. If its compute mode is "E. Process", share it with `sudo nvidia-smi -c DEFAULT`.
    If none is listed, reboot.
  avoid: Reinstalling CUDA or the framework does not help.
gpu-hidden:
  title: the GPU is hidden from the program
  fix: >-
    Look for CUDA_VISIBLE_DEVICES in the shell, the launch script and the code: empty, -1, or an index that this machine
    lacks. Then check NVIDIA_VISIBLE_DEVICES, and that the scheduler gave the job a GPU.
  avoid: Reinstalling the driver or changing the framework's version does not help.

wrong-python:
  title: the container's command gets another Python than the one with the GPU build
  fix: Put the right one first on PATH with ENV, or give its whole path in the command.
  avoid: "`RUN conda activate` and a line in .bashrc do not reach the container's command."
file-unreadable:
  title: the user cannot read a file that is installed
  fix: Run `chmod -R a+rX` on its folder as root, or install it outside root's home.
  avoid: Installing it again does not help. Do not run as root for it.
python-dependency-drift:
  title: a Python package is too new for the framework
  fix: Pin it to a version of the framework's own time, or move to a later framework. builder's images are locked that way.
  avoid: Reinstalling CUDA does not help. PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python works, but is slow.
package-conflict:
  title: two builds of one framework overwrite each other's files
  fix: Uninstall both, then install one.
glibc-too-old:
  title: a binary needs a later glibc than the system has
  fix: >-
    Run it in a container with a later base, install an earlier release of the package, or compile the package here.
    `ldd --version` prints the system's glibc.
  avoid: Do not replace the glibc of a running system, or put another on LD_LIBRARY_PATH.
libstdcxx-too-old:
  title: a binary needs a later libstdc++ than the one that is loaded
  fix: >-
    In a conda environment, run `conda install -c conda-forge libstdcxx-ng`. Otherwise use a later base, or compile the
    package here.
  avoid: A later GCC on the system does not help while conda's copy is the one that is loaded.
extension-abi-mismatch:
  title: a compiled package was built for another version of the framework than the one that is installed
  fix: >-
    Install the package's release for this PyTorch and its CUDA, or the PyTorch that the package was built for. Or compile it
    here: `pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation --no-binary :all: PACKAGE`.
  avoid: Reinstalling CUDA does not help. Upgrading the package alone often replaces PyTorch, which breaks the next one.
executable-stack-refused:
  title: a library asks for an executable stack, which glibc refuses from 2.41 on
  fix: >-
    Install a later release of the package, or run `patchelf --clear-execstack FILE` on the library. Or use a base with an
    earlier glibc, such as Debian 12 (bookworm) or Ubuntu 24.04.
  avoid: Reinstalling CUDA or cuDNN does not help. Do not downgrade the glibc of a running system.
mixed-cuda-libraries:
  title: NVIDIA's libraries in use come from different releases
  fix: >-
    Keep one source of them: take the system's CUDA off LD_LIBRARY_PATH (`unset LD_LIBRARY_PATH`), or remove the second
    copy that conda or pip installed. `builder test --python PATH` shows where each is loaded from.
  avoid: No library is missing, so more links do not help. Nor does another Python.
library-renamed:
  title: another library has been given the wanted one's name
  fix: Remove the link or the copy, and install the real version.
library-damaged:
  title: a library's file is damaged
  fix: Install it again, and check that the disk was not full.
cudnn-version-mismatch:
  title: the cuDNN that is loaded does not suit the framework
  fix: >-
    Install a cuDNN of the same major as the one compiled against, with the same or a later minor, built for the same
    CUDA. PyTorch and JAX bring their own, so for them take the other cuDNN off LD_LIBRARY_PATH.
  avoid: The newest cuDNN may be of another major. A further copy does not help while the old one comes first on the path.
cuda-library-missing:
  title: a CUDA library cannot be loaded
  fix: >-
    Install the CUDA that the wheel was built for, which `builder needs FRAMEWORK==VERSION` names. If the file is there, put
    its folder on LD_LIBRARY_PATH, or on PATH in Windows. If a package beside PyTorch wants it, such as vLLM, install that
    package's build for PyTorch's CUDA major.
  avoid: >-
    Do not rename or link another version to the wanted name. The newest CUDA has other names, and the "CUDA Version" of
    nvidia-smi is not an installed toolkit.
cudnn-missing:
  title: cuDNN cannot be loaded
  fix: >-
    Install the whole of that cuDNN major, built for the framework's CUDA. If pip has installed it, put
    site-packages/nvidia/cudnn/lib on LD_LIBRARY_PATH, or its bin folder on PATH in Windows.
  avoid: Do not link another library, such as libcuda.so, under its name. One file is not enough, since it loads its parts later.
extension-lacks-cuda-build:
  title: a compiled package has no build for this CUDA
  fix: Install a release of the package that has one, or a PyTorch for a CUDA that the package has.
  avoid: Do not copy or link the binary for another CUDA to the wanted name. The system's CUDA does not count, only PyTorch's.
extension-cuda-skipped:
  title: a package was compiled without its CUDA code
  fix: >-
    Many packages leave it out when they find no GPU or no nvcc, and say so only in the build's output. Set the variable that
    the package reads, such as FORCE_CUDA=1, and compile it again. In a spec, that goes under `compile`.
  avoid: Do not give the build a GPU. It needs only nvcc, and the names of the architectures.
extension-lacks-gpu:
  title: a compiled package has no code for a GPU that the spec names
  fix: Take a release or a build of the package that supports the card, or leave the card out of `gpus`.
extension-import-failed:
  title: a compiled package cannot be imported
  fix: Add what the error names under `pip` or `apt`. Many packages import more than they list.
system-library-missing:
  title: a library of the system cannot be loaded
  fix: Install the system's package that has it. `apt-file search NAME` finds that.
  avoid: Reinstalling the Python package does not help, since its wheel does not bring the library.
tensorrt-version-mismatch:
  title: the TensorRT that is installed is not the one that is wanted
  fix: Install the TensorRT that the framework was linked against. Build an engine again with the TensorRT that will run it.
  avoid: Do not link one major as another, or copy engine files between versions.
tensorrt-missing:
  title: TensorRT cannot be loaded
  fix: If you use TensorRT, install that major and put it on the library path. If not, do nothing. The GPU works without it.
  avoid: Do not link another major under its name. This is never why a GPU goes unused.
gpu-too-old:
  title: the build has no code for a GPU this old
  fix: >-
    Use an earlier release, or a build for an earlier CUDA, such as PyTorch's for CUDA 12.6 (cu126) for capabilities 5.0 to
    7.0. `builder list --gpu NAME` shows which have code for it.
  avoid: A newer CUDA or a nightly build supports fewer old GPUs. CUDA_LAUNCH_BLOCKING changes nothing.
gpu-too-new:
  title: the build has no code for a GPU this new
  fix: Use a build for a CUDA that knows the GPU. `builder list --gpu NAME` shows which have code for it.
  avoid: A newer driver or system CUDA does not change what is in the wheel.
compute-type-unsupported:
  title: a library cannot compute with this number type on this GPU
  fix: >-
    Choose another type, such as float16 or float32, or a release that knows the GPU. bfloat16 needs compute capability 8.0,
    and fp8 needs 8.9.
  avoid: Reinstalling CUDA or the driver does not help.
cpu-only-build:
  title: the installed build has no CUDA support
  fix: Uninstall it, and install the GPU build, which `builder needs FRAMEWORK==VERSION` names.
  avoid: Installing CUDA or the driver does not change the build. Do not install the GPU build over the other.
toolkit-version-mismatch:
  title: nvcc is of another CUDA than PyTorch's
  fix: Build with a toolkit of PyTorch's CUDA and set CUDA_HOME to it, or install the PyTorch build for your toolkit.
  avoid: Do not remove the check, or build without the extension. The driver has no part in this.
cuda-home-missing:
  title: the build finds no CUDA toolkit
  fix: >-
    Use a devel image, or install a whole toolkit of PyTorch's CUDA, and set CUDA_HOME to the one folder that has bin/nvcc.
    A CPU-only PyTorch gives the same message.
  avoid: A runtime image and conda's cudatoolkit have no nvcc, whatever CUDA_HOME says. It is one folder, not a list like PATH.
host-compiler-unsupported:
  title: nvcc does not support the system's C++ compiler, or its C library
  fix: Name a compiler that this CUDA supports with `nvcc -ccbin` or CUDAHOSTCXX, use a later CUDA, or build in a devel image.
  avoid: "`-allow-unsupported-compiler` only turns the check off, and the build often fails further on."
libdevice-missing:
  title: XLA cannot find libdevice
  fix: >-
    Install NVIDIA's nvcc package of the same CUDA (`pip install nvidia-cuda-nvcc-cu12`, or -cu11), and set
    XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR, where DIR has nvvm/libdevice/libdevice.10.bc. The 10 is not a CUDA version.
  avoid: XLA prints CUDA_DIR but does not read it. A copy in the working folder helps only there.
ptxas-missing:
  title: there is no working ptxas
  fix: >-
    Install NVIDIA's nvcc package of the same CUDA (`pip install nvidia-cuda-nvcc-cu12`, or -cu11), and put its bin folder
    on PATH. A devel image has it.
  avoid: Freeing disk space, as one message suggests, rarely helps. The newest nvcc may be too new for the driver.
ptxas-too-old:
  title: ptxas is older than the PTX that it is given
  fix: >-
    Put the ptxas of a later CUDA first on PATH, or name it in TRITON_PTXAS_PATH. Or use a release of Triton or JAX for
    your CUDA.
  avoid: A later driver does not change ptxas.
triton-missing:
  title: there is no working Triton, which torch.compile needs on a GPU
  fix: Install the triton release that this PyTorch asks for. On Windows, that is `pip install triton-windows`.
  avoid: PyPI's triton has no wheel for Windows or macOS.
python-headers-missing:
  title: the compiler finds no Python.h, which Triton and extensions need
  fix: >-
    Install that Python's headers: `apt-get install python3-dev`, or python3.12-dev for a Python 3.12 that is not the
    system's. For an embedded Python on Windows, copy in the include and libs folders of the same version.
  avoid: The compiler is there, so installing gcc or CUDA does not help.
compiler-missing:
  title: there is no C compiler, which torch.compile and Triton need
  fix: Install gcc, g++ and Python's headers.
driver-link-missing:
  title: the linker finds no libcuda.so, which Triton before 3.6 asks for with -lcuda
  fix: >-
    Put a folder with a stub libcuda.so, such as a devel image's /usr/local/cuda/lib64/stubs, on LIBRARY_PATH. For PyTorch
    2.2 and 2.3, also name it in TRITON_LIBCUDA_PATH. For 2.1, link libcuda.so to the driver's libcuda.so.1 in the same folder.
  avoid: Do not put the stub on LD_LIBRARY_PATH or into ld.so.conf, where it would hide the driver.
host-memory-exhausted:
  title: the machine is out of RAM
  fix: >-
    Give the machine, the container or WSL more memory or swap, or do less at once. For a build, lower MAX_JOBS: each job of
    nvcc can take 5 GB or more.
  avoid: This is not the GPU's memory, so a larger GPU does not help.
wheel-build-failed:
  title: a Python package that has no wheel could not be built
  fix: Use a Python for which it has a wheel, or install what its build needs.
  in_build: Choose another `python` or `as_of` in image.yaml, or add what its build needs to `apt`.
wheel-not-found:
  title: a Python package is not on the package index
  fix: Check that it has a wheel for this Python. A version such as +cu118 is only on PyTorch's own index.
  in_build: Check that your index mirrors all of PyPI.
requirements-conflict:
  title: the requirements ask for versions that exclude each other
  fix: Loosen one of the pins that pip lists, or let the strictest package, such as vLLM or xformers, choose PyTorch.
  avoid: "`--no-deps` installs them, but a compiled package then fails at import."
shared-memory-small:
  title: the container has too little shared memory
  fix: >-
    Start it with `--shm-size 8g` or `--ipc=host`. Docker's default is 64 MB. In Kubernetes, mount an emptyDir of medium
    Memory at /dev/shm.
out-of-memory:
  title: the GPU is out of memory
  fix: >-
    End other processes that `nvidia-smi` lists, or lower the batch size. TF_FORCE_GPU_ALLOW_GROWTH=true stops TensorFlow
    from taking all the memory at once, and XLA_PYTHON_CLIENT_PREALLOCATE=false stops JAX.
  avoid: Reinstalling cuDNN or trying other versions in turn does not free memory.

pin-mismatch:
  title: the image no longer has what its labels pin
  fix: Change the version in image.yaml and build again. To release an image from its pins, give it `LABEL builder.lock=""`.
work-misplaced:
  title: work that was meant for one device ran on another
  fix: Mend the other failures first. A framework falls back to the CPU when a library does not load.
wrong-result:
  title: the framework computes a wrong result
  fix: Look for libraries of mixed releases, then try another GPU.
probe-timed-out:
  title: a probe of the checks ran out of time, which says nothing against the image
  fix: Give it longer with `--timeout`, or with `--execution-timeout` for work on the GPU.
check-failed:
  title: a check failed for a reason that builder does not know
  fix: Read its last output. `builder test` shows every check.
docker-missing:
  title: no Docker engine can be used
  fix: Only images need one. Install or start Docker until `docker info` works.
unknown:
  title: a part of a Dockerfile cannot be followed without building it
  fix: Build the image and run `builder test IMAGE`, which looks at what is really there.
none:
  title: harmless messages
  fix: Nothing needs doing, though some are logged as errors. Check that the framework lists the GPU.
  avoid: Do not downgrade, reinstall or write to sysfs for them. None of them means that cuDNN or the GPU is turned off.
