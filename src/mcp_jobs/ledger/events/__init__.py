"""Reads of stored events: for a subscriber, for a webhook, and as partial results."""
