"""Errors, files, YAML, versions, processes and progress. Nothing here knows of CUDA."""
