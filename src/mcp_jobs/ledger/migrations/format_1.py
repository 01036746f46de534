"""Format 1: jobs, events, feeds and webhooks."""

STATEMENTS = (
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
