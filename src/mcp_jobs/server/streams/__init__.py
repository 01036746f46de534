"""Events that are pushed to a client as notifications, on a request's stream or on its connection."""
