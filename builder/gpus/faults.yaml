# What is reported to fail although the binaries say that it should run. None of it has been tried here on a GPU.
#
# versions: it applies where all of these match. A key is a framework, cuda or cudnn.
# gpus: the generations that it is limited to. A framework's build with machine code for the GPU is not meant.
# without_ptxas: it is limited to images that have none.
# mended_by: a library, and the version from which it mends this. One whose version is not known mends nothing.
# runs, cause: the verdict. Of those that apply, the first speaks.
# work: in place of a verdict, the pieces of work that fail while the rest runs.

faults:
  # Seen on an RTX 5080 with 2.16.2 and 2.20.0, and with a nightly of 2.21.
  - versions: {tensorflow: ">=2.16,<2.22"}
    gpus: ["12.0"]
    runs: "no"
    cause: gpu-too-new
    what: the driver rejects the PTX of TensorFlow 2.16 to 2.21 on this GPU (CUDA_ERROR_INVALID_PTX)
    sources:
      - https://github.com/tensorflow/tensorflow/issues/101746
      - https://github.com/tensorflow/tensorflow/issues/89272

  # Seen with 9.3 and with 9.5.1, on a T4, an A10G and an L4. 9.24.0.43 mends it.
  - versions: {tensorflow: "==2.21.*", cudnn: "<9.6"}
    runs: "no"
    cause: cudnn-version-mismatch
    what: TensorFlow 2.21 cannot train a convolution with cuDNN 9.3 to 9.5, and can with 9.24
    sources: &autotuner
      - https://github.com/calad0i/HGQ2/issues/14
      - https://github.com/aws/deep-learning-containers/pull/6418
  - versions: {tensorflow: "==2.21.*", cudnn: "<9.24"}
    runs: unknown
    what: TensorFlow 2.21 trains a convolution with cuDNN 9.24 and not with 9.5; those between are untested
    sources: *autotuner
  - versions: {tensorflow: "==2.22.*", cudnn: "<9.24"}
    runs: unknown
    what: TensorFlow 2.21 needs a later cuDNN than its own to train a convolution, and 2.22 is untested before 9.24
    sources: *autotuner

  # Read from the last patch of each: most of their fat binaries have PTX whose own text says `.target sm_90a`.
  - versions: {tensorflow: ">=2.16,<2.21"}
    gpus: ["10.0", "10.3"]
    runs: "no"
    cause: gpu-too-new
    what: most of the PTX in TensorFlow 2.16 to 2.20 is for sm_90a alone, as its failures on RTX 50 cards show
    sources: [https://github.com/tensorflow/tensorflow/issues/101746]
  - versions: {tensorflow: "==2.21.*"}
    gpus: ["10.0", "10.3"]
    runs: unknown
    what: there is only PTX for it in the wheel, which the driver rejects on RTX 50 cards
    sources: [https://github.com/tensorflow/tensorflow/issues/101746]
  - versions: {tensorflow: ">=2.22"}
    gpus: ["10.0", "10.3", "12.0"]
    runs: unknown
    what: there is only PTX for it in the wheel, and nightlies of TensorFlow 2.22 abort in XLA on RTX 50 cards
    sources: [https://github.com/tensorflow/tensorflow/issues/111958]

  # Seen with 0.4.26. Later ones compile all their work with the ptxas of their CUDA, which knows these GPUs from 12.8 on.
  - versions: {jax: "<=0.4.26"}
    gpus: ["12.0"]
    runs: "no"
    cause: gpu-too-new
    what: this JAX writes code for sm_90a, which ptxas cannot compile for a later GPU
    sources: &sm_90a [https://github.com/cantinilab/stories/issues/5]
  - versions: {jax: "<0.5", cuda: "<12.8"}
    gpus: ["12.0"]
    runs: "no"
    cause: gpu-too-new
    what: JAX 0.4 fails in ptxas on this GPU, which CUDA knows from 12.8 on
    sources: *sm_90a
  - versions: {jax: "<0.5"}
    gpus: ["10.0", "10.3", "12.0"]
    runs: unknown
    what: there is only PTX for it in the wheel, and JAX 0.4.26 fails in ptxas on RTX 50 cards
    sources: *sm_90a

  - versions: {cuda: "==11.7"}
    gpus: ["8.9"]
    mended_by: {libcufft: "10.9"}
    work: [fft]
    what: "cuFFT of CUDA 11.7 fails (pytorch/pytorch#88038)"
    sources: [https://github.com/pytorch/pytorch/issues/88038]

  # Seen with 1.15 and 2.0. Whether 2.1 to 2.3 get by with the driver's compiler is not known.
  - versions: {tensorflow: "<2.4"}
    without_ptxas: true
    work: [jit, jit-convolution]
    what: XLA can fail without ptxas, which the portable flavor lacks for CUDA 10
    sources:
      - https://github.com/tensorflow/tensorflow/issues/35423
      - https://github.com/tensorflow/models/issues/9847
