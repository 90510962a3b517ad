# Names, versions and repositories are ones seen in NVIDIA's recipes or on real systems.
# No real Depends field has been seen: every `assumed_depends` is an assumption, chosen to be awkward.
#
# libraries: soname to the version that it reports. They go in the series' folder, or for a package
#   with no series in /usr/lib/x86_64-linux-gnu.
# real: the folder of real binaries that slow tests fill the package from.
# folder: where in the series' folder they go, if not with the others.
# base: the nvidia/cuda runtime image of that series has it installed. The -base- image has only cudart and compat.
# header: a file that it puts in /usr/include.
# compiler: true for ptxas and libdevice, or which of them.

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
  - {name: libcudnn8-dev, version: 8.1.0.77-1+cuda11.2, header: cudnn.h, assumed_depends: libcudnn8 (= 8.1.0.77-1+cuda11.2)}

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
  - {name: libcudnn8-dev, version: 8.9.7.29-1+cuda11.8, header: cudnn.h, assumed_depends: libcudnn8 (= 8.9.7.29-1+cuda11.8)}
  - {name: cuda-nvrtc-11-1, version: 11.1.105-1, libraries: {libnvrtc.so.11.1: 11.1.105}}
  - {name: libnvinfer8, version: 8.6.1.6-1+cuda12.0, assumed_depends: libcudnn8, libraries: {libnvinfer.so.8: 8.6.1}}
  - {name: libnvinfer-plugin8, version: 8.6.1.6-1+cuda12.0, assumed_depends: libnvinfer8 (= 8.6.1.6-1+cuda12.0),
     libraries: {libnvinfer_plugin.so.8: 8.6.1}}

cuda/repos/ubuntu2204/x86_64:
  - {name: cuda-cudart-12-1, version: 12.1.105-1, base: true, libraries: {libcudart.so.12: 12.1.105}}
  - {name: cuda-cudart-12-6, version: 12.6.77-1, base: true, libraries: {libcudart.so.12: 12.6.77}}

  - {name: cuda-cudart-12-3, version: 12.3.101-1, base: true, libraries: {libcudart.so.12: 12.3.101}}
  - {name: cuda-nvrtc-12-3, version: 12.3.107-1, base: true, libraries: {libnvrtc.so.12: 12.3.107}}
  - {name: libnvjitlink-12-3, version: 12.3.101-1, base: true, libraries: {libnvJitLink.so.12: 12.3.101}}
  - {name: libcublas-12-3, version: 12.3.4.1-1, base: true,
     libraries: {libcublas.so.12: 12.3.4, libcublasLt.so.12: 12.3.4}}
  - {name: libcufft-12-3, version: 11.0.12.1-1, base: true, libraries: {libcufft.so.11: 11.0.12}}
  - {name: libcusolver-12-3, version: 11.5.4.101-1, base: true, libraries: {libcusolver.so.11: 11.5.4}}
  - {name: libcusparse-12-3, version: 12.2.0.103-1, base: true, libraries: {libcusparse.so.12: 12.2.0}}
  - {name: cuda-cupti-12-3, version: 12.3.101-1, libraries: {libcupti.so.12: 21.0.0}}
  # Left unpinned, apt must take the later one: XLA aborts on the first.
  - {name: cuda-nvcc-12-3, version: 12.3.103-1, compiler: ptxas, assumed_depends: build-essential}
  - {name: cuda-nvcc-12-3, version: 12.3.107-1, compiler: ptxas, assumed_depends: build-essential}
  - {name: cuda-nvvm-12-3, version: 12.3.107-1, compiler: libdevice}
  - {name: libcudnn8, version: 8.9.7.29-1+cuda12.2, libraries: {libcudnn.so.8: 8.9.7}}
  - {name: libnvinfer8, version: 8.6.1.6-1+cuda12.0, assumed_depends: libcudnn8,
     libraries: {libnvinfer.so.8: 8.6.1, libnvinfer_builder_resource.so.8.6.1: 8.6.1}}
  - {name: libnvinfer-plugin8, version: 8.6.1.6-1+cuda12.0, assumed_depends: libnvinfer8 (= 8.6.1.6-1+cuda12.0),
     libraries: {libnvinfer_plugin.so.8: 8.6.1}}

  - {name: cuda-cudart-12-5, version: 12.5.82-1, base: true, libraries: {libcudart.so.12: 12.5.82}}
  - {name: cuda-nvrtc-12-5, version: 12.5.82-1, base: true, libraries: {libnvrtc.so.12: 12.5.82}}
  - {name: libnvjitlink-12-5, version: 12.5.82-1, base: true, libraries: {libnvJitLink.so.12: 12.5.82}}
  # The base's NCCL, which is older than TensorFlow asks for, is in this package to keep the list short.
  - {name: libcublas-12-5, version: 12.5.3.2-1, base: true,
     libraries: {libcublas.so.12: 12.5.3, libcublasLt.so.12: 12.5.3, libnccl.so.2: 2.22.3}}
  - {name: libcufft-12-5, version: 11.2.3.61-1, base: true, libraries: {libcufft.so.11: 11.2.3}}
  - {name: libcusolver-12-5, version: 11.6.3.83-1, base: true, libraries: {libcusolver.so.11: 11.6.3}}
  - {name: libcusparse-12-5, version: 12.5.1.3-1, base: true, libraries: {libcusparse.so.12: 12.5.1}}
  - {name: cuda-cupti-12-5, version: 12.5.82-1, libraries: {libcupti.so.12: 23.0.0}}
  - {name: cuda-nvcc-12-5, version: 12.5.82-1, compiler: ptxas, assumed_depends: build-essential}
  - {name: cuda-nvvm-12-5, version: 12.5.82-1, compiler: libdevice}
  - {name: libcudnn9-cuda-12, version: 9.3.0.75-1, built_for: "12.6", libraries: {libcudnn.so.9: 9.3.0}}
  - {name: libcudnn9-cuda-12, version: 9.24.0.43-1, built_for: "12.9", libraries: {libcudnn.so.9: 9.24.0}}
  - {name: libcudnn9-cuda-12, version: 9.25.0.15-1, built_for: "12.9", libraries: {libcudnn.so.9: 9.25.0}}

cuda/repos/ubuntu1804/x86_64:
  - {name: cuda-cudart-10-1, version: 10.1.243-1, libraries: {libcudart.so.10.1: 10.1.243}}
  - {name: cuda-nvrtc-10-1, version: 10.1.243-1, libraries: {libnvrtc.so.10.1: 10.1.243}}
  - {name: libcublas10, version: 10.2.1.243-1, libraries: {libcublas.so.10: 10.2.1}}
  - {name: libcublas10, version: 10.2.3.254-1, libraries: {libcublas.so.10: 10.2.3}}
  - {name: cuda-cufft-10-1, version: 10.1.243-1, libraries: {libcufft.so.10: 10.1.1}}
  - {name: cuda-curand-10-1, version: 10.1.243-1, libraries: {libcurand.so.10: 10.1.1}}
  - {name: cuda-cusolver-10-1, version: 10.1.243-1, libraries: {libcusolver.so.10: 10.2.0}, links: libgomp.so.1}
  - {name: cuda-cusparse-10-1, version: 10.1.243-1, libraries: {libcusparse.so.10: 10.3.0}}
  - {name: cuda-cupti-10-1, version: 10.1.243-1, folder: extras/CUPTI/lib64, libraries: {libcupti.so.10.1: 12.0.0}}
  - {name: cuda-nvcc-10-1, version: 10.1.243-1, compiler: true, assumed_depends: build-essential}

  - {name: cuda-cudart-10-0, version: 10.0.130-1, libraries: {libcudart.so.10.0: 10.0.130}}
  - {name: cuda-cublas-10-0, version: 10.0.130-1, libraries: {libcublas.so.10.0: 10.0.130}}
  - {name: cuda-cufft-10-0, version: 10.0.130-1, libraries: {libcufft.so.10.0: 10.0.145}}
  - {name: cuda-curand-10-0, version: 10.0.130-1, libraries: {libcurand.so.10.0: 10.0.130}}
  - {name: cuda-cusolver-10-0, version: 10.0.130-1, libraries: {libcusolver.so.10.0: 10.0.130}, links: libgomp.so.1}
  - {name: cuda-cusparse-10-0, version: 10.0.130-1, libraries: {libcusparse.so.10.0: 10.0.130}}
  - {name: cuda-cupti-10-0, version: 10.0.130-1, folder: extras/CUPTI/lib64, libraries: {libcupti.so.10.0: 12.0.0}}
  - {name: cuda-nvcc-10-0, version: 10.0.130-1, compiler: true, assumed_depends: build-essential}

# TensorRT 5 to 7 are not to be had, so these are small libraries in the slow tests too.
machine-learning/repos/ubuntu1804/x86_64:
  - {name: libnvinfer-dev, version: 7.2.2-1+cuda11.0, header: NvInfer.h,
     assumed_depends: "libnvinfer7 (= 7.2.2-1+cuda11.0), libcudnn8-dev"}
  - {name: libnvinfer-plugin-dev, version: 7.2.2-1+cuda11.0, header: NvInferPlugin.h,
     assumed_depends: libnvinfer-dev (= 7.2.2-1+cuda11.0)}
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
  - {name: libcudnn7, version: 7.6.5.32-1+cuda10.0, libraries: {libcudnn.so.7: 7.6.5}}
  - {name: libcudnn7, version: 7.6.5.32-1+cuda10.1, libraries: {libcudnn.so.7: 7.6.5}}
  - {name: libcudnn7, version: 7.6.5.32-1+cuda10.2, libraries: {libcudnn.so.7: 7.6.5}}
  - {name: libnvinfer6, version: 6.0.1-1+cuda10.1, libraries: {libnvinfer.so.6: 6.0.1},
     assumed_depends: "libcudnn7, libcublas10, cuda-cudart-10-1"}
  - {name: libnvinfer6, version: 6.0.1-1+cuda10.2, libraries: {libnvinfer.so.6: 6.0.1}, assumed_depends: libcudnn7}
  - {name: libnvinfer-plugin6, version: 6.0.1-1+cuda10.1, libraries: {libnvinfer_plugin.so.6: 6.0.1},
     links: libnvrtc.so.10.1, assumed_depends: libnvinfer6 (= 6.0.1-1+cuda10.1)}
