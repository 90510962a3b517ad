"""Reads what a project needs from its files. Nothing here runs the project's code or uses the network.

Start at `find.read_project`. Every reader returns a `dependencies.Dependencies`.

1. `survey` lists the project's files, pairs each with its reader, and ranks them.
2. The readers are `requirements` and `environment` for plain lists, `manifests` and `setup` for files with extras,
   `locks` for lock files, and `installs` for install commands. `pip` and `conda` know the lines that they share.
3. `fill` takes from the install commands what the best file leaves open.
4. `local` follows the paths of the project's own packages, and `extensions` tells which of them compile CUDA code.
"""
