"""What a handler reports while it runs: progress, logs, partial results and text."""
