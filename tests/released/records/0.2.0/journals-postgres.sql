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
INSERT INTO released_ledger.editions VALUES ('old', 'asks_a_person', 'e16859f6515ba79c8a097386a6f7c9bf', '[]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'builds', '887cce53afbe64c0b92bbd0d4f9c873f', '[]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'falls_back', '19d6caba45ac3084f822a751e0e6b55b', '[]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'holds_a_secret', 'f2ed7dc27aa287b44274825a41a1f17f', '["token","waits"]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'keeps_values', 'c266828565ff0931061572ed0e2f0f5c', '[]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'queued', '7967773e3e9646c1e38ddb21125535c8', '["priority"]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'races', 'ddd365a185324f1145ae6b47a7bdbf5a', '[]', 1799059316.110756);
INSERT INTO released_ledger.editions VALUES ('old', 'times_out', 'a9cbca6695449472da95690ec2cb1136', '[]', 1799059316.110756);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1799059316.121074, '{"eventId":"evt_2fqxaetj6buavw7gam42v5kntm_1","type":"job.created","jobId":"job_2fqxaetj6buavw7gam42v5kntm","sequence":1,"timestamp":"2027-01-04T10:41:56.121Z","tool":"falls_back"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1799059316.121074, '{"eventId":"evt_2fqxaetj6buavw7gam42v5kntm_2","type":"job.started","jobId":"job_2fqxaetj6buavw7gam42v5kntm","sequence":2,"timestamp":"2027-01-04T10:41:56.121Z","summary":"falls_back"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.input_required', 1799059316.1325898, '{"eventId":"evt_2fqxaetj6buavw7gam42v5kntm_3","type":"job.input_required","jobId":"job_2fqxaetj6buavw7gam42v5kntm","sequence":3,"timestamp":"2027-01-04T10:41:56.132Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 2, 1, NULL, NULL, 'job.created', 1799059316.1400175, '{"eventId":"evt_fvpvg3q4gl4zriosbnbtlqdih5_1","type":"job.created","jobId":"job_fvpvg3q4gl4zriosbnbtlqdih5","sequence":1,"timestamp":"2027-01-04T10:41:56.140Z","tool":"races"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 2, 2, NULL, NULL, 'job.started', 1799059316.1400175, '{"eventId":"evt_fvpvg3q4gl4zriosbnbtlqdih5_2","type":"job.started","jobId":"job_fvpvg3q4gl4zriosbnbtlqdih5","sequence":2,"timestamp":"2027-01-04T10:41:56.140Z","summary":"The first to begin loses, so an attempt that ignored the order would have another winner."}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 3, NULL, NULL, 'job.input_required', 1799059316.644925, '{"eventId":"evt_fvpvg3q4gl4zriosbnbtlqdih5_3","type":"job.input_required","jobId":"job_fvpvg3q4gl4zriosbnbtlqdih5","sequence":3,"timestamp":"2027-01-04T10:41:56.644Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 3, 1, NULL, NULL, 'job.created', 1799059316.6516554, '{"eventId":"evt_rsngqgmcw42rv5nayeg6ewvql7_1","type":"job.created","jobId":"job_rsngqgmcw42rv5nayeg6ewvql7","sequence":1,"timestamp":"2027-01-04T10:41:56.651Z","tool":"asks_a_person"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 3, 2, NULL, NULL, 'job.started', 1799059316.6516554, '{"eventId":"evt_rsngqgmcw42rv5nayeg6ewvql7_2","type":"job.started","jobId":"job_rsngqgmcw42rv5nayeg6ewvql7","sequence":2,"timestamp":"2027-01-04T10:41:56.651Z","summary":"asks_a_person"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 3, NULL, NULL, 'job.input_required', 1799059316.654635, '{"eventId":"evt_rsngqgmcw42rv5nayeg6ewvql7_3","type":"job.input_required","jobId":"job_rsngqgmcw42rv5nayeg6ewvql7","sequence":3,"timestamp":"2027-01-04T10:41:56.654Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 4, 1, NULL, NULL, 'job.created', 1799059316.6661847, '{"eventId":"evt_adwrq5i7rwi3jvc6opxgj2lcv7_1","type":"job.created","jobId":"job_adwrq5i7rwi3jvc6opxgj2lcv7","sequence":1,"timestamp":"2027-01-04T10:41:56.666Z","tool":"keeps_values"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 4, 2, NULL, NULL, 'job.started', 1799059316.6661847, '{"eventId":"evt_adwrq5i7rwi3jvc6opxgj2lcv7_2","type":"job.started","jobId":"job_adwrq5i7rwi3jvc6opxgj2lcv7","sequence":2,"timestamp":"2027-01-04T10:41:56.666Z","summary":"keeps_values"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 3, NULL, NULL, 'job.input_required', 1799059316.670178, '{"eventId":"evt_adwrq5i7rwi3jvc6opxgj2lcv7_3","type":"job.input_required","jobId":"job_adwrq5i7rwi3jvc6opxgj2lcv7","sequence":3,"timestamp":"2027-01-04T10:41:56.670Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 5, 1, NULL, NULL, 'job.created', 1799059316.6798368, '{"eventId":"evt_lz45sgaep2augcpxexb4ppg77j_1","type":"job.created","jobId":"job_lz45sgaep2augcpxexb4ppg77j","sequence":1,"timestamp":"2027-01-04T10:41:56.679Z","tool":"times_out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 5, 2, NULL, NULL, 'job.started', 1799059316.6798368, '{"eventId":"evt_lz45sgaep2augcpxexb4ppg77j_2","type":"job.started","jobId":"job_lz45sgaep2augcpxexb4ppg77j","sequence":2,"timestamp":"2027-01-04T10:41:56.679Z","summary":"times_out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 3, NULL, NULL, 'job.suspended', 1799059316.685229, '{"eventId":"evt_lz45sgaep2augcpxexb4ppg77j_3","type":"job.suspended","jobId":"job_lz45sgaep2augcpxexb4ppg77j","sequence":3,"timestamp":"2027-01-04T10:41:56.685Z","reason":"message","until":"2027-01-04T10:41:56.879Z","message":"Waiting for ''early''."}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 4, NULL, NULL, 'job.resumed', 1799059316.8806207, '{"eventId":"evt_lz45sgaep2augcpxexb4ppg77j_4","type":"job.resumed","jobId":"job_lz45sgaep2augcpxexb4ppg77j","sequence":4,"timestamp":"2027-01-04T10:41:56.880Z"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 5, NULL, NULL, 'job.progress', 1799059316.887444, '{"eventId":"evt_lz45sgaep2augcpxexb4ppg77j_5","type":"job.progress","jobId":"job_lz45sgaep2augcpxexb4ppg77j","sequence":5,"timestamp":"2027-01-04T10:41:56.887Z","percentage":0,"stage":"Timed out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 5, 6, NULL, NULL, 'job.suspended', 1799059316.8914726, '{"eventId":"evt_lz45sgaep2augcpxexb4ppg77j_6","type":"job.suspended","jobId":"job_lz45sgaep2augcpxexb4ppg77j","sequence":6,"timestamp":"2027-01-04T10:41:56.891Z","reason":"message","until":"2051-12-29T10:41:56.886Z","message":"Waiting for ''late''."}', 2);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 1, NULL, NULL, 'job.created', 1799059316.896552, '{"eventId":"evt_kd5el3ma7enmgiwvgtfg27p3ta_1","type":"job.created","jobId":"job_kd5el3ma7enmgiwvgtfg27p3ta","sequence":1,"timestamp":"2027-01-04T10:41:56.896Z","tool":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 2, NULL, NULL, 'job.started', 1799059316.896552, '{"eventId":"evt_kd5el3ma7enmgiwvgtfg27p3ta_2","type":"job.started","jobId":"job_kd5el3ma7enmgiwvgtfg27p3ta","sequence":2,"timestamp":"2027-01-04T10:41:56.896Z","summary":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 6, 3, NULL, NULL, 'job.input_required', 1799059316.9016945, '{"eventId":"evt_kd5el3ma7enmgiwvgtfg27p3ta_3","type":"job.input_required","jobId":"job_kd5el3ma7enmgiwvgtfg27p3ta","sequence":3,"timestamp":"2027-01-04T10:41:56.901Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 1, NULL, NULL, 'job.created', 1799059316.909063, '{"eventId":"evt_qvnbjc6vn3iywstxvkac776rw7_1","type":"job.created","jobId":"job_qvnbjc6vn3iywstxvkac776rw7","sequence":1,"timestamp":"2027-01-04T10:41:56.909Z","tool":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 2, NULL, NULL, 'job.started', 1799059316.909063, '{"eventId":"evt_qvnbjc6vn3iywstxvkac776rw7_2","type":"job.started","jobId":"job_qvnbjc6vn3iywstxvkac776rw7","sequence":2,"timestamp":"2027-01-04T10:41:56.909Z","summary":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 7, 3, NULL, NULL, 'job.completed', 1799059316.9126003, '{"eventId":"evt_qvnbjc6vn3iywstxvkac776rw7_3","type":"job.completed","jobId":"job_qvnbjc6vn3iywstxvkac776rw7","sequence":3,"timestamp":"2027-01-04T10:41:56.912Z","resultResourceId":"job://job_qvnbjc6vn3iywstxvkac776rw7/result"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 1, NULL, NULL, 'job.created', 1799059316.9215314, '{"eventId":"evt_osnpf4rjswqsjh52jfeyhcasnv_1","type":"job.created","jobId":"job_osnpf4rjswqsjh52jfeyhcasnv","sequence":1,"timestamp":"2027-01-04T10:41:56.921Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 9, 1, NULL, NULL, 'job.created', 1799059316.9237876, '{"eventId":"evt_4mkfsos7wma6ro4uk5cwx3o5el_1","type":"job.created","jobId":"job_4mkfsos7wma6ro4uk5cwx3o5el","sequence":1,"timestamp":"2027-01-04T10:41:56.923Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 10, 1, NULL, NULL, 'job.created', 1799059316.9256625, '{"eventId":"evt_k6svkd7nozp7wer6ohayjoeovr_1","type":"job.created","jobId":"job_k6svkd7nozp7wer6ohayjoeovr","sequence":1,"timestamp":"2027-01-04T10:41:56.925Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, 11, 1, NULL, NULL, 'job.created', 1799059316.9268694, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_1","type":"job.created","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":1,"timestamp":"2027-01-04T10:41:56.926Z","tool":"builds"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, 11, 2, NULL, NULL, 'job.started', 1799059316.9268694, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_2","type":"job.started","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":2,"timestamp":"2027-01-04T10:41:56.926Z","summary":"builds"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, 11, 3, NULL, '4ebb81b90bcec2aa2691b63b66a47cd3 ae648b6bcbdeb9fddb15774a581c438b 4ebb81b90bce', 'job.partial', 1799059316.9629734, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_3","type":"job.partial","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":3,"timestamp":"2027-01-04T10:41:56.962Z","key":"build","data":"built then","log":"build.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, 11, 4, NULL, NULL, 'job.file', 1799059316.970367, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_4","type":"job.file","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":4,"timestamp":"2027-01-04T10:41:56.970Z","name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_8b70cc30a580af65671b8740c2a2b02f/file_ep45dtxysb3vipn6zghl45rxnh/build.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 32, 11, 5, NULL, '7c97851f19f32e2880e6e782d58d5825 1d28595a968bf26463e7cfa802172668 7c97851f19f3', 'job.partial', 1799059317.0095356, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_5","type":"job.partial","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":5,"timestamp":"2027-01-04T10:41:57.009Z","key":"lint","data":"linted then","log":"lint.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 33, 11, 6, NULL, NULL, 'job.file', 1799059317.0143616, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_6","type":"job.file","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":6,"timestamp":"2027-01-04T10:41:57.014Z","name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_8b70cc30a580af65671b8740c2a2b02f/file_xw5lhcuxkpnvpweeqeqaw6pais/lint.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 34, 11, 7, NULL, 'ecfd160805b1b0481fd0793c745be3b4 56dff144fb2fb0d56a68d7e552851d75 ecfd160805b1', 'job.partial', 1799059317.165156, '{"eventId":"evt_evyk76smim36xnbvathf32mm5p_7","type":"job.partial","jobId":"job_evyk76smim36xnbvathf32mm5p","sequence":7,"timestamp":"2027-01-04T10:41:57.165Z","key":"test","data":"tested then","log":"test.log"}', NULL);
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 34, 0, 10);
INSERT INTO released_ledger.file_holds VALUES ('files_8b70cc30a580af65671b8740c2a2b02f', 'job_evyk76smim36xnbvathf32mm5p', 'old', '', NULL);
INSERT INTO released_ledger.files VALUES (11, 'attached', 'build.log', 0, 'file_ep45dtxysb3vipn6zghl45rxnh', '{"folder":"files_8b70cc30a580af65671b8740c2a2b02f","slot":"file_ep45dtxysb3vipn6zghl45rxnh","version":"v_djdloagfxc6luogfrep2njzact","name":"build.log","mime_type":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_8b70cc30a580af65671b8740c2a2b02f/file_ep45dtxysb3vipn6zghl45rxnh/build.log"}');
INSERT INTO released_ledger.files VALUES (11, 'attached', 'lint.log', 1, 'file_xw5lhcuxkpnvpweeqeqaw6pais', '{"folder":"files_8b70cc30a580af65671b8740c2a2b02f","slot":"file_xw5lhcuxkpnvpweeqeqaw6pais","version":"v_yrrb3owzl6z7ossvoifmgxgz73","name":"lint.log","mime_type":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_8b70cc30a580af65671b8740c2a2b02f/file_xw5lhcuxkpnvpweeqeqaw6pais/lint.log"}');
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.format_writers VALUES (3, 3);
INSERT INTO released_ledger.jobs VALUES (1, 'job_2fqxaetj6buavw7gam42v5kntm', 'old', '"ann"', 'falls_back', NULL, 1799059316.121074, 'waiting', 3, 'd7496a8562d642792875bcb56e540b86', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_2fqxaetj6buavw7gam42v5kntm","tool":"falls_back","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:56.132Z","createdAt":"2027-01-04T10:41:56.121Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"ba1c4cae29613410a3f422a3ba12db72","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659316.132589}}}', 4952659316.132589, NULL, '', NULL, NULL, 'ec8b968a4eaacc80d338f3ebad626f39', 0);
INSERT INTO released_ledger.jobs VALUES (2, 'job_fvpvg3q4gl4zriosbnbtlqdih5', 'old', '"ann"', 'races', NULL, 1799059316.1400175, 'waiting', 3, 'abd50637e4e321d82ed495c3aa581b18', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_fvpvg3q4gl4zriosbnbtlqdih5","tool":"races","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:56.644Z","createdAt":"2027-01-04T10:41:56.140Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"b5831f74f10f98fb5d77fb780cf05025","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659316.644925}}}', 4952659316.644925, NULL, '', NULL, NULL, '1123a6c7010a837b4dcaba9ef7ef7cda', 0);
INSERT INTO released_ledger.jobs VALUES (3, 'job_rsngqgmcw42rv5nayeg6ewvql7', 'old', '"ann"', 'asks_a_person', NULL, 1799059316.6516554, 'waiting', 3, 'd07041768f40c306f47ceb042dd26744', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_rsngqgmcw42rv5nayeg6ewvql7","tool":"asks_a_person","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:56.654Z","createdAt":"2027-01-04T10:41:56.651Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"cc6f5ff704f4492534771d30124283ab","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user","expires_at":4952659316.654634,"form_token":"be02c45f6dd8259cf88b4007347164ab"}}}', 4952659316.654634, NULL, '', NULL, NULL, '22cb5270983f5293b7b7e9e998c48f21', 0);
INSERT INTO released_ledger.jobs VALUES (4, 'job_adwrq5i7rwi3jvc6opxgj2lcv7', 'old', '"ann"', 'keeps_values', NULL, 1799059316.6661847, 'waiting', 3, '70b823dbdce56f2430a6847c878f6312', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_adwrq5i7rwi3jvc6opxgj2lcv7","tool":"keeps_values","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:56.670Z","createdAt":"2027-01-04T10:41:56.666Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"bcd7bdef7da5c25d6e5e1338fe54d5f4","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659316.670177}}}', 4952659316.670177, NULL, '', NULL, NULL, 'baf56caa071f51de512cb6fde5a2dc99', 0);
INSERT INTO released_ledger.jobs VALUES (5, 'job_lz45sgaep2augcpxexb4ppg77j', 'old', '"ann"', 'times_out', NULL, 1799059316.6798368, 'running', 6, '5189d691196111df5242043a257b3d72', NULL, NULL, NULL, 6, NULL, NULL, '{"jobId":"job_lz45sgaep2augcpxexb4ppg77j","tool":"times_out","status":"running","percentage":0,"attempt":2,"sequence":6,"updatedAt":"2027-01-04T10:41:56.891Z","createdAt":"2027-01-04T10:41:56.679Z","stage":"Timed out","waitingFor":"message","message":"Waiting for ''late''.","wakesAt":"2051-12-29T10:41:56.886Z"}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"4afba04f1b6392b16e708a1d2c72df64","stages":["Timed out"],"has_waited":true,"suspension":{"answers":[],"signals":["8b103e7c612e1838c678b8aa3aadfa19"],"until":2587459316.8865414,"reason":"message","message":"Waiting for ''late''."}}', 2587459316.8865414, NULL, '', NULL, NULL, 'effcbd7c1e5cc912efe3ba659859f70e', 0);
INSERT INTO released_ledger.jobs VALUES (7, 'job_qvnbjc6vn3iywstxvkac776rw7', 'old', '"ann"', 'holds_a_secret', NULL, 1799059316.909063, 'completed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1799059316.9126003, '{"jobId":"job_qvnbjc6vn3iywstxvkac776rw7","tool":"holds_a_secret","status":"completed","percentage":100,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:56.912Z","createdAt":"2027-01-04T10:41:56.909Z","resultResourceId":"job://job_qvnbjc6vn3iywstxvkac776rw7/result"}', '{"fingerprint":"21b8efa1101cbb78fab04c4f437db4bf","has_secrets":true,"terms":["token","waits"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"mailbox_secret":"1db135fd4469d3a1cf45d2332ff3a8a6","has_steps":true,"sizes":{"result":35,"sealed":327},"sealed_sizes":{"result":24,"reply":84}}', NULL, NULL, '', NULL, NULL, '9302655c4779bb4eb6ebb59f5edb99c1', 0);
INSERT INTO released_ledger.jobs VALUES (6, 'job_kd5el3ma7enmgiwvgtfg27p3ta', 'old', '"ann"', 'holds_a_secret', NULL, 1799059316.896552, 'waiting', 3, '646c1fb2b995494a9ce44ed59e6fb2c7', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_kd5el3ma7enmgiwvgtfg27p3ta","tool":"holds_a_secret","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:56.901Z","createdAt":"2027-01-04T10:41:56.896Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"cleanup":false,"mailbox_secret":"2d4c58fa9d8d1f45575134486e7b9cf6","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659316.901694,"public_key":"364443ecf4e32d9d74402c350d6f3f4009c0878041919cb369b435ad623ea022"}}}', 4952659316.901694, NULL, '', NULL, NULL, 'fd9e7cde1919255de1454c6392817423', 0);
INSERT INTO released_ledger.jobs VALUES (8, 'job_osnpf4rjswqsjh52jfeyhcasnv', 'old', '"ann"', 'queued', NULL, 1799059316.9215314, 'pending', 1, 'ee3c0d88cd978e802e2a624004d755be', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1799059316.9215314, NULL, 1, NULL, NULL, '{"jobId":"job_osnpf4rjswqsjh52jfeyhcasnv","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:56.921Z","createdAt":"2027-01-04T10:41:56.921Z"}', '{"fingerprint":"d5206e28295702a8062da9bb65de5c65","terms":["priority"]}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (9, 'job_4mkfsos7wma6ro4uk5cwx3o5el', 'old', '"ann"', 'queued', NULL, 1799059316.9237876, 'pending', 1, '3784bcdb2786e34c0f1e8a818775a572', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1799059316.9237876, NULL, 1, NULL, NULL, '{"jobId":"job_4mkfsos7wma6ro4uk5cwx3o5el","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:56.923Z","createdAt":"2027-01-04T10:41:56.923Z"}', '{"fingerprint":"aa51c8eeba0bad508971a80c2ddd9986","terms":["priority"],"priority":-1}', NULL, NULL, '', NULL, NULL, NULL, -1);
INSERT INTO released_ledger.jobs VALUES (10, 'job_k6svkd7nozp7wer6ohayjoeovr', 'old', '"ann"', 'queued', NULL, 1799059316.9256625, 'pending', 1, '989fd466e04555ddbe9d91dedbc2a82e', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1799059316.9256625, NULL, 1, NULL, NULL, '{"jobId":"job_k6svkd7nozp7wer6ohayjoeovr","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:56.925Z","createdAt":"2027-01-04T10:41:56.925Z"}', '{"fingerprint":"a791d2b0f6486dff139831e1ee1f1303","terms":["priority"],"priority":5}', NULL, NULL, '', NULL, NULL, NULL, 5);
INSERT INTO released_ledger.jobs VALUES (11, 'job_evyk76smim36xnbvathf32mm5p', 'old', '"ann"', 'builds', NULL, 1799059316.9268694, 'running', 7, 'f34f09fcec35fc03d634fe5172490ce2', NULL, NULL, 'vm:17765:9be8ec', 2, NULL, NULL, '{"jobId":"job_evyk76smim36xnbvathf32mm5p","tool":"builds","status":"running","percentage":0,"attempt":1,"sequence":7,"updatedAt":"2027-01-04T10:41:57.165Z","createdAt":"2027-01-04T10:41:56.926Z","files":[{"name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_8b70cc30a580af65671b8740c2a2b02f/file_ep45dtxysb3vipn6zghl45rxnh/build.log"},{"name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_8b70cc30a580af65671b8740c2a2b02f/file_xw5lhcuxkpnvpweeqeqaw6pais/lint.log"}]}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1799059321.9268694,"recover":3,"cleanup":false,"mailbox_secret":"746616bc56696e66dfd71481aa11af43","writes":8,"has_partials":true,"has_commands":true,"file_totals":[2,23],"has_steps":true}', 1799059321.9268694, NULL, '', NULL, NULL, '1f0e85af39d73dda6e981c1b9cae2cd9', 0);
INSERT INTO released_ledger.journal VALUES (1, 1, 'step', 'failed', '["card", 1799059316.1260724, 1799059316.1261027]', '{"follows": ""}', NULL, '\x7b22636c617373223a205b2274657374732e72656c65617365642e6a6f75726e616c73222c20224465636c696e6564225d2c2022617267756d656e7473223a205b225c22352063656e74735c22225d2c202261747472696275746573223a207b2263656e7473223a202235227d7d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 2, 'step', 'failed', '["fetch", 1799059316.126144, 1799059316.1293097]', '{"follows": "card"}', NULL, '\x7b22636c617373223a205b2275726c6c69622e6572726f72222c202255524c4572726f72225d2c2022617267756d656e7473223a205b5b22657863657074696f6e222c207b22636c617373223a205b226275696c74696e73222c2022436f6e6e656374696f6e526566757365644572726f72225d2c2022617267756d656e7473223a205b22313131222c20225c22526566757365645c22225d2c202261747472696275746573223a207b226572726e6f223a2022313131222c20227374726572726f72223a20225c22526566757365645c22227d7d2c205b2274657874222c20225b4572726e6f203131315d2052656675736564225d5d5d2c202261747472696275746573223a207b22726561736f6e223a205b22657863657074696f6e222c207b22636c617373223a205b226275696c74696e73222c2022436f6e6e656374696f6e526566757365644572726f72225d2c2022617267756d656e7473223a205b22313131222c20225c22526566757365645c22225d2c202261747472696275746573223a207b226572726e6f223a2022313131222c20227374726572726f72223a20225c22526566757365645c22227d7d2c205b2274657874222c20225b4572726e6f203131315d2052656675736564225d5d7d7d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 3, 'step', 'failed', '["parse", 1799059316.1293564, 1799059316.1302567]', '{"follows": "fetch"}', NULL, '\x7b22636c617373223a205b22707964616e7469635f636f72652e5f707964616e7469635f636f7265222c202256616c69646174696f6e4572726f72225d2c20227469746c65223a202253757265222c202270726f626c656d73223a205b7b2274797065223a2022626f6f6c5f70617273696e67222c20226c6f63223a205b226f6b225d2c20226d7367223a2022496e7075742073686f756c6420626520612076616c696420626f6f6c65616e2c20756e61626c6520746f20696e7465727072657420696e707574222c2022696e707574223a20225c22706572686170735c22222c2022637478223a207b7d7d5d2c202268696465735f696e707574223a2066616c73657d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 4, 'step', 'finished', '["invoice", 1799059316.130302, 1799059316.130896]', '{"follows": "parse"}', NULL, '\x2273656e7422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 1, 'step', 'finished', '["first", 1799059316.1416576, 1799059316.1418433]', '{"after": "second", "at_rest": true}', NULL, '\x22666972737422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 2, 'step', 'finished', '["second", 1799059316.1416397, 1799059316.642047]', '{"at_rest": true, "began_before": 1}', NULL, '\x227365636f6e6422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 3, 'step', 'canceled', '["canceled", 1799059316.1416132, 1799059316.6433918]', '{}', NULL, '\x6e756c6c', '\x');
INSERT INTO released_ledger.journal VALUES (4, 1, 'step', 'finished', '["values", 1799059316.6675878, 1799059316.6680543]', '{"follows": ""}', NULL, '\x5b22312e3130222c2230303030303030302d303030302d303030302d303030302d303030303030303030303031222c223c50757265506f736978506174683e222c225f773d3d222c6e756c6c2c22503144222c5b312c325d2c5b335d2c7b2231223a226f6e65222c22322c33223a6e756c6c7d2c7b2261223a327d2c5b315d2c7b2273697a65223a337d2c7b226e616d65223a22526578222c22747269636b73223a337d2c22323032362d31302d32355430323a33303a30302b30313a3030225d', '\x0a5b747275652c5b22636f6c6c656374696f6e222c226c697374222c5b5b227374616e64617264222c22446563696d616c222c22312e3130225d2c5b227374616e64617264222c2255554944222c2230303030303030302d303030302d303030302d303030302d303030303030303030303031225d2c5b227374616e64617264222c2250757265506f73697850617468222c222f61225d2c5b227374616e64617264222c226279746573222c222f773d3d225d2c5b496e66696e6974795d2c5b227374616e64617264222c2274696d6564656c7461222c38363430303030303030305d2c5b22636f6c6c656374696f6e222c226275696c74696e733a7475706c65222c5b5b5d2c5b5d5d5d2c5b22636f6c6c656374696f6e222c226275696c74696e733a736574222c5b5b335d5d5d2c5b226d617070696e67222c2264696374222c5b5b5b315d2c5b226f6e65225d5d2c5b5b22636f6c6c656374696f6e222c226275696c74696e733a7475706c65222c5b5b325d2c5b335d5d5d2c5b6e756c6c5d5d5d5d2c5b226d617070696e67222c22636f6c6c656374696f6e733a436f756e746572222c5b5b5b2261225d2c5b5d5d5d5d2c5b22636f6c6c656374696f6e222c22636f6c6c656374696f6e733a6465717565222c5b5b5d5d2c355d2c5b227265636f7264222c2274657374732e72656c65617365642e6a6f75726e616c733a50617263656c222c5b7b2273697a65223a5b226d656d626572222c2274657374732e72656c65617365642e6a6f75726e616c732e53697a65222c224c41524745225d7d2c5b5d5d5d2c5b227265636f7264222c2274657374732e72656c65617365642e73757370656e6465643a446f67222c5b7b226e616d65223a5b22526578225d2c22747269636b73223a5b335d7d2c5b5d5d5d2c5b227374616e64617264222c226461746574696d65222c5b22323032362d31302d32355430323a33303a30302b30313a3030222c312c224575726f70652f4265726c696e225d5d5d5d5d');
INSERT INTO released_ledger.journal VALUES (5, 1, 'wait', 'canceled', '["receive:early", 1799059316.8861842, 1799059316.8872533]', '{"follows": ""}', NULL, '\x6e756c6c', '\x');
INSERT INTO released_ledger.journal VALUES (6, 1, 'step', 'finished', '["header", 1799059316.8996408, 1799059316.8997087]', '{"follows": ""}', NULL, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922', '\x0a7365616c65643a67414141414142724f3364306f50346547545165344c2d634d314979537368787a7648366e483454756d7a536557656d48674e7947534f496664642d686a51776d6632413578715a393767746f62593567564558756750777058646c36384147415034666d43684171463656355864493179694a6c38674e76644f50334b7a4a4a70393279714e6853784e396a51497a424a686634467a443752335334306b454663746a586843776362675f727934424853394b786b633d');
INSERT INTO released_ledger.journal VALUES (7, 1, 'step', 'finished', '["header", 1799059316.9114833, 1799059316.9115438]', '{"follows": ""}', NULL, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922', '\x0a7365616c65643a67414141414142724f33643053443741347456454a54715f304b734a706652434c46783674486133634241455a77764f57557559564c5331526b75536237564c6f4d4d7265735646667a4273677734727a505a554c48663930304a66425465346d7973394f7830623844466e4d516d6259556d3544705168504d52423256724d5f4c59633458454a45315076545330774f6d464c55367143797a6131394d6346384e7331314759486e6975375251546e4c67327268504d3d');
INSERT INTO released_ledger.journal VALUES (11, 1, 'step', 'finished', '["build", 1799059316.928261, 1799059316.9742718]', '{"follows": ""}', '\x7b22617267756d656e7473223a226436666532303065227d', '\x7b22737461747573223a302c227461696c223a226275696c74207468656e222c226c6f67223a7b226e616d65223a226275696c642e6c6f67222c227469746c65223a6e756c6c2c22757269223a2268747470733a2f2f6f6c642e6578616d706c652f6a6f62732f66696c65732f66696c65735f38623730636333306135383061663635363731623837343063326132623032662f66696c655f65703435647478797362337669706e367a67686c343572786e682f6275696c642e6c6f67222c226465736372697074696f6e223a6e756c6c2c226d696d6554797065223a22746578742f706c61696e222c2273697a65223a31312c2269636f6e73223a6e756c6c2c22616e6e6f746174696f6e73223a6e756c6c2c225f6d657461223a6e756c6c2c2274797065223a227265736f757263655f6c696e6b227d7d', '\x0a5b747275652c5b227265636f7264222c226d63705f6a6f62732e68616e646c65722e636f6d6d616e64732e72756e6e696e672e436f6d6d616e64526573756c74222c5b7b226c6f67223a5b227265636f7264222c226d63705f74797065732e5f74797065732e5265736f757263654c696e6b222c5b7b7d2c5b22616e6e6f746174696f6e73222c226465736372697074696f6e222c2269636f6e73222c226d657461222c227469746c65225d5d5d7d2c5b5d5d5d5d');
INSERT INTO released_ledger.journal VALUES (11, 2, 'step', 'failed', '["lint", 1799059316.975728, 1799059317.0268884]', '{"follows": "build"}', NULL, '\x7b22636c617373223a205b226d63705f6a6f62732e6d6f64656c2e6572726f7273222c20224a6f624572726f72225d2c2022617267756d656e7473223a205b225c22636f6d6d616e645f6661696c65645c22222c20225c2254686520636f6d6d616e6420276c696e742720656e64656420776974682073746174757320332e5c5c6e497473206c617374206c696e657320776572653a5c5c6e6c696e746564207468656e5c22222c20225c224974732077686f6c65206f757470757420697320696e20746865206a6f6227732066696c65206c696e742e6c6f672e5c22225d2c202261747472696275746573223a207b22636f6465223a20225c22636f6d6d616e645f6661696c65645c22222c20226d657373616765223a20225c2254686520636f6d6d616e6420276c696e742720656e64656420776974682073746174757320332e5c5c6e497473206c617374206c696e657320776572653a5c5c6e6c696e746564207468656e5c22222c202268696e74223a20225c224974732077686f6c65206f757470757420697320696e20746865206a6f6227732066696c65206c696e742e6c6f672e5c22227d7d', '\x');
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.ledger_format VALUES (3);
INSERT INTO released_ledger.pauses VALUES ('old', 'queued', 1799059316.9207315);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'wait:a4388e5e053ca88f572c178756ee67e5', 0, '\x7b226174223a313739393035393331362e363831333636342c22756e74696c223a323538373435393331362e363831333636342c2266696e6765727072696e74223a22222c2269735f77686f6c65223a747275652c226c696d697473223a5b313739393035393331362e383739373836335d7d');
INSERT INTO released_ledger.payloads VALUES (5, 'wait:eff38880bd33968e9d65e886822065d2', 0, '\x7b226174223a313739393035393331362e3838383735332c22756e74696c223a323538373435393331362e3838383735332c2266696e6765727072696e74223a22222c2269735f77686f6c65223a747275652c226c696d697473223a5b323538373435393331362e383836353431345d7d');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (6, 'secrets', 0, '\x67414141414142724f336430573533644e3745483152385734356c586c79383630484f526147415064645a30444e6d45575556734b75755a5478516d625142503252497477476c38705749753468615a345842653849646e6a4a2d6c736670796a3673616451624a366175794f31797663686c393634733d');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b227761697473223a66616c73657d');
INSERT INTO released_ledger.payloads VALUES (7, 'result', 0, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922');
INSERT INTO released_ledger.payloads VALUES (7, 'sealed', 0, '\x7b22726573756c74223a2032342c20227265706c79223a2038347d0a7365616c65643a67414141414142724f336430346f6f69327450724e493874627a4a47487636337a642d39694f694754356e6269466977452d4976316a436443676b546150367679494f3631554d554e395975597867544b4b67555f6244524d726674336534634e4b42694961365244773431664c3236485a3150505036706f6c782d5156576a7a4c4b7763695f584b49506d4e6f384870452d50426141774e2d686b694368775178562d766d6f784b7236526732666649345f696e674a6674505654694e33464a567134395941577637334d6b464b336d566466576a58727130547a654258747466587779514e304e5336772d5555657635795a5575316b394f4a7451706e527934427248736f7a736a34416d647a50313951657664574f463879525563463933773d3d');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b227072696f72697479223a307d');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b227072696f72697479223a2d317d');
INSERT INTO released_ledger.payloads VALUES (10, 'arguments', 0, '\x7b227072696f72697479223a357d');
INSERT INTO released_ledger.payloads VALUES (11, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.processes VALUES ('vm:17765:9be8ec', 'old', 1799059316.2273035, 1799059321.2273035, '{"kind":"script","machine":"vm","pid":17765,"folder":"/","started_at":1799059316.0743897,"tools":["asks_a_person","builds","falls_back","holds_a_secret","keeps_values","queued","races","times_out"],"slots":32,"slots_in_use":1,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["19d6caba45ac3084f822a751e0e6b55b","7967773e3e9646c1e38ddb21125535c8","887cce53afbe64c0b92bbd0d4f9c873f","a9cbca6695449472da95690ec2cb1136","c266828565ff0931061572ed0e2f0f5c","ddd365a185324f1145ae6b47a7bdbf5a","e16859f6515ba79c8a097386a6f7c9bf","f2ed7dc27aa287b44274825a41a1f17f"],"environment":"","takes_others":true}');
INSERT INTO released_ledger.stores VALUES ('old', '/tmp/tmp_ormtz5z/journals-postgres');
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
