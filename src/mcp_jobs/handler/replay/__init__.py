"""Makes every attempt see what the earlier ones saw, in the same order. Start at `journal.py`."""
