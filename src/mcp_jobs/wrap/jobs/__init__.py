"""The job machinery of `wrap`: a `JobServer` without tools, in the carrier's process.

The carrier talks to it as a host would, and sends it only what is about jobs. So each `job_*` tool, task and event is
served by the same code as in any job server. The server's own words never pass through the SDK's models on their way to
the host: `verbatim.py` puts them back where the SDK would have changed them.
"""
