"""A job as the app declares it: its function, its rules and its parameters."""
