"""Walks the chain from the hardware to the framework. Gathering facts is apart from judging them."""
