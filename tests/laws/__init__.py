"""Seeded generators for the three laws, each with an oracle that shares no code with the product."""
