# The variables with which one package is kept off the GPU. `hides_if` matches the whole of a value that does so.

# jax/_src/xla_bridge.py
JAX_PLATFORMS: {package: jax, hides_if: '(?!.*(cuda|gpu)).+'}
JAX_PLATFORM_NAME: {package: jax, hides_if: 'cpu|tpu'}
# onnxruntime/python/onnxruntime_pybind_state.cc
ORT_CUDA_UNAVAILABLE: {package: onnxruntime, hides_if: '.+'}
