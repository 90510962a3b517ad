"""Holds every release to what the earlier ones offered. record.py tells how the files in pinned/ are made.

builder runs here only in a process of its own, so PYTHONPATH decides which code is tested.
"""
