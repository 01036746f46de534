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
INSERT INTO released_ledger.deliveries VALUES ('sub_b1d64b78c1be822afec8e98353397068', 'evt_6y6wakeevr5d2ciqyg4pepcfta', 'order.paid', NULL, 'msg_sfy6unkz5stu2ylelygnhje5oo', 'old', 1798916163.1567054, 'pending', 0, NULL, NULL, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_b1d64b78c1be822afec8e98353397068', 'evt_ezadqpkupae3otpi7gijzii4xa', 'order.paid', NULL, 'msg_zetmhb7baaionzqunloj57wxf5', 'old', 1798916163.1567023, 'delivered', 1, 1798916163.169182, 1798916163.169182, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_b1d64b78c1be822afec8e98353397068', 'evt_6cgfkenylsmnrpzsfpobmzm3nd', 'order.paid', NULL, 'msg_tnr7nckypd2x3iaxdtyt37g3bq', 'old', 1798916163.1567032, 'delivered', 1, 1798916163.174539, 1798916163.174539, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_b1d64b78c1be822afec8e98353397068', 'evt_cyweludjewi26qlxdbyxbhnfns', 'order.paid', NULL, 'msg_rifbayi7obiibbjb3jkdgbmxkg', 'old', 1798916163.1567042, 'pending', 1, 1798916163.1843386, 1798916163.1843386, 'HTTP 503');
INSERT INTO released_ledger.editions VALUES ('old', 'add', 'a61f7d9cfdccc7743d5fca9c339e86fa', '["a","b"]', 1798916162.8501198);
INSERT INTO released_ledger.editions VALUES ('old', 'confirm', 'ec6514d6d77c26ddc1d2a04abef431a2', '["a cleanup"]', 1798916162.8501198);
INSERT INTO released_ledger.editions VALUES ('old', 'refuse', 'a5c6f02739d1f0cbe98839466ec6b740', '[]', 1798916162.8501198);
INSERT INTO released_ledger.editions VALUES ('old', 'snooze', 'bd5816273236101bb3b62c00e81b0d5d', '["seconds"]', 1798916162.8501198);
INSERT INTO released_ledger.editions VALUES ('old', 'three_steps', '8fb588906f61673f7dbb67824967ac7e', '[]', 1798916162.8501198);
INSERT INTO released_ledger.editions VALUES ('old', 'use_secret', 'c50a1f868d80ede45d4662cee23416b4', '["token"]', 1798916162.8501198);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1798916162.8592176, '{"eventId":"evt_gr3ivrjzog7i54ffveh4vs7swr_1","type":"job.created","jobId":"job_gr3ivrjzog7i54ffveh4vs7swr","sequence":1,"timestamp":"2027-01-02T18:56:02.859Z","tool":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1798916162.8856618, '{"eventId":"evt_gr3ivrjzog7i54ffveh4vs7swr_2","type":"job.started","jobId":"job_gr3ivrjzog7i54ffveh4vs7swr","sequence":2,"timestamp":"2027-01-02T18:56:02.885Z","summary":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.progress', 1798916162.910314, '{"eventId":"evt_gr3ivrjzog7i54ffveh4vs7swr_3","type":"job.progress","jobId":"job_gr3ivrjzog7i54ffveh4vs7swr","sequence":3,"timestamp":"2027-01-02T18:56:02.910Z","percentage":50,"stage":"Adding"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 1, 4, NULL, '0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1', 'job.partial', 1798916162.9135444, '{"eventId":"evt_gr3ivrjzog7i54ffveh4vs7swr_4","type":"job.partial","jobId":"job_gr3ivrjzog7i54ffveh4vs7swr","sequence":4,"timestamp":"2027-01-02T18:56:02.913Z","key":"a","data":1}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 1, 5, NULL, NULL, 'job.completed', 1798916162.9135444, '{"eventId":"evt_gr3ivrjzog7i54ffveh4vs7swr_5","type":"job.completed","jobId":"job_gr3ivrjzog7i54ffveh4vs7swr","sequence":5,"timestamp":"2027-01-02T18:56:02.913Z","resultResourceId":"job://job_gr3ivrjzog7i54ffveh4vs7swr/result"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 1, NULL, NULL, 'job.created', 1798916162.924181, '{"eventId":"evt_z33gjqeyativfl7jbrw2apgtft_1","type":"job.created","jobId":"job_z33gjqeyativfl7jbrw2apgtft","sequence":1,"timestamp":"2027-01-02T18:56:02.924Z","tool":"refuse"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 2, 2, NULL, NULL, 'job.started', 1798916162.924181, '{"eventId":"evt_z33gjqeyativfl7jbrw2apgtft_2","type":"job.started","jobId":"job_z33gjqeyativfl7jbrw2apgtft","sequence":2,"timestamp":"2027-01-02T18:56:02.924Z","summary":"refuse"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 2, 3, NULL, NULL, 'job.failed', 1798916162.9270518, '{"eventId":"evt_z33gjqeyativfl7jbrw2apgtft_3","type":"job.failed","jobId":"job_z33gjqeyativfl7jbrw2apgtft","sequence":3,"timestamp":"2027-01-02T18:56:02.927Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 1, NULL, NULL, 'job.created', 1798916162.944081, '{"eventId":"evt_rja4krgas2q7342g6aobzulq5j_1","type":"job.created","jobId":"job_rja4krgas2q7342g6aobzulq5j","sequence":1,"timestamp":"2027-01-02T18:56:02.944Z","tool":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 3, 2, NULL, NULL, 'job.started', 1798916162.944081, '{"eventId":"evt_rja4krgas2q7342g6aobzulq5j_2","type":"job.started","jobId":"job_rja4krgas2q7342g6aobzulq5j","sequence":2,"timestamp":"2027-01-02T18:56:02.944Z","summary":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 3, 3, NULL, NULL, 'job.input_required', 1798916162.963736, '{"eventId":"evt_rja4krgas2q7342g6aobzulq5j_3","type":"job.input_required","jobId":"job_rja4krgas2q7342g6aobzulq5j","sequence":3,"timestamp":"2027-01-02T18:56:02.963Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 1, NULL, NULL, 'job.created', 1798916162.972423, '{"eventId":"evt_lft7hk7zpsgup2d4vosvyoy5b2_1","type":"job.created","jobId":"job_lft7hk7zpsgup2d4vosvyoy5b2","sequence":1,"timestamp":"2027-01-02T18:56:02.972Z","tool":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 4, 2, NULL, NULL, 'job.started', 1798916162.972423, '{"eventId":"evt_lft7hk7zpsgup2d4vosvyoy5b2_2","type":"job.started","jobId":"job_lft7hk7zpsgup2d4vosvyoy5b2","sequence":2,"timestamp":"2027-01-02T18:56:02.972Z","summary":"confirm"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 4, 3, NULL, NULL, 'job.input_required', 1798916162.9850402, '{"eventId":"evt_lft7hk7zpsgup2d4vosvyoy5b2_3","type":"job.input_required","jobId":"job_lft7hk7zpsgup2d4vosvyoy5b2","sequence":3,"timestamp":"2027-01-02T18:56:02.985Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 1, NULL, NULL, 'job.created', 1798916163.009616, '{"eventId":"evt_t76zv2zzmn4zno6npwz6735z7c_1","type":"job.created","jobId":"job_t76zv2zzmn4zno6npwz6735z7c","sequence":1,"timestamp":"2027-01-02T18:56:03.009Z","tool":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 2, NULL, NULL, 'job.started', 1798916163.009616, '{"eventId":"evt_t76zv2zzmn4zno6npwz6735z7c_2","type":"job.started","jobId":"job_t76zv2zzmn4zno6npwz6735z7c","sequence":2,"timestamp":"2027-01-02T18:56:03.009Z","summary":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 3, NULL, NULL, 'job.retrying', 1798916163.0231192, '{"eventId":"evt_t76zv2zzmn4zno6npwz6735z7c_3","type":"job.retrying","jobId":"job_t76zv2zzmn4zno6npwz6735z7c","sequence":3,"timestamp":"2027-01-02T18:56:03.023Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-02T18:56:13.023Z"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 6, 1, NULL, NULL, 'job.created', 1798916163.0316844, '{"eventId":"evt_isykwpbmbex7u236lnlep3azl2_1","type":"job.created","jobId":"job_isykwpbmbex7u236lnlep3azl2","sequence":1,"timestamp":"2027-01-02T18:56:03.031Z","tool":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 2, NULL, NULL, 'job.started', 1798916163.0316844, '{"eventId":"evt_isykwpbmbex7u236lnlep3azl2_2","type":"job.started","jobId":"job_isykwpbmbex7u236lnlep3azl2","sequence":2,"timestamp":"2027-01-02T18:56:03.031Z","summary":"snooze"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 3, NULL, NULL, 'job.retrying', 1798916163.036023, '{"eventId":"evt_isykwpbmbex7u236lnlep3azl2_3","type":"job.retrying","jobId":"job_isykwpbmbex7u236lnlep3azl2","sequence":3,"timestamp":"2027-01-02T18:56:03.036Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-27T18:56:03.036Z"}', 1);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 7, 1, NULL, NULL, 'job.created', 1798916163.0446475, '{"eventId":"evt_dpqtgcsnhwm5oibnmzcjzbtrxi_1","type":"job.created","jobId":"job_dpqtgcsnhwm5oibnmzcjzbtrxi","sequence":1,"timestamp":"2027-01-02T18:56:03.044Z","tool":"three_steps"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 2, NULL, NULL, 'job.started', 1798916163.0446475, '{"eventId":"evt_dpqtgcsnhwm5oibnmzcjzbtrxi_2","type":"job.started","jobId":"job_dpqtgcsnhwm5oibnmzcjzbtrxi","sequence":2,"timestamp":"2027-01-02T18:56:03.044Z","summary":"three_steps"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 3, NULL, NULL, 'job.progress', 1798916163.0536766, '{"eventId":"evt_dpqtgcsnhwm5oibnmzcjzbtrxi_3","type":"job.progress","jobId":"job_dpqtgcsnhwm5oibnmzcjzbtrxi","sequence":3,"timestamp":"2027-01-02T18:56:03.053Z","percentage":40,"stage":"Stalled"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 8, 1, NULL, NULL, 'job.created', 1798916163.0660424, '{"eventId":"evt_btcprr36j7ycck4f46nszrmt6z_1","type":"job.created","jobId":"job_btcprr36j7ycck4f46nszrmt6z","sequence":1,"timestamp":"2027-01-02T18:56:03.066Z","tool":"use_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 2, NULL, NULL, 'job.started', 1798916163.0660424, '{"eventId":"evt_btcprr36j7ycck4f46nszrmt6z_2","type":"job.started","jobId":"job_btcprr36j7ycck4f46nszrmt6z","sequence":2,"timestamp":"2027-01-02T18:56:03.066Z","summary":"use_secret"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 8, 3, NULL, NULL, 'job.progress', 1798916163.0783432, '{"eventId":"evt_btcprr36j7ycck4f46nszrmt6z_3","type":"job.progress","jobId":"job_btcprr36j7ycck4f46nszrmt6z","sequence":3,"timestamp":"2027-01-02T18:56:03.078Z","percentage":40,"stage":"Stalled"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 9, 1, NULL, NULL, 'job.created', 1798916163.0939155, '{"eventId":"evt_ypmmy5xlmpzcrs3n2yzke7hfcn_1","type":"job.created","jobId":"job_ypmmy5xlmpzcrs3n2yzke7hfcn","sequence":1,"timestamp":"2027-01-02T18:56:03.093Z","tool":"add"}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, NULL, NULL, '5b1a156896ef141e682a4ddacc242203', NULL, 'order.paid', 1798916163.1201637, '{"eventId":"evt_ezadqpkupae3otpi7gijzii4xa","type":"order.paid","timestamp":"2027-01-02T18:56:03.120Z","data":{"order":1}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, NULL, NULL, '3a6583ee372e6ec14dae2da8fc9e950d', NULL, 'order.paid', 1798916163.122831, '{"eventId":"evt_6cgfkenylsmnrpzsfpobmzm3nd","type":"order.paid","timestamp":"2027-01-02T18:56:03.122Z","data":{"order":2}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, NULL, NULL, '0e25f56b0a487d5f55172aded0fc238e', NULL, 'order.paid', 1798916163.1235735, '{"eventId":"evt_cyweludjewi26qlxdbyxbhnfns","type":"order.paid","timestamp":"2027-01-02T18:56:03.123Z","data":{"order":3}}', NULL);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, NULL, NULL, 'f93a478f205d5a93ba5d639c9518fefd', NULL, 'order.paid', 1798916163.124668, '{"eventId":"evt_6y6wakeevr5d2ciqyg4pepcfta","type":"order.paid","timestamp":"2027-01-02T18:56:03.124Z","data":{"order":4}}', NULL);
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 31, 0, 7);
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.format_writers VALUES (3, 3);
INSERT INTO released_ledger.jobs VALUES (1, 'job_gr3ivrjzog7i54ffveh4vs7swr', 'old', '"ann"', 'add', '57b5baea5f55173b615f61d64700c899', 1798916162.8592176, 'completed', 5, NULL, NULL, NULL, NULL, 3, NULL, 1798916162.9135444, '{"jobId":"job_gr3ivrjzog7i54ffveh4vs7swr","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-02T18:56:02.913Z","createdAt":"2027-01-02T18:56:02.859Z","stage":"Adding","resultResourceId":"job://job_gr3ivrjzog7i54ffveh4vs7swr/result"}', '{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (2, 'job_z33gjqeyativfl7jbrw2apgtft', 'old', '"ann"', 'refuse', NULL, 1798916162.924181, 'failed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1798916162.9270518, '{"jobId":"job_z33gjqeyativfl7jbrw2apgtft","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.927Z","createdAt":"2027-01-02T18:56:02.924Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":0,"has_no_steps":true,"cause":{"exception":"mcp_jobs.model.errors.JobError: no_stock: Nothing is in stock. Try tomorrow."}}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (9, 'job_ypmmy5xlmpzcrs3n2yzke7hfcn', 'old', '"ann"', 'add', NULL, 1798916163.0939155, 'pending', 1, '5aca7c1e3d6d0a86d7c9b9241f3de268', '879bde0872985ee1["\"ann\"", "add", "", false, "", "", ""]', 1798916163.0939155, NULL, 1, NULL, NULL, '{"jobId":"job_ypmmy5xlmpzcrs3n2yzke7hfcn","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:03.093Z","createdAt":"2027-01-02T18:56:03.093Z"}', '{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}', NULL, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (3, 'job_rja4krgas2q7342g6aobzulq5j', 'old', '"ann"', 'confirm', NULL, 1798916162.944081, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_rja4krgas2q7342g6aobzulq5j","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.963Z","createdAt":"2027-01-02T18:56:02.944Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516162.963736}}}', 4952516162.963736, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (4, 'job_lft7hk7zpsgup2d4vosvyoy5b2', 'old', '"ann"', 'confirm', NULL, 1798916162.972423, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_lft7hk7zpsgup2d4vosvyoy5b2","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.985Z","createdAt":"2027-01-02T18:56:02.972Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516162.985041}}}', 4952516162.985041, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (5, 'job_t76zv2zzmn4zno6npwz6735z7c', 'old', '"ann"', 'snooze', NULL, 1798916163.009616, 'running', 3, '81e1785768e867d965d1e7c54ca71e65', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_t76zv2zzmn4zno6npwz6735z7c","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:03.023Z","createdAt":"2027-01-02T18:56:03.009Z","message":"Not yet. (runs again at 2027-01-02T18:56:13.023Z)"}', '{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":1798916173.0231192}', 1798916173.0231192, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (6, 'job_isykwpbmbex7u236lnlep3azl2', 'old', '"ann"', 'snooze', NULL, 1798916163.0316844, 'running', 3, '9b71f4640fb37b41d53ce27d7c82510b', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_isykwpbmbex7u236lnlep3azl2","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:03.036Z","createdAt":"2027-01-02T18:56:03.031Z","message":"Not yet. (runs again at 2051-12-27T18:56:03.036Z)"}', '{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":2587316163.036023}', 2587316163.036023, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (8, 'job_btcprr36j7ycck4f46nszrmt6z', 'old', '"ann"', 'use_secret', NULL, 1798916163.0660424, 'running', 3, '24871cec3a2883bbe52f3159e0d62ab8', NULL, NULL, 'vm:14085:ab5192', 2, NULL, NULL, '{"jobId":"job_btcprr36j7ycck4f46nszrmt6z","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:03.078Z","createdAt":"2027-01-02T18:56:03.066Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","37753b02606cfbe24b2e8669af61e252"],"lease_until":1798916165.52506,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}', 1798916165.52506, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.jobs VALUES (7, 'job_dpqtgcsnhwm5oibnmzcjzbtrxi', 'old', '"ann"', 'three_steps', NULL, 1798916163.0446475, 'running', 3, '00c7923f203fb39eed616be482550b49', NULL, NULL, 'vm:14085:ab5192', 2, NULL, NULL, '{"jobId":"job_dpqtgcsnhwm5oibnmzcjzbtrxi","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:03.053Z","createdAt":"2027-01-02T18:56:03.044Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798916165.52506,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}', 1798916165.52506, NULL, '', NULL, NULL, NULL, 0);
INSERT INTO released_ledger.journal VALUES (3, 1, 'step', 'finished', '["first", 1798916162.9490662, 1798916162.9498491]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (4, 1, 'step', 'finished', '["first", 1798916162.9769711, 1798916162.9774284]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (5, 1, 'step', 'finished', '["first", 1798916163.016581, 1798916163.0175347]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (6, 1, 'step', 'finished', '["first", 1798916163.033034, 1798916163.033303]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (7, 1, 'step', 'finished', '["first", 1798916163.0513153, 1798916163.0514953]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.journal VALUES (7, 2, 'step', 'finished', '["second", 1798916163.0528266, 1798916163.0529995]', '{"follows": "first"}', NULL, '\x22303462316632383364353239346563303262366432393538383638363962653622', '\x');
INSERT INTO released_ledger.journal VALUES (8, 1, 'step', 'finished', '["first", 1798916163.0739787, 1798916163.07748]', '{"follows": ""}', NULL, '\x224772c3bcc39f655c753030303022', '\x');
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.ledger_format VALUES (3);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b2261223a312c2262223a327d');
INSERT INTO released_ledger.payloads VALUES (1, 'result', 0, '\x33');
INSERT INTO released_ledger.payloads VALUES (1, 'reply', 0, '\x7b22636f6e74656e74223a226a736f6e222c2273747275637475726564223a2277726170706564227d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'traceback', 0, '\x54726163656261636b20286d6f737420726563656e742063616c6c206c617374293a0a202046696c6520222f746d702f77742f746964792f74657374732f72656c65617365642f696e5f666c696768742e7079222c206c696e652035372c20696e207265667573650a202020207261697365204a6f624572726f7228226e6f5f73746f636b222c20224e6f7468696e6720697320696e2073746f636b2e222c202254727920746f6d6f72726f772e22290a6d63705f6a6f62732e6d6f64656c2e6572726f72732e4a6f624572726f723a206e6f5f73746f636b3a204e6f7468696e6720697320696e2073746f636b2e2054727920746f6d6f72726f772e0a');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b227365636f6e6473223a31307d');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b227365636f6e6473223a3738383430303030307d');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'secrets', 0, '\x67414141414142724f556844532d534a445072714e72423835337359303138306d75706f546672533779626f64676a4a4e64686664337a4f31656755484c69754257356476666d6c4c58747934436c367273776e4b48415375573271665448395253727a6676704e6f4d36712d666961743762474948773d');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b2261223a332c2262223a347d');
INSERT INTO released_ledger.processes VALUES ('vm:14085:ab5192', 'old', 1798916162.8501198, 1798916165.8501198, '{"kind":"server","machine":"vm","pid":14085,"folder":"/","started_at":1798916162.728324,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":0,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"],"environment":"","takes_others":true}');
INSERT INTO released_ledger.subscriptions VALUES ('sub_b1d64b78c1be822afec8e98353397068', 'old', '"ann"', 'http://127.0.0.1:46291/hook', 'order.paid', 'order.paid', '', '', 0, 'gAAAAABrOUhDN1FsoijIILj6Kg3dw-188QT-KiNfX44pHI33ECQX6z30LR__KBsH2ZJlliVPdpLa1_93a6qRTuAzuNctcH0NYezP8bS4ctF7i0l9neVQ3xvUXpRjAW-K0fU1PCIckHn9hQwsZynqC4EwE0zW4pi-rA==', 'e7ba7854f0bf4c140562ccc4854e8975', '', 0, 1799002563.1100132, 29, 0, 0, 0, 'lease_2mwa6vfl3g6hgnhgetk6or2xps', 1798916165.614723, 1, 1798916163.1843386, 'http_5xx', 1798916163.174539);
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
