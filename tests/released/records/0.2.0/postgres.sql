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
INSERT INTO released_ledger.deliveries VALUES ('sub_2f947c1432681347eec4ade69286a8e4', 'evt_ucknruguqy33gmcvchwwcd2zou', 'order.paid', NULL, 'msg_f3cxaj476e6ckqemcizowry7vu', 'old', 1798914208.866224, 'delivered', 1, 1798914208.8826077, 1798914208.8826077, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_2f947c1432681347eec4ade69286a8e4', 'evt_ngedrsrrci6b5esgwteuivhyq7', 'order.paid', NULL, 'msg_2yzvstfhl2h7slhch3izma32mk', 'old', 1798914208.866225, 'delivered', 1, 1798914208.8964608, 1798914208.8964608, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_2f947c1432681347eec4ade69286a8e4', 'evt_jd7zaoybaixydd6iswrxwytp5c', 'order.paid', NULL, 'msg_75umhr72gsnn5eu27yox2cicbt', 'old', 1798914208.866226, 'pending', 1, 1798914208.8985407, 1798914208.8985407, 'HTTP 503');
INSERT INTO released_ledger.deliveries VALUES ('sub_2f947c1432681347eec4ade69286a8e4', 'evt_wfkvys2myeyjwflau6kjd7zutj', 'order.paid', NULL, 'msg_qht7qovr6detbtntpngpzkdufs', 'old', 1798914209.398349, 'pending', 0, NULL, NULL, NULL);
INSERT INTO released_ledger.editions VALUES ('old', 'add', 'a61f7d9cfdccc7743d5fca9c339e86fa', '["a","b"]', 1798914208.5310683);
INSERT INTO released_ledger.editions VALUES ('old', 'confirm', 'ec6514d6d77c26ddc1d2a04abef431a2', '["a cleanup"]', 1798914208.5310683);
INSERT INTO released_ledger.editions VALUES ('old', 'refuse', 'a5c6f02739d1f0cbe98839466ec6b740', '[]', 1798914208.5310683);
INSERT INTO released_ledger.editions VALUES ('old', 'snooze', 'bd5816273236101bb3b62c00e81b0d5d', '["seconds"]', 1798914208.5310683);
INSERT INTO released_ledger.editions VALUES ('old', 'three_steps', '8fb588906f61673f7dbb67824967ac7e', '[]', 1798914208.5310683);
INSERT INTO released_ledger.editions VALUES ('old', 'use_secret', 'c50a1f868d80ede45d4662cee23416b4', '["token"]', 1798914208.5310683);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1798914208.565682, '{"eventId":"evt_e65h4q3yolk3j6wkindhviackh_1","type":"job.created","jobId":"job_e65h4q3yolk3j6wkindhviackh","sequence":1,"timestamp":"2027-01-02T18:23:28.565Z","tool":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1798914208.6012037, '{"eventId":"evt_e65h4q3yolk3j6wkindhviackh_2","type":"job.started","jobId":"job_e65h4q3yolk3j6wkindhviackh","sequence":2,"timestamp":"2027-01-02T18:23:28.601Z","summary":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.progress', 1798914208.6154208, '{"eventId":"evt_e65h4q3yolk3j6wkindhviackh_3","type":"job.progress","jobId":"job_e65h4q3yolk3j6wkindhviackh","sequence":3,"timestamp":"2027-01-02T18:23:28.615Z","percentage":50,"stage":"Adding"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 1, 4, NULL, '0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1', 'job.partial', 1798914208.6274996, '{"eventId":"evt_e65h4q3yolk3j6wkindhviackh_4","type":"job.partial","jobId":"job_e65h4q3yolk3j6wkindhviackh","sequence":4,"timestamp":"2027-01-02T18:23:28.627Z","key":"a","data":1}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 1, 5, NULL, NULL, 'job.completed', 1798914208.6274996, '{"eventId":"evt_e65h4q3yolk3j6wkindhviackh_5","type":"job.completed","jobId":"job_e65h4q3yolk3j6wkindhviackh","sequence":5,"timestamp":"2027-01-02T18:23:28.627Z","resultResourceId":"job://job_e65h4q3yolk3j6wkindhviackh/result"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 1, NULL, NULL, 'job.created', 1798914208.6366754, '{"eventId":"evt_mrbsidhouv4swqebdfjw3tlwcq_1","type":"job.created","jobId":"job_mrbsidhouv4swqebdfjw3tlwcq","sequence":1,"timestamp":"2027-01-02T18:23:28.636Z","tool":"refuse"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 2, 2, NULL, NULL, 'job.started', 1798914208.6366754, '{"eventId":"evt_mrbsidhouv4swqebdfjw3tlwcq_2","type":"job.started","jobId":"job_mrbsidhouv4swqebdfjw3tlwcq","sequence":2,"timestamp":"2027-01-02T18:23:28.636Z","summary":"refuse"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 2, 3, NULL, NULL, 'job.failed', 1798914208.6451755, '{"eventId":"evt_mrbsidhouv4swqebdfjw3tlwcq_3","type":"job.failed","jobId":"job_mrbsidhouv4swqebdfjw3tlwcq","sequence":3,"timestamp":"2027-01-02T18:23:28.645Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 1, NULL, NULL, 'job.created', 1798914208.6532614, '{"eventId":"evt_im7iawareauua52dx766g264is_1","type":"job.created","jobId":"job_im7iawareauua52dx766g264is","sequence":1,"timestamp":"2027-01-02T18:23:28.653Z","tool":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 3, 2, NULL, NULL, 'job.started', 1798914208.6532614, '{"eventId":"evt_im7iawareauua52dx766g264is_2","type":"job.started","jobId":"job_im7iawareauua52dx766g264is","sequence":2,"timestamp":"2027-01-02T18:23:28.653Z","summary":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 3, 3, NULL, NULL, 'job.input_required', 1798914208.6686552, '{"eventId":"evt_im7iawareauua52dx766g264is_3","type":"job.input_required","jobId":"job_im7iawareauua52dx766g264is","sequence":3,"timestamp":"2027-01-02T18:23:28.668Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 1, NULL, NULL, 'job.created', 1798914208.6814325, '{"eventId":"evt_xe73qpji5zoid75zfqqfwxatvs_1","type":"job.created","jobId":"job_xe73qpji5zoid75zfqqfwxatvs","sequence":1,"timestamp":"2027-01-02T18:23:28.681Z","tool":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 4, 2, NULL, NULL, 'job.started', 1798914208.6814325, '{"eventId":"evt_xe73qpji5zoid75zfqqfwxatvs_2","type":"job.started","jobId":"job_xe73qpji5zoid75zfqqfwxatvs","sequence":2,"timestamp":"2027-01-02T18:23:28.681Z","summary":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 4, 3, NULL, NULL, 'job.input_required', 1798914208.69152, '{"eventId":"evt_xe73qpji5zoid75zfqqfwxatvs_3","type":"job.input_required","jobId":"job_xe73qpji5zoid75zfqqfwxatvs","sequence":3,"timestamp":"2027-01-02T18:23:28.691Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 1, NULL, NULL, 'job.created', 1798914208.6943038, '{"eventId":"evt_dehksww3evbj2xpe2xvawb2kbw_1","type":"job.created","jobId":"job_dehksww3evbj2xpe2xvawb2kbw","sequence":1,"timestamp":"2027-01-02T18:23:28.694Z","tool":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 2, NULL, NULL, 'job.started', 1798914208.6943038, '{"eventId":"evt_dehksww3evbj2xpe2xvawb2kbw_2","type":"job.started","jobId":"job_dehksww3evbj2xpe2xvawb2kbw","sequence":2,"timestamp":"2027-01-02T18:23:28.694Z","summary":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 3, NULL, NULL, 'job.retrying', 1798914208.7025254, '{"eventId":"evt_dehksww3evbj2xpe2xvawb2kbw_3","type":"job.retrying","jobId":"job_dehksww3evbj2xpe2xvawb2kbw","sequence":3,"timestamp":"2027-01-02T18:23:28.702Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-02T18:23:38.702Z"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 6, 1, NULL, NULL, 'job.created', 1798914208.7126026, '{"eventId":"evt_uxbwkpmkdoh7t2lfxw5yougokl_1","type":"job.created","jobId":"job_uxbwkpmkdoh7t2lfxw5yougokl","sequence":1,"timestamp":"2027-01-02T18:23:28.712Z","tool":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 2, NULL, NULL, 'job.started', 1798914208.7126026, '{"eventId":"evt_uxbwkpmkdoh7t2lfxw5yougokl_2","type":"job.started","jobId":"job_uxbwkpmkdoh7t2lfxw5yougokl","sequence":2,"timestamp":"2027-01-02T18:23:28.712Z","summary":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 3, NULL, NULL, 'job.retrying', 1798914208.7195332, '{"eventId":"evt_uxbwkpmkdoh7t2lfxw5yougokl_3","type":"job.retrying","jobId":"job_uxbwkpmkdoh7t2lfxw5yougokl","sequence":3,"timestamp":"2027-01-02T18:23:28.719Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-27T18:23:28.719Z"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 7, 1, NULL, NULL, 'job.created', 1798914208.7291894, '{"eventId":"evt_bl5nhpjtvjd3nyxjozvexud6zj_1","type":"job.created","jobId":"job_bl5nhpjtvjd3nyxjozvexud6zj","sequence":1,"timestamp":"2027-01-02T18:23:28.729Z","tool":"three_steps"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 2, NULL, NULL, 'job.started', 1798914208.7291894, '{"eventId":"evt_bl5nhpjtvjd3nyxjozvexud6zj_2","type":"job.started","jobId":"job_bl5nhpjtvjd3nyxjozvexud6zj","sequence":2,"timestamp":"2027-01-02T18:23:28.729Z","summary":"three_steps"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 3, NULL, NULL, 'job.progress', 1798914208.7386427, '{"eventId":"evt_bl5nhpjtvjd3nyxjozvexud6zj_3","type":"job.progress","jobId":"job_bl5nhpjtvjd3nyxjozvexud6zj","sequence":3,"timestamp":"2027-01-02T18:23:28.738Z","percentage":40,"stage":"Stalled"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 8, 1, NULL, NULL, 'job.created', 1798914208.74259, '{"eventId":"evt_w4ggq5gyzurswnvufw2w2kq6az_1","type":"job.created","jobId":"job_w4ggq5gyzurswnvufw2w2kq6az","sequence":1,"timestamp":"2027-01-02T18:23:28.742Z","tool":"use_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 2, NULL, NULL, 'job.started', 1798914208.74259, '{"eventId":"evt_w4ggq5gyzurswnvufw2w2kq6az_2","type":"job.started","jobId":"job_w4ggq5gyzurswnvufw2w2kq6az","sequence":2,"timestamp":"2027-01-02T18:23:28.742Z","summary":"use_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 8, 3, NULL, NULL, 'job.progress', 1798914208.769955, '{"eventId":"evt_w4ggq5gyzurswnvufw2w2kq6az_3","type":"job.progress","jobId":"job_w4ggq5gyzurswnvufw2w2kq6az","sequence":3,"timestamp":"2027-01-02T18:23:28.769Z","percentage":40,"stage":"Stalled"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 9, 1, NULL, NULL, 'job.created', 1798914208.7769048, '{"eventId":"evt_i3hby2sh2svlga7jv5hcipscik_1","type":"job.created","jobId":"job_i3hby2sh2svlga7jv5hcipscik","sequence":1,"timestamp":"2027-01-02T18:23:28.776Z","tool":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, NULL, NULL, '5b1a156896ef141e682a4ddacc242203', NULL, 'order.paid', 1798914208.8417778, '{"eventId":"evt_ucknruguqy33gmcvchwwcd2zou","type":"order.paid","timestamp":"2027-01-02T18:23:28.841Z","data":{"order":1}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, NULL, NULL, '3a6583ee372e6ec14dae2da8fc9e950d', NULL, 'order.paid', 1798914208.8447511, '{"eventId":"evt_ngedrsrrci6b5esgwteuivhyq7","type":"order.paid","timestamp":"2027-01-02T18:23:28.844Z","data":{"order":2}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, NULL, NULL, '0e25f56b0a487d5f55172aded0fc238e', NULL, 'order.paid', 1798914208.8455303, '{"eventId":"evt_jd7zaoybaixydd6iswrxwytp5c","type":"order.paid","timestamp":"2027-01-02T18:23:28.845Z","data":{"order":3}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, NULL, NULL, 'f93a478f205d5a93ba5d639c9518fefd', NULL, 'order.paid', 1798914208.852235, '{"eventId":"evt_wfkvys2myeyjwflau6kjd7zutj","type":"order.paid","timestamp":"2027-01-02T18:23:28.852Z","data":{"order":4}}', NULL);
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 31, 0, 7);
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.format_writers VALUES (3, 3);
INSERT INTO released_ledger.jobs VALUES (1, 'job_e65h4q3yolk3j6wkindhviackh', 'old', '"ann"', 'add', '57b5baea5f55173b615f61d64700c899', 1798914208.565682, 'completed', 5, NULL, NULL, NULL, NULL, 3, NULL, 1798914208.6274996, '{"jobId":"job_e65h4q3yolk3j6wkindhviackh","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-02T18:23:28.627Z","createdAt":"2027-01-02T18:23:28.565Z","stage":"Adding","resultResourceId":"job://job_e65h4q3yolk3j6wkindhviackh/result"}', '{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (2, 'job_mrbsidhouv4swqebdfjw3tlwcq', 'old', '"ann"', 'refuse', NULL, 1798914208.6366754, 'failed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1798914208.6451755, '{"jobId":"job_mrbsidhouv4swqebdfjw3tlwcq","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.645Z","createdAt":"2027-01-02T18:23:28.636Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":0,"has_no_steps":true,"cause":{"exception":"mcp_jobs.model.errors.JobError: no_stock: Nothing is in stock. Try tomorrow."}}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (3, 'job_im7iawareauua52dx766g264is', 'old', '"ann"', 'confirm', NULL, 1798914208.6532614, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_im7iawareauua52dx766g264is","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.668Z","createdAt":"2027-01-02T18:23:28.653Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514208.668655}}}', 4952514208.668655, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (5, 'job_dehksww3evbj2xpe2xvawb2kbw', 'old', '"ann"', 'snooze', NULL, 1798914208.6943038, 'running', 3, '81e1785768e867d965d1e7c54ca71e65', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_dehksww3evbj2xpe2xvawb2kbw","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.702Z","createdAt":"2027-01-02T18:23:28.694Z","message":"Not yet. (runs again at 2027-01-02T18:23:38.702Z)"}', '{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":1798914218.7025254}', 1798914218.7025254, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (4, 'job_xe73qpji5zoid75zfqqfwxatvs', 'old', '"ann"', 'confirm', NULL, 1798914208.6814325, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_xe73qpji5zoid75zfqqfwxatvs","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.691Z","createdAt":"2027-01-02T18:23:28.681Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514208.69152}}}', 4952514208.69152, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (6, 'job_uxbwkpmkdoh7t2lfxw5yougokl', 'old', '"ann"', 'snooze', NULL, 1798914208.7126026, 'running', 3, '9b71f4640fb37b41d53ce27d7c82510b', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_uxbwkpmkdoh7t2lfxw5yougokl","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.719Z","createdAt":"2027-01-02T18:23:28.712Z","message":"Not yet. (runs again at 2051-12-27T18:23:28.719Z)"}', '{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":2587314208.719533}', 2587314208.719533, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (9, 'job_i3hby2sh2svlga7jv5hcipscik', 'old', '"ann"', 'add', NULL, 1798914208.7769048, 'pending', 1, '5aca7c1e3d6d0a86d7c9b9241f3de268', '879bde0872985ee1["\"ann\"", "add", "", false, "", "", ""]', 1798914208.7769048, NULL, 1, NULL, NULL, '{"jobId":"job_i3hby2sh2svlga7jv5hcipscik","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:28.776Z","createdAt":"2027-01-02T18:23:28.776Z"}', '{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (8, 'job_w4ggq5gyzurswnvufw2w2kq6az', 'old', '"ann"', 'use_secret', NULL, 1798914208.74259, 'running', 3, '24871cec3a2883bbe52f3159e0d62ab8', NULL, NULL, 'vm:7872:02030f', 2, NULL, NULL, '{"jobId":"job_w4ggq5gyzurswnvufw2w2kq6az","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.769Z","createdAt":"2027-01-02T18:23:28.742Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","37753b02606cfbe24b2e8669af61e252"],"lease_until":1798914211.2330728,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}', 1798914211.2330728, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (7, 'job_bl5nhpjtvjd3nyxjozvexud6zj', 'old', '"ann"', 'three_steps', NULL, 1798914208.7291894, 'running', 3, '00c7923f203fb39eed616be482550b49', NULL, NULL, 'vm:7872:02030f', 2, NULL, NULL, '{"jobId":"job_bl5nhpjtvjd3nyxjozvexud6zj","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:28.738Z","createdAt":"2027-01-02T18:23:28.729Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798914211.2330728,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}', 1798914211.2330728, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.journal VALUES (3, 1, 'step', 'finished', '["first", 1798914208.6561074, 1798914208.6566913]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (4, 1, 'step', 'finished', '["first", 1798914208.6830997, 1798914208.6835423]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (5, 1, 'step', 'finished', '["first", 1798914208.7008765, 1798914208.7010741]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (6, 1, 'step', 'finished', '["first", 1798914208.7154999, 1798914208.715745]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (7, 1, 'step', 'finished', '["first", 1798914208.7304046, 1798914208.7307553]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (7, 2, 'step', 'finished', '["second", 1798914208.7377603, 1798914208.737959]', '{"follows": "first"}', NULL, '\x22626361646438623439343439666664386364303961653561646634663038393822', '\x');
INSERT INTO released_ledger.journal VALUES (8, 1, 'step', 'finished', '["first", 1798914208.767224, 1798914208.7675853]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.ledger_format VALUES (3);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b2261223a312c2262223a327d');
INSERT INTO released_ledger.payloads VALUES (1, 'result', 0, '\x33');
INSERT INTO released_ledger.payloads VALUES (1, 'reply', 0, '\x7b22636f6e74656e74223a226a736f6e222c2273747275637475726564223a2277726170706564227d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'traceback', 0, '\x54726163656261636b20286d6f737420726563656e742063616c6c206c617374293a0a202046696c6520222f746d702f77742f746964792f7372632f6d63705f6a6f62732f68616e646c65722f72756e6e65722e7079222c206c696e652036312c20696e20657865637574650a202020206f7574636f6d65203d206177616974202873656c662e5f636c65616e5f757028292069662073656c662e5f696e7075742e69735f636c65616e757020656c73652073656c662e5f68616e646c652829290a20202020202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f77742f746964792f7372632f6d63705f6a6f62732f68616e646c65722f72756e6e65722e7079222c206c696e652039392c20696e205f68616e646c650a2020202076616c7565203d2061776169742073656c662e5f63616c6c5f68616e646c6572286b6579776f726473290a2020202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f77742f746964792f7372632f6d63705f6a6f62732f68616e646c65722f72756e6e65722e7079222c206c696e65203131372c20696e205f63616c6c5f68616e646c65720a2020202072657475726e2061776169742073656c662e5f66696e616c28617761697420617474656d70742e63616c6c287369676e61747572652e666e2c206b6579776f72647329290a20202020202020202020202020202020202020202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f77742f746964792f7372632f6d63705f6a6f62732f68616e646c65722f617474656d70742e7079222c206c696e65203332342c20696e2063616c6c0a2020202072657475726e2061776169742073656c662e5f63616c6c28666e2c206b6579776f7264732c2061726773290a20202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f77742f746964792f7372632f6d63705f6a6f62732f68616e646c65722f617474656d70742e7079222c206c696e65203334332c20696e205f63616c6c0a2020202072657475726e20617761697420666e282a617267732c202a2a6b6579776f726473290a20202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f77742f746964792f74657374732f72656c65617365642f696e5f666c696768742e7079222c206c696e652035372c20696e207265667573650a202020207261697365204a6f624572726f7228226e6f5f73746f636b222c20224e6f7468696e6720697320696e2073746f636b2e222c202254727920746f6d6f72726f772e22290a6d63705f6a6f62732e6d6f64656c2e6572726f72732e4a6f624572726f723a206e6f5f73746f636b3a204e6f7468696e6720697320696e2073746f636b2e2054727920746f6d6f72726f772e0a');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b227365636f6e6473223a31307d');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b227365636f6e6473223a3738383430303030307d');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'secrets', 0, '\x67414141414142724f5543674b4d525132353933446e356772675972595775724879335375304a74387246766f784c34336850704a4b3558356737514465635f636b43506f2d5f68616e725963486e635361725735625271726546506e42597637586939514539445978524347694f4b36492d625846513d');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b2261223a332c2262223a347d');
INSERT INTO released_ledger.processes VALUES ('vm:7872:02030f', 'old', 1798914208.8872228, 1798914211.8872228, '{"kind":"server","machine":"vm","pid":7872,"folder":"/","started_at":1798914208.4050124,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":2,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"],"environment":"","takes_others":true}');
INSERT INTO released_ledger.subscriptions VALUES ('sub_2f947c1432681347eec4ade69286a8e4', 'old', '"ann"', 'http://127.0.0.1:35383/hook', 'order.paid', 'order.paid', '', '', 0, 'gAAAAABrOUCgdOrfhbxHG0HntRRmYDuje_yK3_ZPdT6t7xIvJl-4hagMVlYSnT6ECX9NbVmPAPdhr_-CWcrBSNkMUdpY-VmX8AgwUpOJV4SRCQUoLLDxp1wILeqk0XVWZpu4nKDte8T61E5RbUn9FEw0_IcLSeHwPQ==', 'e7ba7854f0bf4c140562ccc4854e8975', '', 0, 1799000608.8222108, 29, 0, 0, 0, 'lease_32qi7wvp3hmsti67cjqj7a3vyd', 1798914211.3760092, 1, 1798914208.8985407, 'http_5xx', 1798914208.8964608);
SELECT pg_catalog.setval('released_ledger.job_numbers', 9, true);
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
