"""`JobServer`: the views on the official SDK's server."""
