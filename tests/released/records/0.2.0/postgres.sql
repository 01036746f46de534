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
INSERT INTO released_ledger.deliveries VALUES ('sub_fa0117f0984d69c6e1c4fbcee2f2b062', 'evt_7w6fhw4sht4gntm75oymjjbf2w', 'order.paid', NULL, 'msg_rpdqzvrrh3dgen2spkrzqwvwq4', 'old', 1799059313.3879354, 'pending', 0, NULL, NULL, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_fa0117f0984d69c6e1c4fbcee2f2b062', 'evt_qkvqnpuq5pz4fai47mbyyhriin', 'order.paid', NULL, 'msg_z7kkam5enewgwkcr26jivillts', 'old', 1799059313.3879323, 'delivered', 1, 1799059313.3908143, 1799059313.3908143, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_fa0117f0984d69c6e1c4fbcee2f2b062', 'evt_3jfqs3kyp3hm6m2hbcaveofwy3', 'order.paid', NULL, 'msg_whhuuqduh4np6h4bguukmtd7oo', 'old', 1799059313.3879333, 'delivered', 1, 1799059313.3921568, 1799059313.3921568, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_fa0117f0984d69c6e1c4fbcee2f2b062', 'evt_3wb5m5skqec4ckz6j3rlpx265v', 'order.paid', NULL, 'msg_e5wir2uzozfmkqpaeknm2ss34c', 'old', 1799059313.3879342, 'pending', 1, 1799059313.3934333, 1799059313.3934333, 'HTTP 503');
INSERT INTO released_ledger.editions VALUES ('old', 'add', 'a61f7d9cfdccc7743d5fca9c339e86fa', '["a","b"]', 1799059313.229983);
INSERT INTO released_ledger.editions VALUES ('old', 'confirm', 'ec6514d6d77c26ddc1d2a04abef431a2', '["a cleanup"]', 1799059313.229983);
INSERT INTO released_ledger.editions VALUES ('old', 'refuse', 'a5c6f02739d1f0cbe98839466ec6b740', '[]', 1799059313.229983);
INSERT INTO released_ledger.editions VALUES ('old', 'snooze', 'bd5816273236101bb3b62c00e81b0d5d', '["seconds"]', 1799059313.229983);
INSERT INTO released_ledger.editions VALUES ('old', 'three_steps', '8fb588906f61673f7dbb67824967ac7e', '[]', 1799059313.229983);
INSERT INTO released_ledger.editions VALUES ('old', 'use_secret', 'c50a1f868d80ede45d4662cee23416b4', '["token"]', 1799059313.229983);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1799059313.237652, '{"eventId":"evt_k73ih3vzj7nga3nlxgi4cuvxth_1","type":"job.created","jobId":"job_k73ih3vzj7nga3nlxgi4cuvxth","sequence":1,"timestamp":"2027-01-04T10:41:53.237Z","tool":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1799059313.2443323, '{"eventId":"evt_k73ih3vzj7nga3nlxgi4cuvxth_2","type":"job.started","jobId":"job_k73ih3vzj7nga3nlxgi4cuvxth","sequence":2,"timestamp":"2027-01-04T10:41:53.244Z","summary":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.progress', 1799059313.24734, '{"eventId":"evt_k73ih3vzj7nga3nlxgi4cuvxth_3","type":"job.progress","jobId":"job_k73ih3vzj7nga3nlxgi4cuvxth","sequence":3,"timestamp":"2027-01-04T10:41:53.247Z","percentage":50,"stage":"Adding"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 1, 4, NULL, '0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1', 'job.partial', 1799059313.248258, '{"eventId":"evt_k73ih3vzj7nga3nlxgi4cuvxth_4","type":"job.partial","jobId":"job_k73ih3vzj7nga3nlxgi4cuvxth","sequence":4,"timestamp":"2027-01-04T10:41:53.248Z","key":"a","data":1}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 1, 5, NULL, NULL, 'job.completed', 1799059313.248258, '{"eventId":"evt_k73ih3vzj7nga3nlxgi4cuvxth_5","type":"job.completed","jobId":"job_k73ih3vzj7nga3nlxgi4cuvxth","sequence":5,"timestamp":"2027-01-04T10:41:53.248Z","resultResourceId":"job://job_k73ih3vzj7nga3nlxgi4cuvxth/result"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 1, NULL, NULL, 'job.created', 1799059313.255403, '{"eventId":"evt_dn426mw2ywavqfhr63vofxoayx_1","type":"job.created","jobId":"job_dn426mw2ywavqfhr63vofxoayx","sequence":1,"timestamp":"2027-01-04T10:41:53.255Z","tool":"refuse"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 2, 2, NULL, NULL, 'job.started', 1799059313.255403, '{"eventId":"evt_dn426mw2ywavqfhr63vofxoayx_2","type":"job.started","jobId":"job_dn426mw2ywavqfhr63vofxoayx","sequence":2,"timestamp":"2027-01-04T10:41:53.255Z","summary":"refuse"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 2, 3, NULL, NULL, 'job.failed', 1799059313.256838, '{"eventId":"evt_dn426mw2ywavqfhr63vofxoayx_3","type":"job.failed","jobId":"job_dn426mw2ywavqfhr63vofxoayx","sequence":3,"timestamp":"2027-01-04T10:41:53.256Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 1, NULL, NULL, 'job.created', 1799059313.2686872, '{"eventId":"evt_w37etdqpktqbslwvnct2zi424j_1","type":"job.created","jobId":"job_w37etdqpktqbslwvnct2zi424j","sequence":1,"timestamp":"2027-01-04T10:41:53.268Z","tool":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 3, 2, NULL, NULL, 'job.started', 1799059313.2686872, '{"eventId":"evt_w37etdqpktqbslwvnct2zi424j_2","type":"job.started","jobId":"job_w37etdqpktqbslwvnct2zi424j","sequence":2,"timestamp":"2027-01-04T10:41:53.268Z","summary":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 3, 3, NULL, NULL, 'job.input_required', 1799059313.272837, '{"eventId":"evt_w37etdqpktqbslwvnct2zi424j_3","type":"job.input_required","jobId":"job_w37etdqpktqbslwvnct2zi424j","sequence":3,"timestamp":"2027-01-04T10:41:53.272Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 1, NULL, NULL, 'job.created', 1799059313.2812088, '{"eventId":"evt_c2f3gjyht2xr5qkez7if5jr5i7_1","type":"job.created","jobId":"job_c2f3gjyht2xr5qkez7if5jr5i7","sequence":1,"timestamp":"2027-01-04T10:41:53.281Z","tool":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 4, 2, NULL, NULL, 'job.started', 1799059313.2812088, '{"eventId":"evt_c2f3gjyht2xr5qkez7if5jr5i7_2","type":"job.started","jobId":"job_c2f3gjyht2xr5qkez7if5jr5i7","sequence":2,"timestamp":"2027-01-04T10:41:53.281Z","summary":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 4, 3, NULL, NULL, 'job.input_required', 1799059313.28433, '{"eventId":"evt_c2f3gjyht2xr5qkez7if5jr5i7_3","type":"job.input_required","jobId":"job_c2f3gjyht2xr5qkez7if5jr5i7","sequence":3,"timestamp":"2027-01-04T10:41:53.284Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 1, NULL, NULL, 'job.created', 1799059313.2935398, '{"eventId":"evt_iy6bnwhhhd4ajuis2smndyo66r_1","type":"job.created","jobId":"job_iy6bnwhhhd4ajuis2smndyo66r","sequence":1,"timestamp":"2027-01-04T10:41:53.293Z","tool":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 2, NULL, NULL, 'job.started', 1799059313.2935398, '{"eventId":"evt_iy6bnwhhhd4ajuis2smndyo66r_2","type":"job.started","jobId":"job_iy6bnwhhhd4ajuis2smndyo66r","sequence":2,"timestamp":"2027-01-04T10:41:53.293Z","summary":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 3, NULL, NULL, 'job.retrying', 1799059313.2960408, '{"eventId":"evt_iy6bnwhhhd4ajuis2smndyo66r_3","type":"job.retrying","jobId":"job_iy6bnwhhhd4ajuis2smndyo66r","sequence":3,"timestamp":"2027-01-04T10:41:53.296Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-04T10:42:03.296Z"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 6, 1, NULL, NULL, 'job.created', 1799059313.3072445, '{"eventId":"evt_4lungc7aiikygkeqhh2jhqg562_1","type":"job.created","jobId":"job_4lungc7aiikygkeqhh2jhqg562","sequence":1,"timestamp":"2027-01-04T10:41:53.307Z","tool":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 2, NULL, NULL, 'job.started', 1799059313.3072445, '{"eventId":"evt_4lungc7aiikygkeqhh2jhqg562_2","type":"job.started","jobId":"job_4lungc7aiikygkeqhh2jhqg562","sequence":2,"timestamp":"2027-01-04T10:41:53.307Z","summary":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 3, NULL, NULL, 'job.retrying', 1799059313.3099945, '{"eventId":"evt_4lungc7aiikygkeqhh2jhqg562_3","type":"job.retrying","jobId":"job_4lungc7aiikygkeqhh2jhqg562","sequence":3,"timestamp":"2027-01-04T10:41:53.309Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-29T10:41:53.309Z"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 7, 1, NULL, NULL, 'job.created', 1799059313.3203628, '{"eventId":"evt_eizrdml63rtgmgyrnecfkkqzrq_1","type":"job.created","jobId":"job_eizrdml63rtgmgyrnecfkkqzrq","sequence":1,"timestamp":"2027-01-04T10:41:53.320Z","tool":"three_steps"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 2, NULL, NULL, 'job.started', 1799059313.3203628, '{"eventId":"evt_eizrdml63rtgmgyrnecfkkqzrq_2","type":"job.started","jobId":"job_eizrdml63rtgmgyrnecfkkqzrq","sequence":2,"timestamp":"2027-01-04T10:41:53.320Z","summary":"three_steps"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 3, NULL, NULL, 'job.progress', 1799059313.3240838, '{"eventId":"evt_eizrdml63rtgmgyrnecfkkqzrq_3","type":"job.progress","jobId":"job_eizrdml63rtgmgyrnecfkkqzrq","sequence":3,"timestamp":"2027-01-04T10:41:53.324Z","percentage":40,"stage":"Stalled"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 8, 1, NULL, NULL, 'job.created', 1799059313.3335688, '{"eventId":"evt_mkzfamrlshdpjjt44fqwghuqzk_1","type":"job.created","jobId":"job_mkzfamrlshdpjjt44fqwghuqzk","sequence":1,"timestamp":"2027-01-04T10:41:53.333Z","tool":"use_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 2, NULL, NULL, 'job.started', 1799059313.3335688, '{"eventId":"evt_mkzfamrlshdpjjt44fqwghuqzk_2","type":"job.started","jobId":"job_mkzfamrlshdpjjt44fqwghuqzk","sequence":2,"timestamp":"2027-01-04T10:41:53.333Z","summary":"use_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 8, 3, NULL, NULL, 'job.progress', 1799059313.338305, '{"eventId":"evt_mkzfamrlshdpjjt44fqwghuqzk_3","type":"job.progress","jobId":"job_mkzfamrlshdpjjt44fqwghuqzk","sequence":3,"timestamp":"2027-01-04T10:41:53.338Z","percentage":40,"stage":"Stalled"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 9, 1, NULL, NULL, 'job.created', 1799059313.346145, '{"eventId":"evt_5375ymntxrxsa5j56ml2loekwe_1","type":"job.created","jobId":"job_5375ymntxrxsa5j56ml2loekwe","sequence":1,"timestamp":"2027-01-04T10:41:53.346Z","tool":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, NULL, NULL, '5b1a156896ef141e682a4ddacc242203', NULL, 'order.paid', 1799059313.354285, '{"eventId":"evt_qkvqnpuq5pz4fai47mbyyhriin","type":"order.paid","timestamp":"2027-01-04T10:41:53.354Z","data":{"order":1}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, NULL, NULL, '3a6583ee372e6ec14dae2da8fc9e950d', NULL, 'order.paid', 1799059313.356347, '{"eventId":"evt_3jfqs3kyp3hm6m2hbcaveofwy3","type":"order.paid","timestamp":"2027-01-04T10:41:53.356Z","data":{"order":2}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, NULL, NULL, '0e25f56b0a487d5f55172aded0fc238e', NULL, 'order.paid', 1799059313.3569255, '{"eventId":"evt_3wb5m5skqec4ckz6j3rlpx265v","type":"order.paid","timestamp":"2027-01-04T10:41:53.356Z","data":{"order":3}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, NULL, NULL, 'f93a478f205d5a93ba5d639c9518fefd', NULL, 'order.paid', 1799059313.35789, '{"eventId":"evt_7w6fhw4sht4gntm75oymjjbf2w","type":"order.paid","timestamp":"2027-01-04T10:41:53.357Z","data":{"order":4}}', NULL);
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 31, 0, 7);
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.format_writers VALUES (3, 3);
INSERT INTO released_ledger.jobs VALUES (1, 'job_k73ih3vzj7nga3nlxgi4cuvxth', 'old', '"ann"', 'add', '57b5baea5f55173b615f61d64700c899', 1799059313.237652, 'completed', 5, NULL, NULL, NULL, NULL, 3, NULL, 1799059313.248258, '{"jobId":"job_k73ih3vzj7nga3nlxgi4cuvxth","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-04T10:41:53.248Z","createdAt":"2027-01-04T10:41:53.237Z","stage":"Adding","resultResourceId":"job://job_k73ih3vzj7nga3nlxgi4cuvxth/result"}', '{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (2, 'job_dn426mw2ywavqfhr63vofxoayx', 'old', '"ann"', 'refuse', NULL, 1799059313.255403, 'failed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1799059313.256838, '{"jobId":"job_dn426mw2ywavqfhr63vofxoayx","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.256Z","createdAt":"2027-01-04T10:41:53.255Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":0,"has_no_steps":true,"cause":{"exception":"mcp_jobs.model.errors.JobError: no_stock: Nothing is in stock. Try tomorrow."}}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (7, 'job_eizrdml63rtgmgyrnecfkkqzrq', 'old', '"ann"', 'three_steps', NULL, 1799059313.3203628, 'running', 3, '00c7923f203fb39eed616be482550b49', NULL, NULL, 'vm:17765:6302dc', 2, NULL, NULL, '{"jobId":"job_eizrdml63rtgmgyrnecfkkqzrq","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.324Z","createdAt":"2027-01-04T10:41:53.320Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1799059315.3203628,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}', 1799059315.3203628, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (3, 'job_w37etdqpktqbslwvnct2zi424j', 'old', '"ann"', 'confirm', NULL, 1799059313.2686872, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_w37etdqpktqbslwvnct2zi424j","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.272Z","createdAt":"2027-01-04T10:41:53.268Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659313.272837}}}', 4952659313.272837, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (5, 'job_iy6bnwhhhd4ajuis2smndyo66r', 'old', '"ann"', 'snooze', NULL, 1799059313.2935398, 'running', 3, '81e1785768e867d965d1e7c54ca71e65', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_iy6bnwhhhd4ajuis2smndyo66r","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.296Z","createdAt":"2027-01-04T10:41:53.293Z","message":"Not yet. (runs again at 2027-01-04T10:42:03.296Z)"}', '{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":1799059323.2960408}', 1799059323.2960408, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (4, 'job_c2f3gjyht2xr5qkez7if5jr5i7', 'old', '"ann"', 'confirm', NULL, 1799059313.2812088, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_c2f3gjyht2xr5qkez7if5jr5i7","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.284Z","createdAt":"2027-01-04T10:41:53.281Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659313.28433}}}', 4952659313.28433, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (6, 'job_4lungc7aiikygkeqhh2jhqg562', 'old', '"ann"', 'snooze', NULL, 1799059313.3072445, 'running', 3, '9b71f4640fb37b41d53ce27d7c82510b', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_4lungc7aiikygkeqhh2jhqg562","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.309Z","createdAt":"2027-01-04T10:41:53.307Z","message":"Not yet. (runs again at 2051-12-29T10:41:53.309Z)"}', '{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":2587459313.3099947}', 2587459313.3099947, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (9, 'job_5375ymntxrxsa5j56ml2loekwe', 'old', '"ann"', 'add', NULL, 1799059313.346145, 'pending', 1, '5aca7c1e3d6d0a86d7c9b9241f3de268', '879bde0872985ee1["\"ann\"", "add", "", false, "", "", ""]', 1799059313.346145, NULL, 1, NULL, NULL, '{"jobId":"job_5375ymntxrxsa5j56ml2loekwe","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:53.346Z","createdAt":"2027-01-04T10:41:53.346Z"}', '{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (8, 'job_mkzfamrlshdpjjt44fqwghuqzk', 'old', '"ann"', 'use_secret', NULL, 1799059313.3335688, 'running', 3, '24871cec3a2883bbe52f3159e0d62ab8', NULL, NULL, 'vm:17765:6302dc', 2, NULL, NULL, '{"jobId":"job_mkzfamrlshdpjjt44fqwghuqzk","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:53.338Z","createdAt":"2027-01-04T10:41:53.333Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","37753b02606cfbe24b2e8669af61e252"],"lease_until":1799059315.3335688,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}', 1799059315.3335688, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.journal VALUES (3, 1, 'step', 'finished', '["first", 1799059313.2700891, 1799059313.2705042]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (4, 1, 'step', 'finished', '["first", 1799059313.282309, 1799059313.2827592]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (5, 1, 'step', 'finished', '["first", 1799059313.2946923, 1799059313.294949]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (6, 1, 'step', 'finished', '["first", 1799059313.3083162, 1799059313.3087249]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (7, 1, 'step', 'finished', '["first", 1799059313.3215024, 1799059313.32201]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (7, 2, 'step', 'finished', '["second", 1799059313.32314, 1799059313.323345]', '{"follows": "first"}', NULL, '\x22333534366533636337343134663631386562396466666135636561346137306122', '\x');
INSERT INTO released_ledger.journal VALUES (8, 1, 'step', 'finished', '["first", 1799059313.3367279, 1799059313.3371632]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.ledger_format VALUES (3);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b2261223a312c2262223a327d');
INSERT INTO released_ledger.payloads VALUES (1, 'result', 0, '\x33');
INSERT INTO released_ledger.payloads VALUES (1, 'reply', 0, '\x7b22636f6e74656e74223a226a736f6e222c2273747275637475726564223a2277726170706564227d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'traceback', 0, '\x54726163656261636b20286d6f737420726563656e742063616c6c206c617374293a0a202046696c6520222f776f726b2f6d61696e2f74657374732f72656c65617365642f696e5f666c696768742e7079222c206c696e652035372c20696e207265667573650a202020207261697365204a6f624572726f7228226e6f5f73746f636b222c20224e6f7468696e6720697320696e2073746f636b2e222c202254727920746f6d6f72726f772e22290a6d63705f6a6f62732e6d6f64656c2e6572726f72732e4a6f624572726f723a206e6f5f73746f636b3a204e6f7468696e6720697320696e2073746f636b2e2054727920746f6d6f72726f772e0a');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b227365636f6e6473223a31307d');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b227365636f6e6473223a3738383430303030307d');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'secrets', 0, '\x67414141414142724f336478454341536974696243384473685345715a344d336e573143794375346e4b6c755350305a566d6c3655694275376445447a693742736f4e5862684950324d36756c7671494e786f486d41733639416551534435766b3542765873633739436b4a6a4b6d4f5672583463376b3d');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b2261223a332c2262223a347d');
INSERT INTO released_ledger.processes VALUES ('vm:17765:6302dc', 'old', 1799059313.229983, 1799059316.229983, '{"kind":"server","machine":"vm","pid":17765,"folder":"/","started_at":1799059313.1937704,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":0,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"],"environment":"","takes_others":true}');
INSERT INTO released_ledger.subscriptions VALUES ('sub_fa0117f0984d69c6e1c4fbcee2f2b062', 'old', '"ann"', 'http://127.0.0.1:45181/hook', 'order.paid', 'order.paid', '', '', 0, 'gAAAAABrO3dxzVjSWmf0kAZ5qZ3j-0PXy2QHLkzV5cbbpHMN2AJtM5JgnVmlvfX_i1LF_HInPlpvr8TLzGF8ccdvk2AMYFbZ7xr7uWcQEMIG9CvArVvu-R9XQcLO6TKPaGEmryJVFr3uok5lver9xVsl7ckS-MnCpg==', 'e7ba7854f0bf4c140562ccc4854e8975', '', 0, 1799145713.35206, 29, 0, 0, 0, 'lease_sh67gttvtmzhbsxzqbc7f7q3hc', 1799059315.8320463, 1, 1799059313.3934333, 'http_5xx', 1799059313.3921568);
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
