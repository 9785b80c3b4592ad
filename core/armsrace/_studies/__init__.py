"""Studies: treatments x seeds of runs."""
