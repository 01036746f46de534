"""The operator's commands and the dashboard."""
