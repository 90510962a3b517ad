"""The GPU packages beside the frameworks: finding them, opening their libraries, and judging how that went."""
