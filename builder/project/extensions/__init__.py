"""Packages that compile code: how they are recognised, and which of their files a compiler reads."""
