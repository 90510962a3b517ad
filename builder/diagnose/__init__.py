"""From symptoms to causes and remedies."""
