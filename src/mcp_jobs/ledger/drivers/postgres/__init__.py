"""The ledger in a PostgreSQL schema."""
