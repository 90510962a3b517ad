"""From a spec to exact pins: the only step that decides a version."""
