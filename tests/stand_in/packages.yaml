# Names, versions and repositories are ones seen in NVIDIA's recipes or on real systems.
# No real Depends field has been seen: every `assumed_depends` is an assumption, chosen to be awkward.
#
# libraries: soname to the version that it reports. They go in the series' folder, or for a package
#   with no series in /usr/lib/x86_64-linux-gnu.
# real: the folder of real binaries that slow tests fill the package from.
# base: the nvidia/cuda image of that series has it installed.

cuda/repos/ubuntu2004/x86_64:
  - {name: cuda-cudart-11-2, version: 11.2.152-1, base: true, real: "11.2", libraries: {libcudart.so.11.0: 11.2.152}}
  - {name: cuda-compat-11-2, version: 460.106.00-1, base: true, compat: true}
  - {name: cuda-nvrtc-11-2, version: 11.2.152-1, base: true, real: "11.2", libraries: {libnvrtc.so.11.2: 11.2.152}}
  - {name: libcublas-11-2, version: 11.4.1.1043-1, base: true, real: "11.2",
     libraries: {libcublas.so.11: 11.4.1, libcublasLt.so.11: 11.4.1}}
  - {name: libcufft-11-2, version: 10.4.1.152-1, base: true, real: "11.2", libraries: {libcufft.so.10: 10.4.1}}
  - {name: libcurand-11-2, version: 10.2.3.152-1, base: true, real: "11.2", libraries: {libcurand.so.10: 10.2.3}}
  - {name: libcusolver-11-2, version: 11.1.0.152-1, base: true, real: "11.2", libraries: {libcusolver.so.11: 11.1.0}}
  - {name: libcusparse-11-2, version: 11.4.1.1152-1, base: true, real: "11.2", libraries: {libcusparse.so.11: 11.4.1}}
  - {name: cuda-cupti-11-2, version: 11.2.152-1, real: "11.2", libraries: {libcupti.so.11.2: 14.0.0}}
  # No ptxas of 11.2 is to be had outside NVIDIA's servers.
  - {name: cuda-nvcc-11-2, version: 11.2.152-1, compiler: true, assumed_depends: build-essential}
  - {name: libcudnn8, version: 8.1.0.77-1+cuda11.2, real: "11.2", libraries: {libcudnn.so.8: 8.1.0}}

  - {name: cuda-cudart-11-8, version: 11.8.89-1, base: true, real: "11.8", libraries: {libcudart.so.11.0: 11.8.89}}
  - {name: cuda-compat-11-8, version: 520.61.05-1, base: true, compat: true}
  - {name: cuda-nvrtc-11-8, version: 11.8.89-1, base: true, real: "11.8", libraries: {libnvrtc.so.11.2: 11.8.89}}
  - {name: libcublas-11-8, version: 11.11.3.6-1, base: true, real: "11.8",
     libraries: {libcublas.so.11: 11.11.3, libcublasLt.so.11: 11.11.3}}
  - {name: libcufft-11-8, version: 10.9.0.58-1, base: true, real: "11.8", libraries: {libcufft.so.10: 10.9.0}}
  - {name: libcurand-11-8, version: 10.3.0.86-1, base: true, real: "11.8", libraries: {libcurand.so.10: 10.3.0}}
  - {name: libcusolver-11-8, version: 11.4.1.48-1, base: true, real: "11.8", libraries: {libcusolver.so.11: 11.4.1}}
  - {name: libcusparse-11-8, version: 11.7.5.86-1, base: true, real: "11.8", libraries: {libcusparse.so.11: 11.7.5}}
  - {name: cuda-cupti-11-8, version: 11.8.87-1, real: "11.8", libraries: {libcupti.so.11.8: 18.0.0}}
  - {name: cuda-nvcc-11-8, version: 11.8.89-1, real: "11.8", compiler: true, assumed_depends: build-essential}
  - {name: libcudnn8, version: 8.7.0.84-1+cuda11.8, real: "11.8", libraries: {libcudnn.so.8: 8.7.0}}
  - {name: libnvinfer8, version: 8.5.3-1+cuda11.8, real: "11.8", assumed_depends: libcudnn8,
     libraries: {libnvinfer.so.8: 8.5.3}}
  - {name: libnvinfer-plugin8, version: 8.5.3-1+cuda11.8, real: "11.8",
     assumed_depends: libnvinfer8 (= 8.5.3-1+cuda11.8), libraries: {libnvinfer_plugin.so.8: 8.5.3}}

  # CUDA 11.0, which TensorRT 7.2.2 brings in. Its cudart must not hide that of 11.2.
  - {name: cuda-cudart-11-0, version: 11.0.221-1, libraries: {libcudart.so.11.0: 11.0.221}, off_path: true}
  - {name: cuda-nvrtc-11-0, version: 11.0.221-1, real: "11.0", libraries: {libnvrtc.so.11.0: 11.0.221}}

  # What apt prefers where a pin is missing.
  - {name: libcudnn8, version: 8.1.1.33-1+cuda11.2, libraries: {libcudnn.so.8: 8.1.1}}
  - {name: libcudnn8, version: 8.9.7.29-1+cuda11.8, libraries: {libcudnn.so.8: 8.9.7}}
  - {name: cuda-nvrtc-11-1, version: 11.1.105-1, libraries: {libnvrtc.so.11.1: 11.1.105}}
  - {name: libnvinfer8, version: 8.6.1.6-1+cuda12.0, assumed_depends: libcudnn8, libraries: {libnvinfer.so.8: 8.6.1}}
  - {name: libnvinfer-plugin8, version: 8.6.1.6-1+cuda12.0, assumed_depends: libnvinfer8 (= 8.6.1.6-1+cuda12.0),
     libraries: {libnvinfer_plugin.so.8: 8.6.1}}

# TensorRT 7 is not to be had, so these are small libraries in the slow tests too.
machine-learning/repos/ubuntu1804/x86_64:
  - {name: libnvinfer7, version: 7.2.2-1+cuda11.0, libraries: {libnvinfer.so.7: 7.2.2}, links: libnvrtc.so.11.0,
     assumed_depends: "libcudnn8, cuda-nvrtc-11-0, cuda-cudart-11-0"}
  - {name: libnvinfer-plugin7, version: 7.2.2-1+cuda11.0, libraries: {libnvinfer_plugin.so.7: 7.2.2},
     links: libnvrtc.so.11.0, assumed_depends: libnvinfer7 (= 7.2.2-1+cuda11.0)}
  - {name: libnvinfer7, version: 7.2.2-1+cuda11.1, libraries: {libnvinfer.so.7: 7.2.2}, links: libnvrtc.so.11.1,
     assumed_depends: "libcudnn8, cuda-nvrtc-11-1"}
  - {name: libnvinfer7, version: 7.2.3-1+cuda11.1, libraries: {libnvinfer.so.7: 7.2.3}, links: libnvrtc.so.11.1,
     assumed_depends: "libcudnn8, cuda-nvrtc-11-1"}
  - {name: libnvinfer-plugin7, version: 7.2.3-1+cuda11.1, libraries: {libnvinfer_plugin.so.7: 7.2.3},
     links: libnvrtc.so.11.1, assumed_depends: libnvinfer7 (= 7.2.3-1+cuda11.1)}
