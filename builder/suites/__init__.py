"""The testinfra suites that `builder test` runs."""
