CREATE SCHEMA released_ledger;
CREATE TABLE released_ledger.deliveries (
    subscription text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    job_id text COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    server text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    attempts bigint NOT NULL,
    first_attempt_at double precision,
    last_attempt_at double precision,
    error text COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.editions (
    server text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    edition text NOT NULL COLLATE pg_catalog."C",
    terms text NOT NULL COLLATE pg_catalog."C",
    since double precision NOT NULL
);
CREATE TABLE released_ledger.environment_rules (
    server text NOT NULL COLLATE pg_catalog."C",
    salt text NOT NULL COLLATE pg_catalog."C",
    ignored text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.environments (
    server text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    variables text NOT NULL COLLATE pg_catalog."C",
    since double precision NOT NULL
);
CREATE TABLE released_ledger.events (
    server text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    job bigint,
    sequence bigint,
    key text COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    at double precision NOT NULL,
    body text NOT NULL COLLATE pg_catalog."C",
    ends_attempt bigint
);
CREATE TABLE released_ledger.feeds (
    server text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    "position" bigint DEFAULT 0 NOT NULL,
    pruned bigint DEFAULT 0 NOT NULL,
    unfinished bigint DEFAULT 0 NOT NULL
);
CREATE TABLE released_ledger.file_holds (
    folder text NOT NULL COLLATE pg_catalog."C",
    job text NOT NULL COLLATE pg_catalog."C",
    server text NOT NULL COLLATE pg_catalog."C",
    copier text NOT NULL COLLATE pg_catalog."C",
    due_at double precision
);
CREATE TABLE released_ledger.files (
    job bigint NOT NULL,
    role text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    slot text NOT NULL COLLATE pg_catalog."C",
    file text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.format_writers (
    version bigint NOT NULL,
    oldest bigint NOT NULL
);
CREATE SEQUENCE released_ledger.job_numbers
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE released_ledger.jobs (
    number bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    server text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    key text COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    dedupe_key text COLLATE pg_catalog."C",
    lane text COLLATE pg_catalog."C",
    queued_at double precision,
    worker text COLLATE pg_catalog."C",
    fence bigint NOT NULL,
    cancel_by double precision,
    ended_at double precision,
    snapshot text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    due_at double precision,
    parent text COLLATE pg_catalog."C",
    root text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    awaits text COLLATE pg_catalog."C",
    holds text COLLATE pg_catalog."C",
    mailbox text COLLATE pg_catalog."C",
    priority bigint DEFAULT 0 NOT NULL,
    CONSTRAINT jobs_check CHECK (((ended_at IS NULL) = (status = ANY (ARRAY['pending'::text, 'running'::text, 'waiting'::text])))),
    CONSTRAINT jobs_check1 CHECK (((lane IS NULL) OR (worker IS NULL)))
);
CREATE TABLE released_ledger.journal (
    job bigint NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    ending text NOT NULL COLLATE pg_catalog."C",
    call text NOT NULL COLLATE pg_catalog."C",
    ordering text COLLATE pg_catalog."C",
    traces bytea,
    value bytea NOT NULL,
    repair bytea NOT NULL
);
CREATE TABLE released_ledger.ledger_format (
    version bigint NOT NULL
);
CREATE TABLE released_ledger.messages (
    job bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    at double precision NOT NULL,
    passed_over bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE released_ledger.overruns (
    server text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    job_id text NOT NULL COLLATE pg_catalog."C",
    fence bigint NOT NULL,
    until double precision NOT NULL
);
CREATE TABLE released_ledger.pauses (
    server text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    since double precision NOT NULL
);
CREATE TABLE released_ledger.payloads (
    job bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    part bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE released_ledger.processes (
    name text NOT NULL COLLATE pg_catalog."C",
    server text NOT NULL COLLATE pg_catalog."C",
    seen_at double precision NOT NULL,
    expires_at double precision NOT NULL,
    facts text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.schedules (
    server text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    expression text NOT NULL COLLATE pg_catalog."C",
    zone text NOT NULL COLLATE pg_catalog."C",
    next_at double precision NOT NULL,
    last_job text COLLATE pg_catalog."C",
    keeper text DEFAULT ''::text COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.stores (
    server text NOT NULL COLLATE pg_catalog."C",
    place text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.subscriptions (
    id text NOT NULL COLLATE pg_catalog."C",
    server text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    types text NOT NULL COLLATE pg_catalog."C",
    job_id text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    chatgpt bigint NOT NULL,
    secret text NOT NULL COLLATE pg_catalog."C",
    secret_digest text NOT NULL COLLATE pg_catalog."C",
    old_secret text NOT NULL COLLATE pg_catalog."C",
    old_secret_until double precision NOT NULL,
    expires_at double precision NOT NULL,
    own_position bigint NOT NULL,
    shared_position bigint NOT NULL,
    done bigint NOT NULL,
    gap bigint NOT NULL,
    holder text NOT NULL COLLATE pg_catalog."C",
    due_at double precision NOT NULL,
    failures bigint NOT NULL,
    failed_since double precision,
    last_error text COLLATE pg_catalog."C",
    last_delivery_at double precision
);
CREATE TABLE released_ledger.throttles (
    server text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    at double precision NOT NULL,
    expires_at double precision NOT NULL
);
INSERT INTO released_ledger.editions VALUES ('old', 'asks_a_person', 'e16859f6515ba79c8a097386a6f7c9bf', '[]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'builds', '887cce53afbe64c0b92bbd0d4f9c873f', '[]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'falls_back', '19d6caba45ac3084f822a751e0e6b55b', '[]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'holds_a_secret', 'f2ed7dc27aa287b44274825a41a1f17f', '["token","waits"]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'keeps_values', 'c266828565ff0931061572ed0e2f0f5c', '[]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'queued', '7967773e3e9646c1e38ddb21125535c8', '["priority"]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'races', 'ddd365a185324f1145ae6b47a7bdbf5a', '[]', 1798914216.8547642);
INSERT INTO released_ledger.editions VALUES ('old', 'times_out', 'a9cbca6695449472da95690ec2cb1136', '[]', 1798914216.8547642);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1798914216.913291, '{"eventId":"evt_57odpfaixr2xgcw4ytpzsdgqga_1","type":"job.created","jobId":"job_57odpfaixr2xgcw4ytpzsdgqga","sequence":1,"timestamp":"2027-01-02T18:23:36.913Z","tool":"falls_back"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1798914216.913291, '{"eventId":"evt_57odpfaixr2xgcw4ytpzsdgqga_2","type":"job.started","jobId":"job_57odpfaixr2xgcw4ytpzsdgqga","sequence":2,"timestamp":"2027-01-02T18:23:36.913Z","summary":"falls_back"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.input_required', 1798914217.0064752, '{"eventId":"evt_57odpfaixr2xgcw4ytpzsdgqga_3","type":"job.input_required","jobId":"job_57odpfaixr2xgcw4ytpzsdgqga","sequence":3,"timestamp":"2027-01-02T18:23:37.006Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 2, 1, NULL, NULL, 'job.created', 1798914217.0373852, '{"eventId":"evt_xaiv4vbbpulyoq6eh2zvstfjt3_1","type":"job.created","jobId":"job_xaiv4vbbpulyoq6eh2zvstfjt3","sequence":1,"timestamp":"2027-01-02T18:23:37.037Z","tool":"races"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 2, 2, NULL, NULL, 'job.started', 1798914217.0373852, '{"eventId":"evt_xaiv4vbbpulyoq6eh2zvstfjt3_2","type":"job.started","jobId":"job_xaiv4vbbpulyoq6eh2zvstfjt3","sequence":2,"timestamp":"2027-01-02T18:23:37.037Z","summary":"The first to begin loses, so an attempt that ignored the order would have another winner."}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 3, NULL, NULL, 'job.input_required', 1798914217.5603795, '{"eventId":"evt_xaiv4vbbpulyoq6eh2zvstfjt3_3","type":"job.input_required","jobId":"job_xaiv4vbbpulyoq6eh2zvstfjt3","sequence":3,"timestamp":"2027-01-02T18:23:37.560Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 3, 1, NULL, NULL, 'job.created', 1798914217.586558, '{"eventId":"evt_qgeykszejiztzotuowu2iko3lk_1","type":"job.created","jobId":"job_qgeykszejiztzotuowu2iko3lk","sequence":1,"timestamp":"2027-01-02T18:23:37.586Z","tool":"asks_a_person"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 3, 2, NULL, NULL, 'job.started', 1798914217.586558, '{"eventId":"evt_qgeykszejiztzotuowu2iko3lk_2","type":"job.started","jobId":"job_qgeykszejiztzotuowu2iko3lk","sequence":2,"timestamp":"2027-01-02T18:23:37.586Z","summary":"asks_a_person"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 3, NULL, NULL, 'job.input_required', 1798914217.603681, '{"eventId":"evt_qgeykszejiztzotuowu2iko3lk_3","type":"job.input_required","jobId":"job_qgeykszejiztzotuowu2iko3lk","sequence":3,"timestamp":"2027-01-02T18:23:37.603Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 4, 1, NULL, NULL, 'job.created', 1798914217.6231284, '{"eventId":"evt_t5awyntkp5rd36khgxsdsv5qiy_1","type":"job.created","jobId":"job_t5awyntkp5rd36khgxsdsv5qiy","sequence":1,"timestamp":"2027-01-02T18:23:37.623Z","tool":"keeps_values"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 4, 2, NULL, NULL, 'job.started', 1798914217.6231284, '{"eventId":"evt_t5awyntkp5rd36khgxsdsv5qiy_2","type":"job.started","jobId":"job_t5awyntkp5rd36khgxsdsv5qiy","sequence":2,"timestamp":"2027-01-02T18:23:37.623Z","summary":"keeps_values"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 3, NULL, NULL, 'job.input_required', 1798914217.660589, '{"eventId":"evt_t5awyntkp5rd36khgxsdsv5qiy_3","type":"job.input_required","jobId":"job_t5awyntkp5rd36khgxsdsv5qiy","sequence":3,"timestamp":"2027-01-02T18:23:37.660Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 5, 1, NULL, NULL, 'job.created', 1798914217.6728933, '{"eventId":"evt_cwvidvewp2izt32oreixw4bfzv_1","type":"job.created","jobId":"job_cwvidvewp2izt32oreixw4bfzv","sequence":1,"timestamp":"2027-01-02T18:23:37.672Z","tool":"times_out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 5, 2, NULL, NULL, 'job.started', 1798914217.6728933, '{"eventId":"evt_cwvidvewp2izt32oreixw4bfzv_2","type":"job.started","jobId":"job_cwvidvewp2izt32oreixw4bfzv","sequence":2,"timestamp":"2027-01-02T18:23:37.672Z","summary":"times_out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 3, NULL, NULL, 'job.suspended', 1798914217.7080393, '{"eventId":"evt_cwvidvewp2izt32oreixw4bfzv_3","type":"job.suspended","jobId":"job_cwvidvewp2izt32oreixw4bfzv","sequence":3,"timestamp":"2027-01-02T18:23:37.708Z","reason":"message","until":"2027-01-02T18:23:37.864Z","message":"Waiting for ''early''."}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 4, NULL, NULL, 'job.resumed', 1798914217.867837, '{"eventId":"evt_cwvidvewp2izt32oreixw4bfzv_4","type":"job.resumed","jobId":"job_cwvidvewp2izt32oreixw4bfzv","sequence":4,"timestamp":"2027-01-02T18:23:37.867Z"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 5, NULL, NULL, 'job.progress', 1798914217.9183223, '{"eventId":"evt_cwvidvewp2izt32oreixw4bfzv_5","type":"job.progress","jobId":"job_cwvidvewp2izt32oreixw4bfzv","sequence":5,"timestamp":"2027-01-02T18:23:37.918Z","percentage":0,"stage":"Timed out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 5, 6, NULL, NULL, 'job.suspended', 1798914217.964884, '{"eventId":"evt_cwvidvewp2izt32oreixw4bfzv_6","type":"job.suspended","jobId":"job_cwvidvewp2izt32oreixw4bfzv","sequence":6,"timestamp":"2027-01-02T18:23:37.964Z","reason":"message","until":"2051-12-27T18:23:37.910Z","message":"Waiting for ''late''."}', 2);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 1, NULL, NULL, 'job.created', 1798914217.9879057, '{"eventId":"evt_dg57y2odwkgg7plriak2cww7v7_1","type":"job.created","jobId":"job_dg57y2odwkgg7plriak2cww7v7","sequence":1,"timestamp":"2027-01-02T18:23:37.987Z","tool":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 2, NULL, NULL, 'job.started', 1798914217.9879057, '{"eventId":"evt_dg57y2odwkgg7plriak2cww7v7_2","type":"job.started","jobId":"job_dg57y2odwkgg7plriak2cww7v7","sequence":2,"timestamp":"2027-01-02T18:23:37.987Z","summary":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 6, 3, NULL, NULL, 'job.input_required', 1798914218.033461, '{"eventId":"evt_dg57y2odwkgg7plriak2cww7v7_3","type":"job.input_required","jobId":"job_dg57y2odwkgg7plriak2cww7v7","sequence":3,"timestamp":"2027-01-02T18:23:38.033Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 1, NULL, NULL, 'job.created', 1798914218.044668, '{"eventId":"evt_fxdd543r6p32c27x4bqksgcjzg_1","type":"job.created","jobId":"job_fxdd543r6p32c27x4bqksgcjzg","sequence":1,"timestamp":"2027-01-02T18:23:38.044Z","tool":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 2, NULL, NULL, 'job.started', 1798914218.044668, '{"eventId":"evt_fxdd543r6p32c27x4bqksgcjzg_2","type":"job.started","jobId":"job_fxdd543r6p32c27x4bqksgcjzg","sequence":2,"timestamp":"2027-01-02T18:23:38.044Z","summary":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 7, 3, NULL, NULL, 'job.completed', 1798914218.0713785, '{"eventId":"evt_fxdd543r6p32c27x4bqksgcjzg_3","type":"job.completed","jobId":"job_fxdd543r6p32c27x4bqksgcjzg","sequence":3,"timestamp":"2027-01-02T18:23:38.071Z","resultResourceId":"job://job_fxdd543r6p32c27x4bqksgcjzg/result"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 1, NULL, NULL, 'job.created', 1798914218.0895875, '{"eventId":"evt_fa7roqmhqzsrnzknuiuzhhe5cx_1","type":"job.created","jobId":"job_fa7roqmhqzsrnzknuiuzhhe5cx","sequence":1,"timestamp":"2027-01-02T18:23:38.089Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 9, 1, NULL, NULL, 'job.created', 1798914218.1176374, '{"eventId":"evt_lqq5yvq7zr3l4lcsvaypaii5s2_1","type":"job.created","jobId":"job_lqq5yvq7zr3l4lcsvaypaii5s2","sequence":1,"timestamp":"2027-01-02T18:23:38.117Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 10, 1, NULL, NULL, 'job.created', 1798914218.122659, '{"eventId":"evt_23bd4ikqjbfopzyhptv6rvjwjf_1","type":"job.created","jobId":"job_23bd4ikqjbfopzyhptv6rvjwjf","sequence":1,"timestamp":"2027-01-02T18:23:38.122Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, 11, 1, NULL, NULL, 'job.created', 1798914218.1381502, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_1","type":"job.created","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":1,"timestamp":"2027-01-02T18:23:38.138Z","tool":"builds"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, 11, 2, NULL, NULL, 'job.started', 1798914218.1381502, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_2","type":"job.started","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":2,"timestamp":"2027-01-02T18:23:38.138Z","summary":"builds"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, 11, 3, NULL, '4ebb81b90bcec2aa2691b63b66a47cd3 ae648b6bcbdeb9fddb15774a581c438b 4ebb81b90bce', 'job.partial', 1798914218.3825734, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_3","type":"job.partial","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":3,"timestamp":"2027-01-02T18:23:38.382Z","key":"build","data":"built then","log":"build.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, 11, 4, NULL, NULL, 'job.file', 1798914218.4563124, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_4","type":"job.file","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":4,"timestamp":"2027-01-02T18:23:38.456Z","name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_ce96a056027c3706947f7e035764ff3b/file_jweyda3xxzzyvgkr222rqlrp7w/build.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 32, 11, 5, NULL, '7c97851f19f32e2880e6e782d58d5825 1d28595a968bf26463e7cfa802172668 7c97851f19f3', 'job.partial', 1798914218.733912, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_5","type":"job.partial","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":5,"timestamp":"2027-01-02T18:23:38.733Z","key":"lint","data":"linted then","log":"lint.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 33, 11, 6, NULL, NULL, 'job.file', 1798914218.771206, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_6","type":"job.file","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":6,"timestamp":"2027-01-02T18:23:38.771Z","name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_ce96a056027c3706947f7e035764ff3b/file_dtxbfssogxaptjevlxkwm3tl2d/lint.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 34, 11, 7, NULL, 'ecfd160805b1b0481fd0793c745be3b4 56dff144fb2fb0d56a68d7e552851d75 ecfd160805b1', 'job.partial', 1798914219.1706948, '{"eventId":"evt_drdtmz7ogippkmp7oijwj4jyg7_7","type":"job.partial","jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","sequence":7,"timestamp":"2027-01-02T18:23:39.170Z","key":"test","data":"tested then","log":"test.log"}', NULL);
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 34, 0, 10);
INSERT INTO released_ledger.file_holds VALUES ('files_ce96a056027c3706947f7e035764ff3b', 'job_drdtmz7ogippkmp7oijwj4jyg7', 'old', '', NULL);
INSERT INTO released_ledger.files VALUES (11, 'attached', 'build.log', 0, 'file_jweyda3xxzzyvgkr222rqlrp7w', '{"folder":"files_ce96a056027c3706947f7e035764ff3b","slot":"file_jweyda3xxzzyvgkr222rqlrp7w","version":"v_x323vr5ec7kk672palkqusxctl","name":"build.log","mime_type":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_ce96a056027c3706947f7e035764ff3b/file_jweyda3xxzzyvgkr222rqlrp7w/build.log"}');
INSERT INTO released_ledger.files VALUES (11, 'attached', 'lint.log', 1, 'file_dtxbfssogxaptjevlxkwm3tl2d', '{"folder":"files_ce96a056027c3706947f7e035764ff3b","slot":"file_dtxbfssogxaptjevlxkwm3tl2d","version":"v_k3uue6uas2plsk7723t56whumm","name":"lint.log","mime_type":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_ce96a056027c3706947f7e035764ff3b/file_dtxbfssogxaptjevlxkwm3tl2d/lint.log"}');
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.format_writers VALUES (3, 3);
INSERT INTO released_ledger.jobs VALUES (1, 'job_57odpfaixr2xgcw4ytpzsdgqga', 'old', '"ann"', 'falls_back', NULL, 1798914216.913291, 'waiting', 3, 'd7496a8562d642792875bcb56e540b86', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_57odpfaixr2xgcw4ytpzsdgqga","tool":"falls_back","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:37.006Z","createdAt":"2027-01-02T18:23:36.913Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"0d41df9dd6d1d693b29cfc70db39ab49","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514217.006475}}}', 4952514217.006475, NULL, '', NULL, NULL, '508aa43b643bce18bc1def2c839e79bb', 0);
INSERT INTO released_ledger.jobs VALUES (2, 'job_xaiv4vbbpulyoq6eh2zvstfjt3', 'old', '"ann"', 'races', NULL, 1798914217.0373852, 'waiting', 3, 'abd50637e4e321d82ed495c3aa581b18', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_xaiv4vbbpulyoq6eh2zvstfjt3","tool":"races","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:37.560Z","createdAt":"2027-01-02T18:23:37.037Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"93b90696eefaa12dbd0bf1c00ec0c284","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514217.560379}}}', 4952514217.560379, NULL, '', NULL, NULL, '6de9aae8e6251ab001de1cbd52a756a5', 0);
INSERT INTO released_ledger.jobs VALUES (3, 'job_qgeykszejiztzotuowu2iko3lk', 'old', '"ann"', 'asks_a_person', NULL, 1798914217.586558, 'waiting', 3, 'd07041768f40c306f47ceb042dd26744', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_qgeykszejiztzotuowu2iko3lk","tool":"asks_a_person","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:37.603Z","createdAt":"2027-01-02T18:23:37.586Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"46f06f6515fd6fb03ce559c89d22ef63","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user","expires_at":4952514217.603682,"form_token":"ec54caff24950ad038d7eec6053cc4bf"}}}', 4952514217.603682, NULL, '', NULL, NULL, '789380be3975c765dafebb30d2c7c290', 0);
INSERT INTO released_ledger.jobs VALUES (4, 'job_t5awyntkp5rd36khgxsdsv5qiy', 'old', '"ann"', 'keeps_values', NULL, 1798914217.6231284, 'waiting', 3, '70b823dbdce56f2430a6847c878f6312', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_t5awyntkp5rd36khgxsdsv5qiy","tool":"keeps_values","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:37.660Z","createdAt":"2027-01-02T18:23:37.623Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"22d32c565faf39e1c1e1f24662677b40","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514217.660589}}}', 4952514217.660589, NULL, '', NULL, NULL, '4ba2345cd4f985d601a1aa017a28bd84', 0);
INSERT INTO released_ledger.jobs VALUES (5, 'job_cwvidvewp2izt32oreixw4bfzv', 'old', '"ann"', 'times_out', NULL, 1798914217.6728933, 'running', 6, '5189d691196111df5242043a257b3d72', NULL, NULL, NULL, 6, NULL, NULL, '{"jobId":"job_cwvidvewp2izt32oreixw4bfzv","tool":"times_out","status":"running","percentage":0,"attempt":2,"sequence":6,"updatedAt":"2027-01-02T18:23:37.964Z","createdAt":"2027-01-02T18:23:37.672Z","stage":"Timed out","waitingFor":"message","message":"Waiting for ''late''.","wakesAt":"2051-12-27T18:23:37.910Z"}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"88405ebf88c3110804971002e9b41e24","stages":["Timed out"],"has_waited":true,"suspension":{"answers":[],"signals":["8b103e7c612e1838c678b8aa3aadfa19"],"until":2587314217.910761,"reason":"message","message":"Waiting for ''late''."}}', 2587314217.910761, NULL, '', NULL, NULL, '89c0d23c79613b84609e4ac4108b726c', 0);
INSERT INTO released_ledger.jobs VALUES (7, 'job_fxdd543r6p32c27x4bqksgcjzg', 'old', '"ann"', 'holds_a_secret', NULL, 1798914218.044668, 'completed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1798914218.0713785, '{"jobId":"job_fxdd543r6p32c27x4bqksgcjzg","tool":"holds_a_secret","status":"completed","percentage":100,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:38.071Z","createdAt":"2027-01-02T18:23:38.044Z","resultResourceId":"job://job_fxdd543r6p32c27x4bqksgcjzg/result"}', '{"fingerprint":"21b8efa1101cbb78fab04c4f437db4bf","has_secrets":true,"terms":["token","waits"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"mailbox_secret":"8b9cbadcda4beb9a3a2ed092f370272c","has_steps":true,"sizes":{"result":35,"sealed":327},"sealed_sizes":{"result":24,"reply":84}}', NULL, NULL, '', NULL, NULL, '9fa5bac6f80bda98649d10ffee03c67c', 0);
INSERT INTO released_ledger.jobs VALUES (6, 'job_dg57y2odwkgg7plriak2cww7v7', 'old', '"ann"', 'holds_a_secret', NULL, 1798914217.9879057, 'waiting', 3, '646c1fb2b995494a9ce44ed59e6fb2c7', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_dg57y2odwkgg7plriak2cww7v7","tool":"holds_a_secret","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:38.033Z","createdAt":"2027-01-02T18:23:37.987Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"cleanup":false,"mailbox_secret":"be8a1ecd64891da7ec4ff9ed90639842","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514218.033461,"public_key":"364443ecf4e32d9d74402c350d6f3f4009c0878041919cb369b435ad623ea022"}}}', 4952514218.033461, NULL, '', NULL, NULL, '4b8cdd79e2542f5d00eff5a9246b74fb', 0);
INSERT INTO released_ledger.jobs VALUES (8, 'job_fa7roqmhqzsrnzknuiuzhhe5cx', 'old', '"ann"', 'queued', NULL, 1798914218.0895875, 'pending', 1, 'ee3c0d88cd978e802e2a624004d755be', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1798914218.0895875, NULL, 1, NULL, NULL, '{"jobId":"job_fa7roqmhqzsrnzknuiuzhhe5cx","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:38.089Z","createdAt":"2027-01-02T18:23:38.089Z"}', '{"fingerprint":"d5206e28295702a8062da9bb65de5c65","terms":["priority"]}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (9, 'job_lqq5yvq7zr3l4lcsvaypaii5s2', 'old', '"ann"', 'queued', NULL, 1798914218.1176374, 'pending', 1, '3784bcdb2786e34c0f1e8a818775a572', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1798914218.1176374, NULL, 1, NULL, NULL, '{"jobId":"job_lqq5yvq7zr3l4lcsvaypaii5s2","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:38.117Z","createdAt":"2027-01-02T18:23:38.117Z"}', '{"fingerprint":"aa51c8eeba0bad508971a80c2ddd9986","terms":["priority"],"priority":-1}', NULL, NULL, '', NULL, NULL, NULL, -1);
INSERT INTO released_ledger.jobs VALUES (11, 'job_drdtmz7ogippkmp7oijwj4jyg7', 'old', '"ann"', 'builds', NULL, 1798914218.1381502, 'running', 7, 'f34f09fcec35fc03d634fe5172490ce2', NULL, NULL, 'vm:7872:6bac58', 2, NULL, NULL, '{"jobId":"job_drdtmz7ogippkmp7oijwj4jyg7","tool":"builds","status":"running","percentage":0,"attempt":1,"sequence":7,"updatedAt":"2027-01-02T18:23:39.170Z","createdAt":"2027-01-02T18:23:38.138Z","files":[{"name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_ce96a056027c3706947f7e035764ff3b/file_jweyda3xxzzyvgkr222rqlrp7w/build.log"},{"name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_ce96a056027c3706947f7e035764ff3b/file_dtxbfssogxaptjevlxkwm3tl2d/lint.log"}]}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798914223.5552027,"recover":3,"cleanup":false,"mailbox_secret":"a564db2f78f9c51387e01acfff3a2a3d","writes":8,"has_partials":true,"file_totals":[2,23],"has_steps":true}', 1798914223.5552027, NULL, '', NULL, NULL, '8faed38c652882b442d1f61b3cb76e4a', 0);
INSERT INTO released_ledger.jobs VALUES (10, 'job_23bd4ikqjbfopzyhptv6rvjwjf', 'old', '"ann"', 'queued', NULL, 1798914218.122659, 'pending', 1, '989fd466e04555ddbe9d91dedbc2a82e', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1798914218.122659, NULL, 1, NULL, NULL, '{"jobId":"job_23bd4ikqjbfopzyhptv6rvjwjf","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:38.122Z","createdAt":"2027-01-02T18:23:38.122Z"}', '{"fingerprint":"a791d2b0f6486dff139831e1ee1f1303","terms":["priority"],"priority":5}', NULL, NULL, '', NULL, NULL, NULL, 5);
INSERT INTO released_ledger.journal VALUES (1, 1, 'step', 'failed', '["card", 1798914216.9503806, 1798914216.9504216]', '{"follows": ""}', NULL, '\x7b22636c617373223a205b2274657374732e72656c65617365642e6a6f75726e616c73222c20224465636c696e6564225d2c2022617267756d656e7473223a205b225c22352063656e74735c22225d2c202261747472696275746573223a207b2263656e7473223a202235227d7d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 2, 'step', 'failed', '["fetch", 1798914216.9506536, 1798914216.9716115]', '{"follows": "card"}', NULL, '\x7b22636c617373223a205b2275726c6c69622e6572726f72222c202255524c4572726f72225d2c2022617267756d656e7473223a205b5b22657863657074696f6e222c207b22636c617373223a205b226275696c74696e73222c2022436f6e6e656374696f6e526566757365644572726f72225d2c2022617267756d656e7473223a205b22313131222c20225c22526566757365645c22225d2c202261747472696275746573223a207b226572726e6f223a2022313131222c20227374726572726f72223a20225c22526566757365645c22227d7d2c205b2274657874222c20225b4572726e6f203131315d2052656675736564225d5d5d2c202261747472696275746573223a207b22726561736f6e223a205b22657863657074696f6e222c207b22636c617373223a205b226275696c74696e73222c2022436f6e6e656374696f6e526566757365644572726f72225d2c2022617267756d656e7473223a205b22313131222c20225c22526566757365645c22225d2c202261747472696275746573223a207b226572726e6f223a2022313131222c20227374726572726f72223a20225c22526566757365645c22227d7d2c205b2274657874222c20225b4572726e6f203131315d2052656675736564225d5d7d7d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 3, 'step', 'failed', '["parse", 1798914216.9716685, 1798914216.9946642]', '{"follows": "fetch"}', NULL, '\x7b22636c617373223a205b22707964616e7469635f636f72652e5f707964616e7469635f636f7265222c202256616c69646174696f6e4572726f72225d2c20227469746c65223a202253757265222c202270726f626c656d73223a205b7b2274797065223a2022626f6f6c5f70617273696e67222c20226c6f63223a205b226f6b225d2c20226d7367223a2022496e7075742073686f756c6420626520612076616c696420626f6f6c65616e2c20756e61626c6520746f20696e7465727072657420696e707574222c2022696e707574223a20225c22706572686170735c22222c2022637478223a207b7d7d5d2c202268696465735f696e707574223a2066616c73657d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 4, 'step', 'finished', '["invoice", 1798914216.9947479, 1798914216.997232]', '{"follows": "parse"}', NULL, '\x2273656e7422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 1, 'step', 'finished', '["first", 1798914217.042995, 1798914217.043222]', '{"after": "second", "at_rest": true}', NULL, '\x22666972737422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 2, 'step', 'finished', '["second", 1798914217.0429666, 1798914217.544171]', '{"at_rest": true, "began_before": 1}', NULL, '\x227365636f6e6422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 3, 'step', 'canceled', '["canceled", 1798914217.0429273, 1798914217.5469463]', '{}', NULL, '\x6e756c6c', '\x');
INSERT INTO released_ledger.journal VALUES (4, 1, 'step', 'finished', '["values", 1798914217.635905, 1798914217.6364996]', '{"follows": ""}', NULL, '\x5b22312e3130222c2230303030303030302d303030302d303030302d303030302d303030303030303030303031222c223c50757265506f736978506174683e222c225f773d3d222c6e756c6c2c22503144222c5b312c325d2c5b335d2c7b2231223a226f6e65222c22322c33223a6e756c6c7d2c7b2261223a327d2c5b315d2c7b2273697a65223a337d2c7b226e616d65223a22526578222c22747269636b73223a337d2c22323032362d31302d32355430323a33303a30302b30313a3030225d', '\x0a5b747275652c5b22636f6c6c656374696f6e222c226c697374222c5b5b227374616e64617264222c22446563696d616c222c22312e3130225d2c5b227374616e64617264222c2255554944222c2230303030303030302d303030302d303030302d303030302d303030303030303030303031225d2c5b227374616e64617264222c2250757265506f73697850617468222c222f61225d2c5b227374616e64617264222c226279746573222c222f773d3d225d2c5b496e66696e6974795d2c5b227374616e64617264222c2274696d6564656c7461222c38363430303030303030305d2c5b22636f6c6c656374696f6e222c226275696c74696e733a7475706c65222c5b5b5d2c5b5d5d5d2c5b22636f6c6c656374696f6e222c226275696c74696e733a736574222c5b5b335d5d5d2c5b226d617070696e67222c2264696374222c5b5b5b315d2c5b226f6e65225d5d2c5b5b22636f6c6c656374696f6e222c226275696c74696e733a7475706c65222c5b5b325d2c5b335d5d5d2c5b6e756c6c5d5d5d5d2c5b226d617070696e67222c22636f6c6c656374696f6e733a436f756e746572222c5b5b5b2261225d2c5b5d5d5d5d2c5b22636f6c6c656374696f6e222c22636f6c6c656374696f6e733a6465717565222c5b5b5d5d2c355d2c5b227265636f7264222c2274657374732e72656c65617365642e6a6f75726e616c733a50617263656c222c5b7b2273697a65223a5b226d656d626572222c2274657374732e72656c65617365642e6a6f75726e616c732e53697a65222c224c41524745225d7d2c5b5d5d5d2c5b227265636f7264222c2274657374732e72656c65617365642e73757370656e6465643a446f67222c5b7b226e616d65223a5b22526578225d2c22747269636b73223a5b335d7d2c5b5d5d5d2c5b227374616e64617264222c226461746574696d65222c5b22323032362d31302d32355430323a33303a30302b30313a3030222c312c224575726f70652f4265726c696e225d5d5d5d5d');
INSERT INTO released_ledger.journal VALUES (5, 1, 'wait', 'canceled', '["receive:early", 1798914217.9062188, 1798914217.9180322]', '{"follows": ""}', NULL, '\x6e756c6c', '\x');
INSERT INTO released_ledger.journal VALUES (6, 1, 'step', 'finished', '["header", 1798914218.013732, 1798914218.0138345]', '{"follows": ""}', NULL, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922', '\x0a7365616c65643a67414141414142724f55437154494c2d5a724a57664d54395654617370684f714c47734a5f5737306c4b6c764e6637325f6c466350766330754f6a6a4c5459786653475a363771376d4a5571377a51486266474966457839636d6530463978656e44457761434b386a3132376757444865424853624f674b6d4d346b4867644a5876793556524f6e325a514a7056787433723333376c5573376935764a685a4e4e6a30477568364e6d4938694f35706d754a53394c72673d');
INSERT INTO released_ledger.journal VALUES (7, 1, 'step', 'finished', '["header", 1798914218.062357, 1798914218.0624475]', '{"follows": ""}', NULL, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922', '\x0a7365616c65643a67414141414142724f554371426e3159666e614e42375a4f5a695546506b7a4d542d756d31574b384e7a636838387372434a5778484b4a396d76394d694a325a67505a70782d447934415747316d4d423864334b4177704b61497256506f38626c6c55596e7a546d32502d554358795a71743852375f6e5564305869746b6b6d6b4d637967477965797a5f544e47524d5a68633771467a7435414777767a41764841395a53762d3239547059554847735a516a644652513d');
INSERT INTO released_ledger.journal VALUES (11, 1, 'step', 'finished', '["build", 1798914218.1431022, 1798914218.4659374]', '{"follows": ""}', '\x7b22617267756d656e7473223a226436666532303065227d', '\x7b22737461747573223a302c227461696c223a226275696c74207468656e222c226c6f67223a7b226e616d65223a226275696c642e6c6f67222c227469746c65223a6e756c6c2c22757269223a2268747470733a2f2f6f6c642e6578616d706c652f6a6f62732f66696c65732f66696c65735f63653936613035363032376333373036393437663765303335373634666633622f66696c655f6a77657964613378787a7a7976676b7232323272716c727037772f6275696c642e6c6f67222c226465736372697074696f6e223a6e756c6c2c226d696d6554797065223a22746578742f706c61696e222c2273697a65223a31312c2269636f6e73223a6e756c6c2c22616e6e6f746174696f6e73223a6e756c6c2c225f6d657461223a6e756c6c2c2274797065223a227265736f757263655f6c696e6b227d7d', '\x0a5b747275652c5b227265636f7264222c226d63705f6a6f62732e68616e646c65722e636f6d6d616e64732e72756e6e696e672e436f6d6d616e64526573756c74222c5b7b226c6f67223a5b227265636f7264222c226d63705f74797065732e5f74797065732e5265736f757263654c696e6b222c5b7b7d2c5b22616e6e6f746174696f6e73222c226465736372697074696f6e222c2269636f6e73222c226d657461222c227469746c65225d5d5d7d2c5b5d5d5d5d');
INSERT INTO released_ledger.journal VALUES (11, 2, 'step', 'failed', '["lint", 1798914218.4697464, 1798914218.847787]', '{"follows": "build"}', NULL, '\x7b22636c617373223a205b226d63705f6a6f62732e6d6f64656c2e6572726f7273222c20224a6f624572726f72225d2c2022617267756d656e7473223a205b225c22636f6d6d616e645f6661696c65645c22222c20225c2254686520636f6d6d616e6420276c696e742720656e64656420776974682073746174757320332e5c5c6e497473206c617374206c696e657320776572653a5c5c6e6c696e746564207468656e5c22222c20225c224974732077686f6c65206f757470757420697320696e20746865206a6f6227732066696c65206c696e742e6c6f672e5c22225d2c202261747472696275746573223a207b22636f6465223a20225c22636f6d6d616e645f6661696c65645c22222c20226d657373616765223a20225c2254686520636f6d6d616e6420276c696e742720656e64656420776974682073746174757320332e5c5c6e497473206c617374206c696e657320776572653a5c5c6e6c696e746564207468656e5c22222c202268696e74223a20225c224974732077686f6c65206f757470757420697320696e20746865206a6f6227732066696c65206c696e742e6c6f672e5c22227d7d', '\x');
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.ledger_format VALUES (3);
INSERT INTO released_ledger.pauses VALUES ('old', 'queued', 1798914218.0856402);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'wait:a4388e5e053ca88f572c178756ee67e5', 0, '\x7b226174223a313739383931343231372e363736363734342c22756e74696c223a323538373331343231372e363736363734342c2266696e6765727072696e74223a22222c2269735f77686f6c65223a747275652c226c696d697473223a5b313739383931343231372e383634393836325d7d');
INSERT INTO released_ledger.payloads VALUES (5, 'wait:eff38880bd33968e9d65e886822065d2', 0, '\x7b226174223a313739383931343231372e393430393033322c22756e74696c223a323538373331343231372e3934303930332c2266696e6765727072696e74223a22222c2269735f77686f6c65223a747275652c226c696d697473223a5b323538373331343231372e3931303736315d7d');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (6, 'secrets', 0, '\x67414141414142724f554370747a734771315a4e5a366e456231546154637a474b47747950444443345a4a666c6f755f5f39545f68475270745170616473444551425553657372734f647931307769754f66546e7038764551705948505f4e3368474f55614448784e704d754d515454397056375758633d');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b227761697473223a66616c73657d');
INSERT INTO released_ledger.payloads VALUES (7, 'result', 0, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922');
INSERT INTO released_ledger.payloads VALUES (7, 'sealed', 0, '\x7b22726573756c74223a2032342c20227265706c79223a2038347d0a7365616c65643a67414141414142724f5543716f7674346e53454c566839766d494743426b4f734365464a6a7a6765314766597875665848595a3934615178744a6234563051315a6678726a5f34546836456d6f756350676872303038746934756e7a2d4e4c4c6667435030316b72567265464a495a7367514f496a38765a61414662436d6766427567384b73737868304a6e5961547a3832734b7557707472756b4c42546d3065714e5a4e384b7971696166504a4f5136674c6f697039733639536d68473733577a434441557348614b5533353667632d6d4a6675663068564c5a5a7671453772447130514a744555444b3279334d45794635487a325071685f484e2d4a30633938556f6c536461317a69366d3738377a536849346e46585a7137544467744b4e513d3d');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b227072696f72697479223a307d');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b227072696f72697479223a2d317d');
INSERT INTO released_ledger.payloads VALUES (10, 'arguments', 0, '\x7b227072696f72697479223a357d');
INSERT INTO released_ledger.payloads VALUES (11, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.processes VALUES ('vm:7872:6bac58', 'old', 1798914218.8893096, 1798914223.8893096, '{"kind":"script","machine":"vm","pid":7872,"folder":"/","started_at":1798914216.6999488,"tools":["asks_a_person","builds","falls_back","holds_a_secret","keeps_values","queued","races","times_out"],"slots":32,"slots_in_use":1,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["19d6caba45ac3084f822a751e0e6b55b","7967773e3e9646c1e38ddb21125535c8","887cce53afbe64c0b92bbd0d4f9c873f","a9cbca6695449472da95690ec2cb1136","c266828565ff0931061572ed0e2f0f5c","ddd365a185324f1145ae6b47a7bdbf5a","e16859f6515ba79c8a097386a6f7c9bf","f2ed7dc27aa287b44274825a41a1f17f"],"environment":"","takes_others":true}');
INSERT INTO released_ledger.stores VALUES ('old', '/tmp/tmprrz31cmz/journals-postgres');
SELECT pg_catalog.setval('released_ledger.job_numbers', 11, true);
ALTER TABLE ONLY released_ledger.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (subscription, event_id);
ALTER TABLE ONLY released_ledger.editions
    ADD CONSTRAINT editions_pkey PRIMARY KEY (server, tool, edition);
ALTER TABLE ONLY released_ledger.environment_rules
    ADD CONSTRAINT environment_rules_pkey PRIMARY KEY (server);
ALTER TABLE ONLY released_ledger.environments
    ADD CONSTRAINT environments_pkey PRIMARY KEY (server, id);
ALTER TABLE ONLY released_ledger.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (server, owner, "position");
ALTER TABLE ONLY released_ledger.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (server, owner);
ALTER TABLE ONLY released_ledger.file_holds
    ADD CONSTRAINT file_holds_pkey PRIMARY KEY (folder, job);
ALTER TABLE ONLY released_ledger.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (job, role, key);
ALTER TABLE ONLY released_ledger.format_writers
    ADD CONSTRAINT format_writers_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released_ledger.jobs
    ADD CONSTRAINT jobs_id_key UNIQUE (id);
ALTER TABLE ONLY released_ledger.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY released_ledger.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (job, "position");
ALTER TABLE ONLY released_ledger.ledger_format
    ADD CONSTRAINT ledger_format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released_ledger.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (job, key, "position");
ALTER TABLE ONLY released_ledger.overruns
    ADD CONSTRAINT overruns_pkey PRIMARY KEY (server, tool, job_id, fence);
ALTER TABLE ONLY released_ledger.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (server, tool);
ALTER TABLE ONLY released_ledger.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (job, name, part);
ALTER TABLE ONLY released_ledger.processes
    ADD CONSTRAINT processes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released_ledger.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (server, tool, expression, zone);
ALTER TABLE ONLY released_ledger.stores
    ADD CONSTRAINT stores_pkey PRIMARY KEY (server);
ALTER TABLE ONLY released_ledger.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_ledger.throttles
    ADD CONSTRAINT throttles_pkey PRIMARY KEY (server, name, "position");
CREATE INDEX deliveries_by_age ON released_ledger.deliveries USING btree (server, created_at);
CREATE INDEX deliveries_by_job ON released_ledger.deliveries USING btree (job_id) WHERE (job_id IS NOT NULL);
CREATE UNIQUE INDEX events_by_job ON released_ledger.events USING btree (job, sequence) WHERE (job IS NOT NULL);
CREATE UNIQUE INDEX events_by_key ON released_ledger.events USING btree (key) WHERE (key IS NOT NULL);
CREATE INDEX events_by_subject ON released_ledger.events USING btree (server, owner, subject, "position") WHERE (subject IS NOT NULL);
CREATE INDEX events_published ON released_ledger.events USING btree (server, at) WHERE (job IS NULL);
CREATE INDEX file_holds_by_job ON released_ledger.file_holds USING btree (job);
CREATE INDEX file_holds_due ON released_ledger.file_holds USING btree (server, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX files_by_slot ON released_ledger.files USING btree (slot);
CREATE INDEX jobs_by_dedupe_key ON released_ledger.jobs USING btree (dedupe_key) WHERE (dedupe_key IS NOT NULL);
CREATE UNIQUE INDEX jobs_by_key ON released_ledger.jobs USING btree (key) WHERE (key IS NOT NULL);
CREATE INDEX jobs_by_mailbox ON released_ledger.jobs USING btree (mailbox) WHERE (mailbox IS NOT NULL);
CREATE INDEX jobs_by_owner ON released_ledger.jobs USING btree (server, owner, status, number) WHERE ((owner <> ''::text) AND (root = ''::text));
CREATE INDEX jobs_by_parent ON released_ledger.jobs USING btree (parent) WHERE ((parent IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX jobs_by_status ON released_ledger.jobs USING btree (server, status, root, number, tool, parent) WHERE (server <> ''::text);
CREATE INDEX jobs_due ON released_ledger.jobs USING btree (server, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX jobs_ended ON released_ledger.jobs USING btree (server, ended_at, status, tool, created_at, root) WHERE (ended_at IS NOT NULL);
CREATE INDEX jobs_held ON released_ledger.jobs USING btree (server, tool) WHERE (worker IS NOT NULL);
CREATE UNIQUE INDEX jobs_holding ON released_ledger.jobs USING btree (holds) WHERE (holds IS NOT NULL);
CREATE INDEX jobs_in_line ON released_ledger.jobs USING btree (awaits, number) WHERE (awaits IS NOT NULL);
CREATE INDEX jobs_queued ON released_ledger.jobs USING btree (server, lane, priority DESC, queued_at, number) WHERE (lane IS NOT NULL);
CREATE INDEX subscriptions_by_expiry ON released_ledger.subscriptions USING btree (server, expires_at);
CREATE INDEX subscriptions_by_owner ON released_ledger.subscriptions USING btree (server, owner, expires_at);
CREATE INDEX throttles_by_expiry ON released_ledger.throttles USING btree (server, expires_at);
