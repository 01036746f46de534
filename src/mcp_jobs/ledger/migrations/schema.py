"""The tables, as numbered migrations. A released migration never changes: add another."""

from mcp_jobs.ledger.database import Transaction
from mcp_jobs.model.errors import LedgerError

_FORMAT_1 = (
    # One small row per job, rewritten with each of its events. Bulk lives in `payloads`.
    # Other tables refer to `number`, which rises, so their inserts stay local; ids are random.
    """CREATE TABLE jobs (
        number BIGINT PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        tool TEXT NOT NULL,
        key TEXT,
        created_at DOUBLE PRECISION NOT NULL,
        status TEXT NOT NULL,
        sequence BIGINT NOT NULL,
        twin TEXT,
        lane TEXT,
        queued_at DOUBLE PRECISION,
        worker TEXT,
        fence BIGINT NOT NULL,
        cancel_by DOUBLE PRECISION,
        ended_at DOUBLE PRECISION,
        snapshot TEXT NOT NULL,
        notes TEXT NOT NULL,
        due_at DOUBLE PRECISION,
        CHECK ((ended_at IS NULL) = (status IN ('pending', 'running', 'waiting'))),
        CHECK (lane IS NULL OR worker IS NULL)
    )""",
    "CREATE UNIQUE INDEX jobs_by_key ON jobs (key) WHERE key IS NOT NULL",
    "CREATE INDEX jobs_by_twin ON jobs (twin) WHERE twin IS NOT NULL",
    # These two conditions always hold. They keep a planner that saw an empty table from finding single jobs this way.
    "CREATE INDEX jobs_by_owner ON jobs (server, owner, status, number) WHERE owner <> ''",
    "CREATE INDEX jobs_by_status ON jobs (server, status, number, tool) WHERE server <> ''",
    "CREATE INDEX jobs_queued ON jobs (server, lane, queued_at, number) WHERE lane IS NOT NULL",
    "CREATE INDEX jobs_held ON jobs (server, tool) WHERE worker IS NOT NULL",
    "CREATE INDEX jobs_due ON jobs (server, due_at) WHERE due_at IS NOT NULL",
    # Retention needs the first two columns. The rest let the operator count and filter without reading a row.
    "CREATE INDEX jobs_ended ON jobs (server, ended_at, status, tool, created_at) WHERE ended_at IS NOT NULL",
    # Arguments, secrets, steps, results and tracebacks, in parts, so that a page costs a page.
    """CREATE TABLE payloads (
        job BIGINT NOT NULL,
        name TEXT NOT NULL,
        part BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, name, part)
    )""",
    # A counter row per owner, locked by every write to that owner's feed, so positions follow commit
    # order. `pruned` is the highest position that retention has removed.
    """CREATE TABLE feeds (
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        position BIGINT NOT NULL DEFAULT 0,
        pruned BIGINT NOT NULL DEFAULT 0,
        unfinished BIGINT NOT NULL DEFAULT 0,
        PRIMARY KEY (server, owner)
    )""",
    # A job's events have `job` and `sequence`. Others may have a `key`. A `subject` is the digest of a resource's
    # URI, or those of a partial result's key and value.
    """CREATE TABLE events (
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        position BIGINT NOT NULL,
        job BIGINT,
        sequence BIGINT,
        key TEXT,
        subject TEXT,
        type TEXT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (server, owner, position)
    )""",
    "CREATE UNIQUE INDEX events_by_job ON events (job, sequence) WHERE job IS NOT NULL",
    "CREATE UNIQUE INDEX events_by_key ON events (key) WHERE key IS NOT NULL",
    "CREATE INDEX events_by_subject ON events (server, owner, subject, position) WHERE subject IS NOT NULL",
    "CREATE INDEX events_published ON events (server, at) WHERE job IS NULL",
    # A webhook subscription is a place in a feed, or in one job's events, that a sender leases.
    """CREATE TABLE subscriptions (
        id TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        url TEXT NOT NULL,
        name TEXT NOT NULL,
        types TEXT NOT NULL,
        job_id TEXT NOT NULL,
        tool TEXT NOT NULL,
        chatgpt BIGINT NOT NULL,
        secret TEXT NOT NULL,
        secret_digest TEXT NOT NULL,
        old_secret TEXT NOT NULL,
        old_secret_until DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        own_position BIGINT NOT NULL,
        shared_position BIGINT NOT NULL,
        done BIGINT NOT NULL,
        gap BIGINT NOT NULL,
        holder TEXT NOT NULL,
        due_at DOUBLE PRECISION NOT NULL,
        failures BIGINT NOT NULL,
        failed_since DOUBLE PRECISION,
        last_error TEXT,
        last_delivery_at DOUBLE PRECISION
    )""",
    "CREATE INDEX subscriptions_by_owner ON subscriptions (server, owner, expires_at)",
    "CREATE INDEX subscriptions_by_expiry ON subscriptions (server, expires_at)",
    # `id` is the `webhook-id`. It is written before the first attempt, so every retry has the same.
    """CREATE TABLE deliveries (
        subscription TEXT NOT NULL,
        event_id TEXT NOT NULL,
        event_type TEXT NOT NULL,
        job_id TEXT,
        id TEXT NOT NULL,
        server TEXT NOT NULL,
        created_at DOUBLE PRECISION NOT NULL,
        state TEXT NOT NULL,
        attempts BIGINT NOT NULL,
        first_attempt_at DOUBLE PRECISION,
        last_attempt_at DOUBLE PRECISION,
        error TEXT,
        PRIMARY KEY (subscription, event_id)
    )""",
    "CREATE INDEX deliveries_by_age ON deliveries (server, created_at)",
    "CREATE INDEX deliveries_by_job ON deliveries (job_id) WHERE job_id IS NOT NULL",
)

_FORMAT_2 = (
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

MIGRATIONS: tuple[tuple[str, ...], ...] = (_FORMAT_1, _FORMAT_2)
FORMAT = len(MIGRATIONS)

READ_FORMAT = "SELECT coalesce(max(version), 0) FROM ledger_format"
# From format 2 on. This is what `refuse_newer` is given: the format that code must know to use the ledger.
READ_NEEDED_FORMAT = f"""
    SELECT coalesce((SELECT oldest FROM format_writers WHERE version = ({READ_FORMAT})), ({READ_FORMAT}))"""


def refuse_newer(needed: int) -> None:
    if needed > FORMAT:
        raise LedgerError(
            f"The ledger has format {needed}, and this mcp-jobs reads formats up to {FORMAT}.",
            "Upgrade mcp-jobs, or give this server another ledger.",
            code="ledger_too_new",
        )


async def migrate(tx: Transaction) -> None:
    """Bring the ledger to the current format. The caller keeps other migrators out."""
    await tx.execute("CREATE TABLE IF NOT EXISTS ledger_format (version BIGINT PRIMARY KEY)")
    [(found,)] = await tx.fetch(READ_FORMAT)
    if found > FORMAT:
        [(needed,)] = await tx.fetch(READ_NEEDED_FORMAT)
        refuse_newer(needed)
    for version, statements in enumerate(MIGRATIONS[found:], found + 1):
        for statement in statements:
            await tx.execute(statement)
        await tx.execute("INSERT INTO ledger_format VALUES ($1)", version)
