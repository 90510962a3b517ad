"""Which GPUs and drivers an image runs on."""
