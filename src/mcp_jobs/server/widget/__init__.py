"""The progress widget, an MCP Apps view, and the parts from which an app builds its own.

Hosts forward no notifications to a view, so it long-polls `job_events`, and backs off from 0.5 s to 15 s when calls
fail. A host that takes no messages is told of a job's end as model context. Where a host keeps no view state, a redrawn
widget shows the first job or its latest retry, and Refresh leads to the job that it started before. It then posts
nothing about a job that ended before its first poll, as it cannot tell that from a reopened chat.
"""
