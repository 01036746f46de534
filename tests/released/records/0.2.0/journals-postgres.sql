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
INSERT INTO released_ledger.editions VALUES ('old', 'asks_a_person', 'e16859f6515ba79c8a097386a6f7c9bf', '[]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'builds', '887cce53afbe64c0b92bbd0d4f9c873f', '[]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'falls_back', '19d6caba45ac3084f822a751e0e6b55b', '[]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'holds_a_secret', 'f2ed7dc27aa287b44274825a41a1f17f', '["token","waits"]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'keeps_values', 'c266828565ff0931061572ed0e2f0f5c', '[]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'queued', '7967773e3e9646c1e38ddb21125535c8', '["priority"]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'races', 'ddd365a185324f1145ae6b47a7bdbf5a', '[]', 1798916167.7664576);
INSERT INTO released_ledger.editions VALUES ('old', 'times_out', 'a9cbca6695449472da95690ec2cb1136', '[]', 1798916167.7664576);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1798916167.8104534, '{"eventId":"evt_yjocldyxgrroijrv27kj4grdrx_1","type":"job.created","jobId":"job_yjocldyxgrroijrv27kj4grdrx","sequence":1,"timestamp":"2027-01-02T18:56:07.810Z","tool":"falls_back"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1798916167.8104534, '{"eventId":"evt_yjocldyxgrroijrv27kj4grdrx_2","type":"job.started","jobId":"job_yjocldyxgrroijrv27kj4grdrx","sequence":2,"timestamp":"2027-01-02T18:56:07.810Z","summary":"falls_back"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.input_required', 1798916167.8560197, '{"eventId":"evt_yjocldyxgrroijrv27kj4grdrx_3","type":"job.input_required","jobId":"job_yjocldyxgrroijrv27kj4grdrx","sequence":3,"timestamp":"2027-01-02T18:56:07.856Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 2, 1, NULL, NULL, 'job.created', 1798916167.872275, '{"eventId":"evt_laqcf2npotgppsubetxtfkjjyx_1","type":"job.created","jobId":"job_laqcf2npotgppsubetxtfkjjyx","sequence":1,"timestamp":"2027-01-02T18:56:07.872Z","tool":"races"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 2, 2, NULL, NULL, 'job.started', 1798916167.872275, '{"eventId":"evt_laqcf2npotgppsubetxtfkjjyx_2","type":"job.started","jobId":"job_laqcf2npotgppsubetxtfkjjyx","sequence":2,"timestamp":"2027-01-02T18:56:07.872Z","summary":"The first to begin loses, so an attempt that ignored the order would have another winner."}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 3, NULL, NULL, 'job.input_required', 1798916168.379958, '{"eventId":"evt_laqcf2npotgppsubetxtfkjjyx_3","type":"job.input_required","jobId":"job_laqcf2npotgppsubetxtfkjjyx","sequence":3,"timestamp":"2027-01-02T18:56:08.379Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 3, 1, NULL, NULL, 'job.created', 1798916168.3841703, '{"eventId":"evt_oonmp3or6ozbpveg4d6gfeaffk_1","type":"job.created","jobId":"job_oonmp3or6ozbpveg4d6gfeaffk","sequence":1,"timestamp":"2027-01-02T18:56:08.384Z","tool":"asks_a_person"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 3, 2, NULL, NULL, 'job.started', 1798916168.3841703, '{"eventId":"evt_oonmp3or6ozbpveg4d6gfeaffk_2","type":"job.started","jobId":"job_oonmp3or6ozbpveg4d6gfeaffk","sequence":2,"timestamp":"2027-01-02T18:56:08.384Z","summary":"asks_a_person"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 3, NULL, NULL, 'job.input_required', 1798916168.3878534, '{"eventId":"evt_oonmp3or6ozbpveg4d6gfeaffk_3","type":"job.input_required","jobId":"job_oonmp3or6ozbpveg4d6gfeaffk","sequence":3,"timestamp":"2027-01-02T18:56:08.387Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 4, 1, NULL, NULL, 'job.created', 1798916168.3983924, '{"eventId":"evt_x3pctphtabvhqle7n7jb7cl73k_1","type":"job.created","jobId":"job_x3pctphtabvhqle7n7jb7cl73k","sequence":1,"timestamp":"2027-01-02T18:56:08.398Z","tool":"keeps_values"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 4, 2, NULL, NULL, 'job.started', 1798916168.3983924, '{"eventId":"evt_x3pctphtabvhqle7n7jb7cl73k_2","type":"job.started","jobId":"job_x3pctphtabvhqle7n7jb7cl73k","sequence":2,"timestamp":"2027-01-02T18:56:08.398Z","summary":"keeps_values"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 3, NULL, NULL, 'job.input_required', 1798916168.4063199, '{"eventId":"evt_x3pctphtabvhqle7n7jb7cl73k_3","type":"job.input_required","jobId":"job_x3pctphtabvhqle7n7jb7cl73k","sequence":3,"timestamp":"2027-01-02T18:56:08.406Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 5, 1, NULL, NULL, 'job.created', 1798916168.4184191, '{"eventId":"evt_t4kf4pnpuh2incixn3z72oatyh_1","type":"job.created","jobId":"job_t4kf4pnpuh2incixn3z72oatyh","sequence":1,"timestamp":"2027-01-02T18:56:08.418Z","tool":"times_out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 5, 2, NULL, NULL, 'job.started', 1798916168.4184191, '{"eventId":"evt_t4kf4pnpuh2incixn3z72oatyh_2","type":"job.started","jobId":"job_t4kf4pnpuh2incixn3z72oatyh","sequence":2,"timestamp":"2027-01-02T18:56:08.418Z","summary":"times_out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 3, NULL, NULL, 'job.suspended', 1798916168.4276588, '{"eventId":"evt_t4kf4pnpuh2incixn3z72oatyh_3","type":"job.suspended","jobId":"job_t4kf4pnpuh2incixn3z72oatyh","sequence":3,"timestamp":"2027-01-02T18:56:08.427Z","reason":"message","until":"2027-01-02T18:56:08.618Z","message":"Waiting for ''early''."}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 4, NULL, NULL, 'job.resumed', 1798916168.619238, '{"eventId":"evt_t4kf4pnpuh2incixn3z72oatyh_4","type":"job.resumed","jobId":"job_t4kf4pnpuh2incixn3z72oatyh","sequence":4,"timestamp":"2027-01-02T18:56:08.619Z"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 5, NULL, NULL, 'job.progress', 1798916168.6404765, '{"eventId":"evt_t4kf4pnpuh2incixn3z72oatyh_5","type":"job.progress","jobId":"job_t4kf4pnpuh2incixn3z72oatyh","sequence":5,"timestamp":"2027-01-02T18:56:08.640Z","percentage":0,"stage":"Timed out"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 5, 6, NULL, NULL, 'job.suspended', 1798916168.6583622, '{"eventId":"evt_t4kf4pnpuh2incixn3z72oatyh_6","type":"job.suspended","jobId":"job_t4kf4pnpuh2incixn3z72oatyh","sequence":6,"timestamp":"2027-01-02T18:56:08.658Z","reason":"message","until":"2051-12-27T18:56:08.638Z","message":"Waiting for ''late''."}', 2);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 1, NULL, NULL, 'job.created', 1798916168.669905, '{"eventId":"evt_vouinsjppymdnqsfxwneq2ahky_1","type":"job.created","jobId":"job_vouinsjppymdnqsfxwneq2ahky","sequence":1,"timestamp":"2027-01-02T18:56:08.669Z","tool":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 2, NULL, NULL, 'job.started', 1798916168.669905, '{"eventId":"evt_vouinsjppymdnqsfxwneq2ahky_2","type":"job.started","jobId":"job_vouinsjppymdnqsfxwneq2ahky","sequence":2,"timestamp":"2027-01-02T18:56:08.669Z","summary":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 6, 3, NULL, NULL, 'job.input_required', 1798916168.6937027, '{"eventId":"evt_vouinsjppymdnqsfxwneq2ahky_3","type":"job.input_required","jobId":"job_vouinsjppymdnqsfxwneq2ahky","sequence":3,"timestamp":"2027-01-02T18:56:08.693Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 1, NULL, NULL, 'job.created', 1798916168.7076895, '{"eventId":"evt_2ctwqp556ldoknmspdnt6ybssm_1","type":"job.created","jobId":"job_2ctwqp556ldoknmspdnt6ybssm","sequence":1,"timestamp":"2027-01-02T18:56:08.707Z","tool":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 2, NULL, NULL, 'job.started', 1798916168.7076895, '{"eventId":"evt_2ctwqp556ldoknmspdnt6ybssm_2","type":"job.started","jobId":"job_2ctwqp556ldoknmspdnt6ybssm","sequence":2,"timestamp":"2027-01-02T18:56:08.707Z","summary":"holds_a_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 7, 3, NULL, NULL, 'job.completed', 1798916168.7139528, '{"eventId":"evt_2ctwqp556ldoknmspdnt6ybssm_3","type":"job.completed","jobId":"job_2ctwqp556ldoknmspdnt6ybssm","sequence":3,"timestamp":"2027-01-02T18:56:08.713Z","resultResourceId":"job://job_2ctwqp556ldoknmspdnt6ybssm/result"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 1, NULL, NULL, 'job.created', 1798916168.7216399, '{"eventId":"evt_l274lxriuxyc4ovrwf65igez2u_1","type":"job.created","jobId":"job_l274lxriuxyc4ovrwf65igez2u","sequence":1,"timestamp":"2027-01-02T18:56:08.721Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 9, 1, NULL, NULL, 'job.created', 1798916168.7294772, '{"eventId":"evt_kckjdbocgbdap4zqfmapkhi7ly_1","type":"job.created","jobId":"job_kckjdbocgbdap4zqfmapkhi7ly","sequence":1,"timestamp":"2027-01-02T18:56:08.729Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 10, 1, NULL, NULL, 'job.created', 1798916168.7329378, '{"eventId":"evt_bxdjbtmc2epiw3wtmbiqorxuxi_1","type":"job.created","jobId":"job_bxdjbtmc2epiw3wtmbiqorxuxi","sequence":1,"timestamp":"2027-01-02T18:56:08.732Z","tool":"queued"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, 11, 1, NULL, NULL, 'job.created', 1798916168.7346923, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_1","type":"job.created","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":1,"timestamp":"2027-01-02T18:56:08.734Z","tool":"builds"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, 11, 2, NULL, NULL, 'job.started', 1798916168.7346923, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_2","type":"job.started","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":2,"timestamp":"2027-01-02T18:56:08.734Z","summary":"builds"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, 11, 3, NULL, '4ebb81b90bcec2aa2691b63b66a47cd3 ae648b6bcbdeb9fddb15774a581c438b 4ebb81b90bce', 'job.partial', 1798916168.8235722, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_3","type":"job.partial","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":3,"timestamp":"2027-01-02T18:56:08.823Z","key":"build","data":"built then","log":"build.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, 11, 4, NULL, NULL, 'job.file', 1798916168.8689554, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_4","type":"job.file","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":4,"timestamp":"2027-01-02T18:56:08.868Z","name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_961c0e13ab2b809c5884c1581b350b21/file_dp5whywjmwipqa6uspycu2fr5c/build.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 32, 11, 5, NULL, '7c97851f19f32e2880e6e782d58d5825 1d28595a968bf26463e7cfa802172668 7c97851f19f3', 'job.partial', 1798916168.9799085, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_5","type":"job.partial","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":5,"timestamp":"2027-01-02T18:56:08.979Z","key":"lint","data":"linted then","log":"lint.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 33, 11, 6, NULL, NULL, 'job.file', 1798916169.0247085, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_6","type":"job.file","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":6,"timestamp":"2027-01-02T18:56:09.024Z","name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_961c0e13ab2b809c5884c1581b350b21/file_wop5fxryk34rb2iwi5umttja65/lint.log"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 34, 11, 7, NULL, 'ecfd160805b1b0481fd0793c745be3b4 56dff144fb2fb0d56a68d7e552851d75 ecfd160805b1', 'job.partial', 1798916169.2334802, '{"eventId":"evt_q4nmpbtke4553drikfg4b7debf_7","type":"job.partial","jobId":"job_q4nmpbtke4553drikfg4b7debf","sequence":7,"timestamp":"2027-01-02T18:56:09.233Z","key":"test","data":"tested then","log":"test.log"}', NULL);
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 34, 0, 10);
INSERT INTO released_ledger.file_holds VALUES ('files_961c0e13ab2b809c5884c1581b350b21', 'job_q4nmpbtke4553drikfg4b7debf', 'old', '', NULL);
INSERT INTO released_ledger.files VALUES (11, 'attached', 'build.log', 0, 'file_dp5whywjmwipqa6uspycu2fr5c', '{"folder":"files_961c0e13ab2b809c5884c1581b350b21","slot":"file_dp5whywjmwipqa6uspycu2fr5c","version":"v_duqbbgtekq7dnywlgowmqdl3u4","name":"build.log","mime_type":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_961c0e13ab2b809c5884c1581b350b21/file_dp5whywjmwipqa6uspycu2fr5c/build.log"}');
INSERT INTO released_ledger.files VALUES (11, 'attached', 'lint.log', 1, 'file_wop5fxryk34rb2iwi5umttja65', '{"folder":"files_961c0e13ab2b809c5884c1581b350b21","slot":"file_wop5fxryk34rb2iwi5umttja65","version":"v_gqrukizpjsjfscy4tjiy2cbkeq","name":"lint.log","mime_type":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_961c0e13ab2b809c5884c1581b350b21/file_wop5fxryk34rb2iwi5umttja65/lint.log"}');
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.format_writers VALUES (3, 3);
INSERT INTO released_ledger.jobs VALUES (1, 'job_yjocldyxgrroijrv27kj4grdrx', 'old', '"ann"', 'falls_back', NULL, 1798916167.8104534, 'waiting', 3, 'd7496a8562d642792875bcb56e540b86', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_yjocldyxgrroijrv27kj4grdrx","tool":"falls_back","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:07.856Z","createdAt":"2027-01-02T18:56:07.810Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"87e2546d4baa6259a7a9c3e4d60c4577","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516167.85602}}}', 4952516167.85602, NULL, '', NULL, NULL, '8e82090d9e17130e784827fbb6e68dfa', 0);
INSERT INTO released_ledger.jobs VALUES (2, 'job_laqcf2npotgppsubetxtfkjjyx', 'old', '"ann"', 'races', NULL, 1798916167.872275, 'waiting', 3, 'abd50637e4e321d82ed495c3aa581b18', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_laqcf2npotgppsubetxtfkjjyx","tool":"races","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:08.379Z","createdAt":"2027-01-02T18:56:07.872Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"0ef0f4b1c46fa77399994698612a1346","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516168.379958}}}', 4952516168.379958, NULL, '', NULL, NULL, '36da061644645818c45de04fbd1a85eb', 0);
INSERT INTO released_ledger.jobs VALUES (3, 'job_oonmp3or6ozbpveg4d6gfeaffk', 'old', '"ann"', 'asks_a_person', NULL, 1798916168.3841703, 'waiting', 3, 'd07041768f40c306f47ceb042dd26744', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_oonmp3or6ozbpveg4d6gfeaffk","tool":"asks_a_person","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:08.387Z","createdAt":"2027-01-02T18:56:08.384Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"dd70194306ffbc208f122f19586fcbee","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user","expires_at":4952516168.387854,"form_token":"1545067b687366e6bf692fbfdbb534d8"}}}', 4952516168.387854, NULL, '', NULL, NULL, '82939a3f8aef1df1cfd6ce158caac332', 0);
INSERT INTO released_ledger.jobs VALUES (11, 'job_q4nmpbtke4553drikfg4b7debf', 'old', '"ann"', 'builds', NULL, 1798916168.7346923, 'running', 7, 'f34f09fcec35fc03d634fe5172490ce2', NULL, NULL, 'vm:14085:78f620', 2, NULL, NULL, '{"jobId":"job_q4nmpbtke4553drikfg4b7debf","tool":"builds","status":"running","percentage":0,"attempt":1,"sequence":7,"updatedAt":"2027-01-02T18:56:09.233Z","createdAt":"2027-01-02T18:56:08.734Z","files":[{"name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_961c0e13ab2b809c5884c1581b350b21/file_dp5whywjmwipqa6uspycu2fr5c/build.log"},{"name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_961c0e13ab2b809c5884c1581b350b21/file_wop5fxryk34rb2iwi5umttja65/lint.log"}]}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798916173.7346923,"recover":3,"cleanup":false,"mailbox_secret":"b34fe5d904d684d3aed4f4ec4e49f9f6","writes":8,"has_partials":true,"has_commands":true,"file_totals":[2,23],"has_steps":true}', 1798916173.7346923, NULL, '', NULL, NULL, '44a4ba335384ece942065dcabe644fac', 0);
INSERT INTO released_ledger.jobs VALUES (4, 'job_x3pctphtabvhqle7n7jb7cl73k', 'old', '"ann"', 'keeps_values', NULL, 1798916168.3983924, 'waiting', 3, '70b823dbdce56f2430a6847c878f6312', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_x3pctphtabvhqle7n7jb7cl73k","tool":"keeps_values","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:08.406Z","createdAt":"2027-01-02T18:56:08.398Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"3cb500714ec19b4c0ce42eda082e62de","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516168.40632}}}', 4952516168.40632, NULL, '', NULL, NULL, 'e18079f36270321a2c6b72d29c7db08c', 0);
INSERT INTO released_ledger.jobs VALUES (5, 'job_t4kf4pnpuh2incixn3z72oatyh', 'old', '"ann"', 'times_out', NULL, 1798916168.4184191, 'running', 6, '5189d691196111df5242043a257b3d72', NULL, NULL, NULL, 6, NULL, NULL, '{"jobId":"job_t4kf4pnpuh2incixn3z72oatyh","tool":"times_out","status":"running","percentage":0,"attempt":2,"sequence":6,"updatedAt":"2027-01-02T18:56:08.658Z","createdAt":"2027-01-02T18:56:08.418Z","stage":"Timed out","waitingFor":"message","message":"Waiting for ''late''.","wakesAt":"2051-12-27T18:56:08.638Z"}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"553c313c13159c26577ef6e195be7389","stages":["Timed out"],"has_waited":true,"suspension":{"answers":[],"signals":["8b103e7c612e1838c678b8aa3aadfa19"],"until":2587316168.6388245,"reason":"message","message":"Waiting for ''late''."}}', 2587316168.6388245, NULL, '', NULL, NULL, '9460c20142bf318389a64c82bb93c8fc', 0);
INSERT INTO released_ledger.jobs VALUES (8, 'job_l274lxriuxyc4ovrwf65igez2u', 'old', '"ann"', 'queued', NULL, 1798916168.7216399, 'pending', 1, 'ee3c0d88cd978e802e2a624004d755be', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1798916168.7216399, NULL, 1, NULL, NULL, '{"jobId":"job_l274lxriuxyc4ovrwf65igez2u","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:08.721Z","createdAt":"2027-01-02T18:56:08.721Z"}', '{"fingerprint":"d5206e28295702a8062da9bb65de5c65","terms":["priority"]}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (6, 'job_vouinsjppymdnqsfxwneq2ahky', 'old', '"ann"', 'holds_a_secret', NULL, 1798916168.669905, 'waiting', 3, '646c1fb2b995494a9ce44ed59e6fb2c7', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_vouinsjppymdnqsfxwneq2ahky","tool":"holds_a_secret","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:08.693Z","createdAt":"2027-01-02T18:56:08.669Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"cleanup":false,"mailbox_secret":"bac060e52468ed1a94ea35df4c59c0ee","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516168.693703,"public_key":"364443ecf4e32d9d74402c350d6f3f4009c0878041919cb369b435ad623ea022"}}}', 4952516168.693703, NULL, '', NULL, NULL, 'fd47b0c794f11c435ec3dd3ed9d66ec3', 0);
INSERT INTO released_ledger.jobs VALUES (9, 'job_kckjdbocgbdap4zqfmapkhi7ly', 'old', '"ann"', 'queued', NULL, 1798916168.7294772, 'pending', 1, '3784bcdb2786e34c0f1e8a818775a572', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1798916168.7294772, NULL, 1, NULL, NULL, '{"jobId":"job_kckjdbocgbdap4zqfmapkhi7ly","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:08.729Z","createdAt":"2027-01-02T18:56:08.729Z"}', '{"fingerprint":"aa51c8eeba0bad508971a80c2ddd9986","terms":["priority"],"priority":-1}', NULL, NULL, '', NULL, NULL, NULL, -1);
INSERT INTO released_ledger.jobs VALUES (10, 'job_bxdjbtmc2epiw3wtmbiqorxuxi', 'old', '"ann"', 'queued', NULL, 1798916168.7329378, 'pending', 1, '989fd466e04555ddbe9d91dedbc2a82e', '714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]', 1798916168.7329378, NULL, 1, NULL, NULL, '{"jobId":"job_bxdjbtmc2epiw3wtmbiqorxuxi","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:08.732Z","createdAt":"2027-01-02T18:56:08.732Z"}', '{"fingerprint":"a791d2b0f6486dff139831e1ee1f1303","terms":["priority"],"priority":5}', NULL, NULL, '', NULL, NULL, NULL, 5);
INSERT INTO released_ledger.jobs VALUES (7, 'job_2ctwqp556ldoknmspdnt6ybssm', 'old', '"ann"', 'holds_a_secret', NULL, 1798916168.7076895, 'completed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1798916168.7139528, '{"jobId":"job_2ctwqp556ldoknmspdnt6ybssm","tool":"holds_a_secret","status":"completed","percentage":100,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:08.713Z","createdAt":"2027-01-02T18:56:08.707Z","resultResourceId":"job://job_2ctwqp556ldoknmspdnt6ybssm/result"}', '{"fingerprint":"21b8efa1101cbb78fab04c4f437db4bf","has_secrets":true,"terms":["token","waits"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"mailbox_secret":"e59e4f9d2f8978b409dde9bf9707bc5d","has_steps":true,"sizes":{"result":35,"sealed":327},"sealed_sizes":{"result":24,"reply":84}}', NULL, NULL, '', NULL, NULL, '1d318208f766c9918b970b6490e5a594', 0);
INSERT INTO released_ledger.journal VALUES (1, 1, 'step', 'failed', '["card", 1798916167.8332822, 1798916167.8334653]', '{"follows": ""}', NULL, '\x7b22636c617373223a205b2274657374732e72656c65617365642e6a6f75726e616c73222c20224465636c696e6564225d2c2022617267756d656e7473223a205b225c22352063656e74735c22225d2c202261747472696275746573223a207b2263656e7473223a202235227d7d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 2, 'step', 'failed', '["fetch", 1798916167.8335075, 1798916167.8378513]', '{"follows": "card"}', NULL, '\x7b22636c617373223a205b2275726c6c69622e6572726f72222c202255524c4572726f72225d2c2022617267756d656e7473223a205b5b22657863657074696f6e222c207b22636c617373223a205b226275696c74696e73222c2022436f6e6e656374696f6e526566757365644572726f72225d2c2022617267756d656e7473223a205b22313131222c20225c22526566757365645c22225d2c202261747472696275746573223a207b226572726e6f223a2022313131222c20227374726572726f72223a20225c22526566757365645c22227d7d2c205b2274657874222c20225b4572726e6f203131315d2052656675736564225d5d5d2c202261747472696275746573223a207b22726561736f6e223a205b22657863657074696f6e222c207b22636c617373223a205b226275696c74696e73222c2022436f6e6e656374696f6e526566757365644572726f72225d2c2022617267756d656e7473223a205b22313131222c20225c22526566757365645c22225d2c202261747472696275746573223a207b226572726e6f223a2022313131222c20227374726572726f72223a20225c22526566757365645c22227d7d2c205b2274657874222c20225b4572726e6f203131315d2052656675736564225d5d7d7d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 3, 'step', 'failed', '["parse", 1798916167.8379009, 1798916167.843268]', '{"follows": "fetch"}', NULL, '\x7b22636c617373223a205b22707964616e7469635f636f72652e5f707964616e7469635f636f7265222c202256616c69646174696f6e4572726f72225d2c20227469746c65223a202253757265222c202270726f626c656d73223a205b7b2274797065223a2022626f6f6c5f70617273696e67222c20226c6f63223a205b226f6b225d2c20226d7367223a2022496e7075742073686f756c6420626520612076616c696420626f6f6c65616e2c20756e61626c6520746f20696e7465727072657420696e707574222c2022696e707574223a20225c22706572686170735c22222c2022637478223a207b7d7d5d2c202268696465735f696e707574223a2066616c73657d', '\x');
INSERT INTO released_ledger.journal VALUES (1, 4, 'step', 'finished', '["invoice", 1798916167.8433285, 1798916167.8471563]', '{"follows": "parse"}', NULL, '\x2273656e7422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 1, 'step', 'finished', '["first", 1798916167.8749907, 1798916167.8751836]', '{"after": "second", "at_rest": true}', NULL, '\x22666972737422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 2, 'step', 'finished', '["second", 1798916167.8749707, 1798916168.3758]', '{"at_rest": true, "began_before": 1}', NULL, '\x227365636f6e6422', '\x');
INSERT INTO released_ledger.journal VALUES (2, 3, 'step', 'canceled', '["canceled", 1798916167.874932, 1798916168.3771222]', '{}', NULL, '\x6e756c6c', '\x');
INSERT INTO released_ledger.journal VALUES (4, 1, 'step', 'finished', '["values", 1798916168.402193, 1798916168.4027216]', '{"follows": ""}', NULL, '\x5b22312e3130222c2230303030303030302d303030302d303030302d303030302d303030303030303030303031222c223c50757265506f736978506174683e222c225f773d3d222c6e756c6c2c22503144222c5b312c325d2c5b335d2c7b2231223a226f6e65222c22322c33223a6e756c6c7d2c7b2261223a327d2c5b315d2c7b2273697a65223a337d2c7b226e616d65223a22526578222c22747269636b73223a337d2c22323032362d31302d32355430323a33303a30302b30313a3030225d', '\x0a5b747275652c5b22636f6c6c656374696f6e222c226c697374222c5b5b227374616e64617264222c22446563696d616c222c22312e3130225d2c5b227374616e64617264222c2255554944222c2230303030303030302d303030302d303030302d303030302d303030303030303030303031225d2c5b227374616e64617264222c2250757265506f73697850617468222c222f61225d2c5b227374616e64617264222c226279746573222c222f773d3d225d2c5b496e66696e6974795d2c5b227374616e64617264222c2274696d6564656c7461222c38363430303030303030305d2c5b22636f6c6c656374696f6e222c226275696c74696e733a7475706c65222c5b5b5d2c5b5d5d5d2c5b22636f6c6c656374696f6e222c226275696c74696e733a736574222c5b5b335d5d5d2c5b226d617070696e67222c2264696374222c5b5b5b315d2c5b226f6e65225d5d2c5b5b22636f6c6c656374696f6e222c226275696c74696e733a7475706c65222c5b5b325d2c5b335d5d5d2c5b6e756c6c5d5d5d5d2c5b226d617070696e67222c22636f6c6c656374696f6e733a436f756e746572222c5b5b5b2261225d2c5b5d5d5d5d2c5b22636f6c6c656374696f6e222c22636f6c6c656374696f6e733a6465717565222c5b5b5d5d2c355d2c5b227265636f7264222c2274657374732e72656c65617365642e6a6f75726e616c733a50617263656c222c5b7b2273697a65223a5b226d656d626572222c2274657374732e72656c65617365642e6a6f75726e616c732e53697a65222c224c41524745225d7d2c5b5d5d5d2c5b227265636f7264222c2274657374732e72656c65617365642e73757370656e6465643a446f67222c5b7b226e616d65223a5b22526578225d2c22747269636b73223a5b335d7d2c5b5d5d5d2c5b227374616e64617264222c226461746574696d65222c5b22323032362d31302d32355430323a33303a30302b30313a3030222c312c224575726f70652f4265726c696e225d5d5d5d5d');
INSERT INTO released_ledger.journal VALUES (5, 1, 'wait', 'canceled', '["receive:early", 1798916168.6294737, 1798916168.6402748]', '{"follows": ""}', NULL, '\x6e756c6c', '\x');
INSERT INTO released_ledger.journal VALUES (6, 1, 'step', 'finished', '["header", 1798916168.6837628, 1798916168.6838446]', '{"follows": ""}', NULL, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922', '\x0a7365616c65643a67414141414142724f55684949466b4c3059566a6262477a344d775a7950364b6658424456544e6234696e4e7442516a6d4a464e345639676165453850515f645f415f724e6f2d72704a51446b436a7a64703177775037685565774637676466536573494975586f7950565a6a795354474f536b464b6542766d4d37473335593939684c5a7a5264585633306e634f3061314d576f566d37466a75574d70796f723076437a5a757a6d704a6d77557a4364585f505a386b3d');
INSERT INTO released_ledger.journal VALUES (7, 1, 'step', 'finished', '["header", 1798916168.7126439, 1798916168.7127163]', '{"follows": ""}', NULL, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922', '\x0a7365616c65643a67414141414142724f5568496e334153554b5a705072576e7a502d5634774e4e576d35553571417436437a45324d567565754451626b534845434234474c61703332546f32357a676d52346a7a52746c6f58564865447a4c7a6445775a734b335154496b4166635a4441684e4b7067523265437774666d6747455a51544258416166694a5f635347736d6b317862645977475942346333593558447344304b424c4734434f6a3241733755374466396a5a725a514559453d');
INSERT INTO released_ledger.journal VALUES (11, 1, 'step', 'finished', '["build", 1798916168.738812, 1798916168.8854828]', '{"follows": ""}', '\x7b22617267756d656e7473223a226436666532303065227d', '\x7b22737461747573223a302c227461696c223a226275696c74207468656e222c226c6f67223a7b226e616d65223a226275696c642e6c6f67222c227469746c65223a6e756c6c2c22757269223a2268747470733a2f2f6f6c642e6578616d706c652f6a6f62732f66696c65732f66696c65735f39363163306531336162326238303963353838346331353831623335306232312f66696c655f647035776879776a6d77697071613675737079637532667235632f6275696c642e6c6f67222c226465736372697074696f6e223a6e756c6c2c226d696d6554797065223a22746578742f706c61696e222c2273697a65223a31312c2269636f6e73223a6e756c6c2c22616e6e6f746174696f6e73223a6e756c6c2c225f6d657461223a6e756c6c2c2274797065223a227265736f757263655f6c696e6b227d7d', '\x0a5b747275652c5b227265636f7264222c226d63705f6a6f62732e68616e646c65722e636f6d6d616e64732e72756e6e696e672e436f6d6d616e64526573756c74222c5b7b226c6f67223a5b227265636f7264222c226d63705f74797065732e5f74797065732e5265736f757263654c696e6b222c5b7b7d2c5b22616e6e6f746174696f6e73222c226465736372697074696f6e222c2269636f6e73222c226d657461222c227469746c65225d5d5d7d2c5b5d5d5d5d');
INSERT INTO released_ledger.journal VALUES (11, 2, 'step', 'failed', '["lint", 1798916168.8926733, 1798916169.04212]', '{"follows": "build"}', NULL, '\x7b22636c617373223a205b226d63705f6a6f62732e6d6f64656c2e6572726f7273222c20224a6f624572726f72225d2c2022617267756d656e7473223a205b225c22636f6d6d616e645f6661696c65645c22222c20225c2254686520636f6d6d616e6420276c696e742720656e64656420776974682073746174757320332e5c5c6e497473206c617374206c696e657320776572653a5c5c6e6c696e746564207468656e5c22222c20225c224974732077686f6c65206f757470757420697320696e20746865206a6f6227732066696c65206c696e742e6c6f672e5c22225d2c202261747472696275746573223a207b22636f6465223a20225c22636f6d6d616e645f6661696c65645c22222c20226d657373616765223a20225c2254686520636f6d6d616e6420276c696e742720656e64656420776974682073746174757320332e5c5c6e497473206c617374206c696e657320776572653a5c5c6e6c696e746564207468656e5c22222c202268696e74223a20225c224974732077686f6c65206f757470757420697320696e20746865206a6f6227732066696c65206c696e742e6c6f672e5c22227d7d', '\x');
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.ledger_format VALUES (3);
INSERT INTO released_ledger.pauses VALUES ('old', 'queued', 1798916168.7200205);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'wait:a4388e5e053ca88f572c178756ee67e5', 0, '\x7b226174223a313739383931363136382e3432313639352c22756e74696c223a323538373331363136382e343231363934382c2266696e6765727072696e74223a22222c2269735f77686f6c65223a747275652c226c696d697473223a5b313739383931363136382e363138343931325d7d');
INSERT INTO released_ledger.payloads VALUES (5, 'wait:eff38880bd33968e9d65e886822065d2', 0, '\x7b226174223a313739383931363136382e363436333636312c22756e74696c223a323538373331363136382e3634363336362c2266696e6765727072696e74223a22222c2269735f77686f6c65223a747275652c226c696d697473223a5b323538373331363136382e363338383234355d7d');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (6, 'secrets', 0, '\x67414141414142724f5568495f5f66496b6b72397475646d4c59414d7079443955556366797256416c575a374f526e63726f4a45453966672d4e5454684972787a2d35355f6139674d4946762d495a754768493649386358416267576f6a48616975747465427837324c564f49656c6c5f4a7a4a4334733d');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b227761697473223a66616c73657d');
INSERT INTO released_ledger.payloads VALUES (7, 'result', 0, '\x2228656e637279707465642c20617320697420686f6c64732061207365637265742922');
INSERT INTO released_ledger.payloads VALUES (7, 'sealed', 0, '\x7b22726573756c74223a2032342c20227265706c79223a2038347d0a7365616c65643a67414141414142724f5568497559315a72364472665f5f7339565a4a42763667464f693236697a554d45766a65704c366e56553069357a4874415466374e786544376577302d6c644f5f507372696472707a43787934534a514b36436163753967696a43794a37415574454e476753416d794c48527a4d516c354f3945464e42797270524575384e35667251575f5244475a434851375573516b4365394c78394b75776b446178375a444c6c4a5a315f51626759794a41724450656a486b73565861785239546d43786271574978657054473834664e364551623757673233387543686a4a62656a3277417974474d745a57717a76796664566a385541395f37712d3252324d4e52415741393851466f5743476a7952744f78564e6c4e55567456413d3d');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b227072696f72697479223a307d');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b227072696f72697479223a2d317d');
INSERT INTO released_ledger.payloads VALUES (10, 'arguments', 0, '\x7b227072696f72697479223a357d');
INSERT INTO released_ledger.payloads VALUES (11, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.processes VALUES ('vm:14085:78f620', 'old', 1798916167.8943543, 1798916172.8943543, '{"kind":"script","machine":"vm","pid":14085,"folder":"/","started_at":1798916167.6619277,"tools":["asks_a_person","builds","falls_back","holds_a_secret","keeps_values","queued","races","times_out"],"slots":32,"slots_in_use":1,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["19d6caba45ac3084f822a751e0e6b55b","7967773e3e9646c1e38ddb21125535c8","887cce53afbe64c0b92bbd0d4f9c873f","a9cbca6695449472da95690ec2cb1136","c266828565ff0931061572ed0e2f0f5c","ddd365a185324f1145ae6b47a7bdbf5a","e16859f6515ba79c8a097386a6f7c9bf","f2ed7dc27aa287b44274825a41a1f17f"],"environment":"","takes_others":true}');
INSERT INTO released_ledger.stores VALUES ('old', '/tmp/tmp9ebi_4l_/journals-postgres');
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
