# Modules that set-up scripts import, and the packages that have them.
modules:
  Cython: cython
  cffi: cffi
  jinja2: jinja2
  ninja: ninja
  numpy: numpy
  packaging: packaging
  psutil: psutil
  pybind11: pybind11
  setuptools_scm: setuptools-scm
  skbuild: scikit-build
  yaml: pyyaml

# What a backend asks for only once it runs.
with_setup_py: [setuptools, wheel]
with_cmake: [cmake]
with_meson: [patchelf]
