"""A job's row and its transitions."""
