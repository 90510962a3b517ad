"""Scripts that run inside the image: Python 3.6 and later, and no packages but the framework's own."""
