"""`mcp-jobs dashboard`: its web app, and the page that it serves."""
