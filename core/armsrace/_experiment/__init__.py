"""From an experiment file and its overrides to checked components."""
