"""Judges each link of the chain from the GPU to the framework, for `builder doctor`."""
