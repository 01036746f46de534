"""Which process runs which job next, and why a job has none."""
