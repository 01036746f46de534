"""Sleeps, messages, questions and children: all that a job can wait for without holding a worker."""
