"""`mcp-jobs wrap`: gives jobs to a stdio server that nobody will change.

    host <-> relay <-> carrier <-> upstream <-> the wrapped server
                          |
                         jobs

The relay is the process that the host launched. All else runs in a background process, which outlives it. The carrier
passes each line on as it came, unless it has a reason to change it.

Only `jobs/` may import the SDK, the ledger or anything else that is slow to load. It is imported when a call is slow or
a job is asked about, and most sessions never get there.
"""
