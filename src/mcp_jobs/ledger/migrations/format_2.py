"""Format 2: processes, children, lines, messages, schedules and files."""

STATEMENTS = (
    # For each format, the oldest one whose code may still write. A format that only adds need stop no process.
    "CREATE TABLE format_writers (version BIGINT PRIMARY KEY, oldest BIGINT NOT NULL)",
    "INSERT INTO format_writers VALUES (2, 2)",
    # What each process that has the ledger open says of itself. `name` is what `jobs.worker` holds.
    """CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        report TEXT NOT NULL
    )""",
    """CREATE TABLE editions (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        edition TEXT NOT NULL,
        terms TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, edition)
    )""",
    """CREATE TABLE overruns (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        job_id TEXT NOT NULL,
        fence BIGINT NOT NULL,
        until DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, job_id, fence)
    )""",
    # A child has its `parent`, and the `root` of its tree. A job that is no child has the root ''.
    "ALTER TABLE jobs ADD COLUMN parent TEXT",
    "ALTER TABLE jobs ADD COLUMN root TEXT NOT NULL DEFAULT ''",
    "DROP INDEX jobs_by_owner",
    "CREATE INDEX jobs_by_owner ON jobs (server, owner, status, number) WHERE owner <> '' AND root = ''",
    "DROP INDEX jobs_by_status",
    "CREATE INDEX jobs_by_status ON jobs (server, status, root, number, tool, parent) WHERE server <> ''",
    "DROP INDEX jobs_ended",
    "CREATE INDEX jobs_ended ON jobs (server, ended_at, status, tool, created_at, root) WHERE ended_at IS NOT NULL",
    # The line in which a job stands, and the one whose turn it has.
    "ALTER TABLE jobs ADD COLUMN awaits TEXT",
    "ALTER TABLE jobs ADD COLUMN holds TEXT",
    "CREATE INDEX jobs_in_line ON jobs (awaits, number) WHERE awaits IS NOT NULL",
    "CREATE UNIQUE INDEX jobs_holding ON jobs (holds) WHERE holds IS NOT NULL",
    # What a callback's URL names in place of the job's id. A job's retries share it.
    "ALTER TABLE jobs ADD COLUMN mailbox TEXT",
    "CREATE INDEX jobs_by_mailbox ON jobs (mailbox) WHERE mailbox IS NOT NULL",
    """CREATE TABLE messages (
        job BIGINT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        digest TEXT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        passed_over BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, key, position)
    )""",
    """CREATE TABLE throttles (
        server TEXT NOT NULL,
        name TEXT NOT NULL,
        position BIGINT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, name, position)
    )""",
    "CREATE INDEX throttles_by_expiry ON throttles (server, expires_at)",
    """CREATE TABLE schedules (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        expression TEXT NOT NULL,
        zone TEXT NOT NULL,
        next_at DOUBLE PRECISION NOT NULL,
        last_job TEXT,
        PRIMARY KEY (server, tool, expression, zone)
    )""",
    # Which jobs need which folders of the store of files. See `files.py`.
    """CREATE TABLE file_holds (
        folder TEXT NOT NULL,
        job TEXT NOT NULL,
        server TEXT NOT NULL,
        copier TEXT NOT NULL,
        due_at DOUBLE PRECISION,
        PRIMARY KEY (folder, job)
    )""",
    "CREATE INDEX file_holds_by_job ON file_holds (job)",
    "CREATE INDEX file_holds_due ON file_holds (server, due_at) WHERE due_at IS NOT NULL",
)
