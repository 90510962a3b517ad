"""Checks that what a lock pins is still to be had, with no build."""
