"""Models and finds specs, stacks, locks, labels and reports."""
