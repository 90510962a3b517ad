"""From what a project asks for to a spec, with the reason for every choice."""
