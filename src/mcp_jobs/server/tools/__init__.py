"""Calls of job tools, the `job_*` tools, and the answers that a model reads."""
