"""Serves what a running handler asks of its worker. `sink.py` has the table of requests."""
