"""Docker images for GPU machine learning, pinned from the wheel and proven."""
