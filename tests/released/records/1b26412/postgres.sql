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
    body text NOT NULL COLLATE pg_catalog."C"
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
    twin text COLLATE pg_catalog."C",
    lane text COLLATE pg_catalog."C",
    queued_at double precision,
    worker text COLLATE pg_catalog."C",
    fence bigint NOT NULL,
    cancel_by double precision,
    ended_at double precision,
    snapshot text NOT NULL COLLATE pg_catalog."C",
    notes text NOT NULL COLLATE pg_catalog."C",
    due_at double precision,
    parent text COLLATE pg_catalog."C",
    root text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    awaits text COLLATE pg_catalog."C",
    holds text COLLATE pg_catalog."C",
    mailbox text COLLATE pg_catalog."C",
    CONSTRAINT jobs_check CHECK (((ended_at IS NULL) = (status = ANY (ARRAY['pending'::text, 'running'::text, 'waiting'::text])))),
    CONSTRAINT jobs_check1 CHECK (((lane IS NULL) OR (worker IS NULL)))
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
    report text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE released_ledger.schedules (
    server text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    expression text NOT NULL COLLATE pg_catalog."C",
    zone text NOT NULL COLLATE pg_catalog."C",
    next_at double precision NOT NULL,
    last_job text COLLATE pg_catalog."C"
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
INSERT INTO released_ledger.deliveries VALUES ('sub_064a7fb43d0dd6ce9767ea8db7277c6f', 'evt_4zu77cea52gk56yiwfcgfjsiti', 'order.paid', NULL, 'msg_e6hquqlzc6pvqhxq62tr4dsvt5', 'old', 1798900274.6780095, 'pending', 0, NULL, NULL, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_064a7fb43d0dd6ce9767ea8db7277c6f', 'evt_y36w6f7vpir7uvtsvbpzkghmux', 'order.paid', NULL, 'msg_jodtqqi5tfqecyh6kzn6d34g3z', 'old', 1798900274.6780064, 'delivered', 1, 1798900274.6821349, 1798900274.6821349, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_064a7fb43d0dd6ce9767ea8db7277c6f', 'evt_y54fjvzpuwcjiou6quhh6gqxjh', 'order.paid', NULL, 'msg_fjhveexy2ydvxynu4nzubw5qrz', 'old', 1798900274.6780074, 'delivered', 1, 1798900274.6838222, 1798900274.6838222, NULL);
INSERT INTO released_ledger.deliveries VALUES ('sub_064a7fb43d0dd6ce9767ea8db7277c6f', 'evt_lche5su4qx6ymhnvsnhbv7bmzn', 'order.paid', NULL, 'msg_4noteff7hzg6gtld2zq36jyfbi', 'old', 1798900274.6780083, 'pending', 1, 1798900274.6852355, 1798900274.6852355, 'HTTP 503');
INSERT INTO released_ledger.editions VALUES ('old', 'add', 'a61f7d9cfdccc7743d5fca9c339e86fa', '["a","b"]', 1798900274.4626172);
INSERT INTO released_ledger.editions VALUES ('old', 'confirm', 'ec6514d6d77c26ddc1d2a04abef431a2', '["a cleanup"]', 1798900274.4626172);
INSERT INTO released_ledger.editions VALUES ('old', 'refuse', 'a5c6f02739d1f0cbe98839466ec6b740', '[]', 1798900274.4626172);
INSERT INTO released_ledger.editions VALUES ('old', 'snooze', 'bd5816273236101bb3b62c00e81b0d5d', '["seconds"]', 1798900274.4626172);
INSERT INTO released_ledger.editions VALUES ('old', 'three_steps', '8fb588906f61673f7dbb67824967ac7e', '[]', 1798900274.4626172);
INSERT INTO released_ledger.editions VALUES ('old', 'use_secret', 'c50a1f868d80ede45d4662cee23416b4', '["token"]', 1798900274.4626172);
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 1, 1, 1, NULL, NULL, 'job.created', 1798900274.4676824, '{"eventId":"evt_5hxh2tgm2keoubx23n32edssle_1","type":"job.created","jobId":"job_5hxh2tgm2keoubx23n32edssle","sequence":1,"timestamp":"2027-01-02T14:31:14.467Z","tool":"add"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 2, 1, 2, NULL, NULL, 'job.started', 1798900274.482983, '{"eventId":"evt_5hxh2tgm2keoubx23n32edssle_2","type":"job.started","jobId":"job_5hxh2tgm2keoubx23n32edssle","sequence":2,"timestamp":"2027-01-02T14:31:14.482Z","summary":"add"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 3, 1, 3, NULL, NULL, 'job.progress', 1798900274.4936917, '{"eventId":"evt_5hxh2tgm2keoubx23n32edssle_3","type":"job.progress","jobId":"job_5hxh2tgm2keoubx23n32edssle","sequence":3,"timestamp":"2027-01-02T14:31:14.493Z","percentage":50,"stage":"Adding"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 4, 1, 4, NULL, '0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1', 'job.partial', 1798900274.496484, '{"eventId":"evt_5hxh2tgm2keoubx23n32edssle_4","type":"job.partial","jobId":"job_5hxh2tgm2keoubx23n32edssle","sequence":4,"timestamp":"2027-01-02T14:31:14.496Z","key":"a","data":1}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 5, 1, 5, NULL, NULL, 'job.completed', 1798900274.496484, '{"eventId":"evt_5hxh2tgm2keoubx23n32edssle_5","type":"job.completed","jobId":"job_5hxh2tgm2keoubx23n32edssle","sequence":5,"timestamp":"2027-01-02T14:31:14.496Z","resultResourceId":"job://job_5hxh2tgm2keoubx23n32edssle/result"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 6, 2, 1, NULL, NULL, 'job.created', 1798900274.5083406, '{"eventId":"evt_6h4uthduijvp2gzbspvpbuorqc_1","type":"job.created","jobId":"job_6h4uthduijvp2gzbspvpbuorqc","sequence":1,"timestamp":"2027-01-02T14:31:14.508Z","tool":"refuse"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 7, 2, 2, NULL, NULL, 'job.started', 1798900274.5083406, '{"eventId":"evt_6h4uthduijvp2gzbspvpbuorqc_2","type":"job.started","jobId":"job_6h4uthduijvp2gzbspvpbuorqc","sequence":2,"timestamp":"2027-01-02T14:31:14.508Z","summary":"refuse"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 8, 2, 3, NULL, NULL, 'job.failed', 1798900274.5106106, '{"eventId":"evt_6h4uthduijvp2gzbspvpbuorqc_3","type":"job.failed","jobId":"job_6h4uthduijvp2gzbspvpbuorqc","sequence":3,"timestamp":"2027-01-02T14:31:14.510Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 9, 3, 1, NULL, NULL, 'job.created', 1798900274.5229151, '{"eventId":"evt_sl2ukovlkxzkklh7j2poaei2rt_1","type":"job.created","jobId":"job_sl2ukovlkxzkklh7j2poaei2rt","sequence":1,"timestamp":"2027-01-02T14:31:14.522Z","tool":"confirm"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 10, 3, 2, NULL, NULL, 'job.started', 1798900274.5229151, '{"eventId":"evt_sl2ukovlkxzkklh7j2poaei2rt_2","type":"job.started","jobId":"job_sl2ukovlkxzkklh7j2poaei2rt","sequence":2,"timestamp":"2027-01-02T14:31:14.522Z","summary":"confirm"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 11, 3, 3, NULL, NULL, 'job.input_required', 1798900274.5273545, '{"eventId":"evt_sl2ukovlkxzkklh7j2poaei2rt_3","type":"job.input_required","jobId":"job_sl2ukovlkxzkklh7j2poaei2rt","sequence":3,"timestamp":"2027-01-02T14:31:14.527Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 12, 4, 1, NULL, NULL, 'job.created', 1798900274.5360014, '{"eventId":"evt_h77ck3y2odc26qcf2wxpmylig2_1","type":"job.created","jobId":"job_h77ck3y2odc26qcf2wxpmylig2","sequence":1,"timestamp":"2027-01-02T14:31:14.536Z","tool":"confirm"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 13, 4, 2, NULL, NULL, 'job.started', 1798900274.5360014, '{"eventId":"evt_h77ck3y2odc26qcf2wxpmylig2_2","type":"job.started","jobId":"job_h77ck3y2odc26qcf2wxpmylig2","sequence":2,"timestamp":"2027-01-02T14:31:14.536Z","summary":"confirm"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 14, 4, 3, NULL, NULL, 'job.input_required', 1798900274.540318, '{"eventId":"evt_h77ck3y2odc26qcf2wxpmylig2_3","type":"job.input_required","jobId":"job_h77ck3y2odc26qcf2wxpmylig2","sequence":3,"timestamp":"2027-01-02T14:31:14.540Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 15, 5, 1, NULL, NULL, 'job.created', 1798900274.5492191, '{"eventId":"evt_sushorvrhwebnllanm5nargcfg_1","type":"job.created","jobId":"job_sushorvrhwebnllanm5nargcfg","sequence":1,"timestamp":"2027-01-02T14:31:14.549Z","tool":"snooze"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 16, 5, 2, NULL, NULL, 'job.started', 1798900274.5492191, '{"eventId":"evt_sushorvrhwebnllanm5nargcfg_2","type":"job.started","jobId":"job_sushorvrhwebnllanm5nargcfg","sequence":2,"timestamp":"2027-01-02T14:31:14.549Z","summary":"snooze"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 17, 5, 3, NULL, NULL, 'job.retrying', 1798900274.5528007, '{"eventId":"evt_sushorvrhwebnllanm5nargcfg_3","type":"job.retrying","jobId":"job_sushorvrhwebnllanm5nargcfg","sequence":3,"timestamp":"2027-01-02T14:31:14.552Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-02T14:31:24.552Z"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 18, 6, 1, NULL, NULL, 'job.created', 1798900274.5628085, '{"eventId":"evt_tydgapwm6zlipy4xbe5igcvc5o_1","type":"job.created","jobId":"job_tydgapwm6zlipy4xbe5igcvc5o","sequence":1,"timestamp":"2027-01-02T14:31:14.562Z","tool":"snooze"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 19, 6, 2, NULL, NULL, 'job.started', 1798900274.5628085, '{"eventId":"evt_tydgapwm6zlipy4xbe5igcvc5o_2","type":"job.started","jobId":"job_tydgapwm6zlipy4xbe5igcvc5o","sequence":2,"timestamp":"2027-01-02T14:31:14.562Z","summary":"snooze"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 20, 6, 3, NULL, NULL, 'job.retrying', 1798900274.5667841, '{"eventId":"evt_tydgapwm6zlipy4xbe5igcvc5o_3","type":"job.retrying","jobId":"job_tydgapwm6zlipy4xbe5igcvc5o","sequence":3,"timestamp":"2027-01-02T14:31:14.566Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-27T14:31:14.566Z"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 21, 7, 1, NULL, NULL, 'job.created', 1798900274.5766149, '{"eventId":"evt_rb5axs7yquh26l3g2gzcsphxtz_1","type":"job.created","jobId":"job_rb5axs7yquh26l3g2gzcsphxtz","sequence":1,"timestamp":"2027-01-02T14:31:14.576Z","tool":"three_steps"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 22, 7, 2, NULL, NULL, 'job.started', 1798900274.5766149, '{"eventId":"evt_rb5axs7yquh26l3g2gzcsphxtz_2","type":"job.started","jobId":"job_rb5axs7yquh26l3g2gzcsphxtz","sequence":2,"timestamp":"2027-01-02T14:31:14.576Z","summary":"three_steps"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 23, 7, 3, NULL, NULL, 'job.progress', 1798900274.580757, '{"eventId":"evt_rb5axs7yquh26l3g2gzcsphxtz_3","type":"job.progress","jobId":"job_rb5axs7yquh26l3g2gzcsphxtz","sequence":3,"timestamp":"2027-01-02T14:31:14.580Z","percentage":40,"stage":"Stalled"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 24, 8, 1, NULL, NULL, 'job.created', 1798900274.5897305, '{"eventId":"evt_vapont7jgmyndoxx4m3claoxzq_1","type":"job.created","jobId":"job_vapont7jgmyndoxx4m3claoxzq","sequence":1,"timestamp":"2027-01-02T14:31:14.589Z","tool":"use_secret"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 25, 8, 2, NULL, NULL, 'job.started', 1798900274.5897305, '{"eventId":"evt_vapont7jgmyndoxx4m3claoxzq_2","type":"job.started","jobId":"job_vapont7jgmyndoxx4m3claoxzq","sequence":2,"timestamp":"2027-01-02T14:31:14.589Z","summary":"use_secret"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 26, 8, 3, NULL, NULL, 'job.progress', 1798900274.5938122, '{"eventId":"evt_vapont7jgmyndoxx4m3claoxzq_3","type":"job.progress","jobId":"job_vapont7jgmyndoxx4m3claoxzq","sequence":3,"timestamp":"2027-01-02T14:31:14.593Z","percentage":40,"stage":"Stalled"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 27, 9, 1, NULL, NULL, 'job.created', 1798900274.6046536, '{"eventId":"evt_lje6oruwzsitegsa4caelxlyxx_1","type":"job.created","jobId":"job_lje6oruwzsitegsa4caelxlyxx","sequence":1,"timestamp":"2027-01-02T14:31:14.604Z","tool":"add"}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 28, NULL, NULL, '5b1a156896ef141e682a4ddacc242203', NULL, 'order.paid', 1798900274.615041, '{"eventId":"evt_y36w6f7vpir7uvtsvbpzkghmux","type":"order.paid","timestamp":"2027-01-02T14:31:14.615Z","data":{"order":1}}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 29, NULL, NULL, '3a6583ee372e6ec14dae2da8fc9e950d', NULL, 'order.paid', 1798900274.6163466, '{"eventId":"evt_y54fjvzpuwcjiou6quhh6gqxjh","type":"order.paid","timestamp":"2027-01-02T14:31:14.616Z","data":{"order":2}}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 30, NULL, NULL, '0e25f56b0a487d5f55172aded0fc238e', NULL, 'order.paid', 1798900274.617243, '{"eventId":"evt_lche5su4qx6ymhnvsnhbv7bmzn","type":"order.paid","timestamp":"2027-01-02T14:31:14.617Z","data":{"order":3}}');
INSERT INTO released_ledger.events VALUES ('old', '"ann"', 31, NULL, NULL, 'f93a478f205d5a93ba5d639c9518fefd', NULL, 'order.paid', 1798900274.6181476, '{"eventId":"evt_4zu77cea52gk56yiwfcgfjsiti","type":"order.paid","timestamp":"2027-01-02T14:31:14.618Z","data":{"order":4}}');
INSERT INTO released_ledger.feeds VALUES ('old', '"ann"', 31, 0, 7);
INSERT INTO released_ledger.format_writers VALUES (2, 2);
INSERT INTO released_ledger.jobs VALUES (1, 'job_5hxh2tgm2keoubx23n32edssle', 'old', '"ann"', 'add', '57b5baea5f55173b615f61d64700c899', 1798900274.4676824, 'completed', 5, NULL, NULL, NULL, NULL, 3, NULL, 1798900274.496484, '{"jobId":"job_5hxh2tgm2keoubx23n32edssle","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-02T14:31:14.496Z","createdAt":"2027-01-02T14:31:14.467Z","stage":"Adding","resultResourceId":"job://job_5hxh2tgm2keoubx23n32edssle/result"}', '{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}', NULL, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (2, 'job_6h4uthduijvp2gzbspvpbuorqc', 'old', '"ann"', 'refuse', NULL, 1798900274.5083406, 'failed', 3, NULL, NULL, NULL, NULL, 3, NULL, 1798900274.5106106, '{"jobId":"job_6h4uthduijvp2gzbspvpbuorqc","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.510Z","createdAt":"2027-01-02T14:31:14.508Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}', '{"fingerprint":"e10808d43975dc400731053386849f86","recover":3}', NULL, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (5, 'job_sushorvrhwebnllanm5nargcfg', 'old', '"ann"', 'snooze', NULL, 1798900274.5492191, 'running', 3, '81e1785768e867d965d1e7c54ca71e65', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_sushorvrhwebnllanm5nargcfg","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.552Z","createdAt":"2027-01-02T14:31:14.549Z","message":"Not yet. (runs again at 2027-01-02T14:31:24.552Z)"}', '{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"wake_at":1798900284.5528007}', 1798900284.5528007, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (3, 'job_sl2ukovlkxzkklh7j2poaei2rt', 'old', '"ann"', 'confirm', NULL, 1798900274.5229151, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_sl2ukovlkxzkklh7j2poaei2rt","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.527Z","createdAt":"2027-01-02T14:31:14.522Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952500274.527354}}}', 4952500274.527354, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (4, 'job_h77ck3y2odc26qcf2wxpmylig2', 'old', '"ann"', 'confirm', NULL, 1798900274.5360014, 'waiting', 3, 'a95036eef04d90e66f02e1036ffc4c95', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_h77ck3y2odc26qcf2wxpmylig2","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.540Z","createdAt":"2027-01-02T14:31:14.536Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}', '{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952500274.540318}}}', 4952500274.540318, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (6, 'job_tydgapwm6zlipy4xbe5igcvc5o', 'old', '"ann"', 'snooze', NULL, 1798900274.5628085, 'running', 3, '9b71f4640fb37b41d53ce27d7c82510b', NULL, NULL, NULL, 3, NULL, NULL, '{"jobId":"job_tydgapwm6zlipy4xbe5igcvc5o","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.566Z","createdAt":"2027-01-02T14:31:14.562Z","message":"Not yet. (runs again at 2051-12-27T14:31:14.566Z)"}', '{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"wake_at":2587300274.566784}', 2587300274.566784, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (8, 'job_vapont7jgmyndoxx4m3claoxzq', 'old', '"ann"', 'use_secret', NULL, 1798900274.5897305, 'running', 3, '24871cec3a2883bbe52f3159e0d62ab8', NULL, NULL, 'vm:30249:dce026', 2, NULL, NULL, '{"jobId":"job_vapont7jgmyndoxx4m3claoxzq","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.593Z","createdAt":"2027-01-02T14:31:14.589Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"lease_until":1798900276.5897305,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}', 1798900276.5897305, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (7, 'job_rb5axs7yquh26l3g2gzcsphxtz', 'old', '"ann"', 'three_steps', NULL, 1798900274.5766149, 'running', 3, '00c7923f203fb39eed616be482550b49', NULL, NULL, 'vm:30249:dce026', 2, NULL, NULL, '{"jobId":"job_rb5axs7yquh26l3g2gzcsphxtz","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:14.580Z","createdAt":"2027-01-02T14:31:14.576Z","stage":"Stalled"}', '{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798900276.5766149,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}', 1798900276.5766149, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.jobs VALUES (9, 'job_lje6oruwzsitegsa4caelxlyxx', 'old', '"ann"', 'add', NULL, 1798900274.6046536, 'pending', 1, '5aca7c1e3d6d0a86d7c9b9241f3de268', '64bb144a9fd7ce18["\"ann\"", "add", "", false, "", ""]', 1798900274.6046536, NULL, 1, NULL, NULL, '{"jobId":"job_lje6oruwzsitegsa4caelxlyxx","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T14:31:14.604Z","createdAt":"2027-01-02T14:31:14.604Z"}', '{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}', NULL, NULL, '', NULL, NULL, NULL);
INSERT INTO released_ledger.ledger_format VALUES (1);
INSERT INTO released_ledger.ledger_format VALUES (2);
INSERT INTO released_ledger.payloads VALUES (1, 'arguments', 0, '\x7b2261223a312c2262223a327d');
INSERT INTO released_ledger.payloads VALUES (1, 'result', 0, '\x33');
INSERT INTO released_ledger.payloads VALUES (1, 'reply', 0, '\x7b22636f6e74656e74223a226a736f6e222c2273747275637475726564223a2277726170706564227d');
INSERT INTO released_ledger.payloads VALUES (2, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (2, 'traceback', 0, '\x54726163656261636b20286d6f737420726563656e742063616c6c206c617374293a0a202046696c6520222f746d702f72656c65617365642f7372632f6d63705f6a6f62732f68616e646c65722f696e766f636174696f6e2e7079222c206c696e652035312c20696e20657865637574650a202020206f7574636f6d65203d206177616974202873656c662e5f636c65616e5f757028292069662073656c662e5f696e7075742e69735f636c65616e757020656c73652073656c662e5f68616e646c652829290a20202020202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f72656c65617365642f7372632f6d63705f6a6f62732f68616e646c65722f696e766f636174696f6e2e7079222c206c696e652038362c20696e205f68616e646c650a2020202076616c7565203d2061776169742073656c662e5f63616c6c5f68616e646c6572286b6579776f726473290a2020202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f72656c65617365642f7372632f6d63705f6a6f62732f68616e646c65722f696e766f636174696f6e2e7079222c206c696e65203130332c20696e205f63616c6c5f68616e646c65720a2020202072657475726e2061776169742073656c662e5f66696e616c28617761697420657865637574696f6e2e63616c6c287369676e61747572652e666e2c206b6579776f72647329290a20202020202020202020202020202020202020202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f72656c65617365642f7372632f6d63705f6a6f62732f68616e646c65722f657865637574696f6e2e7079222c206c696e65203234342c20696e2063616c6c0a2020202072657475726e20617761697420666e282a617267732c202a2a6b6579776f726473290a20202020202020202020205e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e0a202046696c6520222f746d702f77742f70726f6d697365732f74657374732f72656c65617365642f696e5f666c696768742e7079222c206c696e652035372c20696e207265667573650a202020207261697365204a6f624572726f7228226e6f5f73746f636b222c20224e6f7468696e6720697320696e2073746f636b2e222c202254727920746f6d6f72726f772e22290a6d63705f6a6f62732e6d6f64656c2e6572726f72732e4a6f624572726f723a206e6f5f73746f636b3a204e6f7468696e6720697320696e2073746f636b2e2054727920746f6d6f72726f772e0a');
INSERT INTO released_ledger.payloads VALUES (3, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (3, 'step:72f1e703251fa57f8324cba88c4f7b00', 0, '\x5b226669727374222c20313739383930303237342e353234313730342c20313739383930303237342e353234353036385d0a224772c3bcc39f655c753030303022');
INSERT INTO released_ledger.payloads VALUES (4, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (4, 'step:72f1e703251fa57f8324cba88c4f7b00', 0, '\x5b226669727374222c20313739383930303237342e353337313831362c20313739383930303237342e3533373435395d0a224772c3bcc39f655c753030303022');
INSERT INTO released_ledger.payloads VALUES (5, 'arguments', 0, '\x7b227365636f6e6473223a31307d');
INSERT INTO released_ledger.payloads VALUES (5, 'step:72f1e703251fa57f8324cba88c4f7b00', 0, '\x5b226669727374222c20313739383930303237342e35353036392c20313739383930303237342e353530393230355d0a224772c3bcc39f655c753030303022');
INSERT INTO released_ledger.payloads VALUES (6, 'arguments', 0, '\x7b227365636f6e6473223a3738383430303030307d');
INSERT INTO released_ledger.payloads VALUES (6, 'step:72f1e703251fa57f8324cba88c4f7b00', 0, '\x5b226669727374222c20313739383930303237342e353634343338332c20313739383930303237342e353634363630335d0a224772c3bcc39f655c753030303022');
INSERT INTO released_ledger.payloads VALUES (7, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (7, 'step:72f1e703251fa57f8324cba88c4f7b00', 0, '\x5b226669727374222c20313739383930303237342e3537383132352c20313739383930303237342e353738333230335d0a224772c3bcc39f655c753030303022');
INSERT INTO released_ledger.payloads VALUES (7, 'step:bd35bffa0b662a50ff50739a42ab0741', 0, '\x5b227365636f6e64222c20313739383930303237342e353739353932372c20313739383930303237342e353739373030355d0a22613930366266326661316264333466323933326161323362343734376534303722');
INSERT INTO released_ledger.payloads VALUES (8, 'arguments', 0, '\x7b7d');
INSERT INTO released_ledger.payloads VALUES (8, 'secrets', 0, '\x67414141414142724f516f79775066514e74755f6b5348557237755a36742d35496e763361457468457862494d75624f47506867722d6b637a4a797a54674c534b453656545466645f3265497836744156775264717170346b416f4e4136414166595f51676359796f5539647458766b6370664d4d45633d');
INSERT INTO released_ledger.payloads VALUES (8, 'step:72f1e703251fa57f8324cba88c4f7b00', 0, '\x5b226669727374222c20313739383930303237342e3539323132392c20313739383930303237342e353932333132385d0a224772c3bcc39f655c753030303022');
INSERT INTO released_ledger.payloads VALUES (9, 'arguments', 0, '\x7b2261223a332c2262223a347d');
INSERT INTO released_ledger.processes VALUES ('vm:30249:dce026', 'old', 1798900274.4626172, 1798900277.4626172, '{"kind":"server","host":"vm","pid":30249,"folder":"/","started_at":1798900274.4137082,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":0,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"]}');
INSERT INTO released_ledger.subscriptions VALUES ('sub_064a7fb43d0dd6ce9767ea8db7277c6f', 'old', '"ann"', 'http://127.0.0.1:42645/hook', 'order.paid', 'order.paid', '', '', 0, 'gAAAAABrOQoyoOufFdgDuAdStjcAWBHw3Lzc4bZxO7pw5zP1RtxaTls8vrlpJnm5Au_IXofo07SpoiTPvC01bXTOSicU0JWkQW8ZrZbGMy9vqn5fJyynK-7_MDZI0eFNRvQHde65xdaOH9mlasahqpzfRiqNPrUkRg==', 'e7ba7854f0bf4c140562ccc4854e8975', '', 0, 1798986674.6120257, 29, 0, 0, 0, 'lease_rvk6yckl4xev3u5yxlfziyweu3', 1798900277.1180117, 1, 1798900274.6852355, 'http_5xx', 1798900274.6838222);
SELECT pg_catalog.setval('released_ledger.job_numbers', 9, true);
ALTER TABLE ONLY released_ledger.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (subscription, event_id);
ALTER TABLE ONLY released_ledger.editions
    ADD CONSTRAINT editions_pkey PRIMARY KEY (server, tool, edition);
ALTER TABLE ONLY released_ledger.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (server, owner, "position");
ALTER TABLE ONLY released_ledger.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (server, owner);
ALTER TABLE ONLY released_ledger.file_holds
    ADD CONSTRAINT file_holds_pkey PRIMARY KEY (folder, job);
ALTER TABLE ONLY released_ledger.format_writers
    ADD CONSTRAINT format_writers_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released_ledger.jobs
    ADD CONSTRAINT jobs_id_key UNIQUE (id);
ALTER TABLE ONLY released_ledger.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY released_ledger.ledger_format
    ADD CONSTRAINT ledger_format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released_ledger.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (job, key, "position");
ALTER TABLE ONLY released_ledger.overruns
    ADD CONSTRAINT overruns_pkey PRIMARY KEY (server, tool, job_id, fence);
ALTER TABLE ONLY released_ledger.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (job, name, part);
ALTER TABLE ONLY released_ledger.processes
    ADD CONSTRAINT processes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released_ledger.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (server, tool, expression, zone);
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
CREATE UNIQUE INDEX jobs_by_key ON released_ledger.jobs USING btree (key) WHERE (key IS NOT NULL);
CREATE INDEX jobs_by_mailbox ON released_ledger.jobs USING btree (mailbox) WHERE (mailbox IS NOT NULL);
CREATE INDEX jobs_by_owner ON released_ledger.jobs USING btree (server, owner, status, number) WHERE ((owner <> ''::text) AND (root = ''::text));
CREATE INDEX jobs_by_status ON released_ledger.jobs USING btree (server, status, root, number, tool, parent) WHERE (server <> ''::text);
CREATE INDEX jobs_by_twin ON released_ledger.jobs USING btree (twin) WHERE (twin IS NOT NULL);
CREATE INDEX jobs_due ON released_ledger.jobs USING btree (server, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX jobs_ended ON released_ledger.jobs USING btree (server, ended_at, status, tool, created_at, root) WHERE (ended_at IS NOT NULL);
CREATE INDEX jobs_held ON released_ledger.jobs USING btree (server, tool) WHERE (worker IS NOT NULL);
CREATE UNIQUE INDEX jobs_holding ON released_ledger.jobs USING btree (holds) WHERE (holds IS NOT NULL);
CREATE INDEX jobs_in_line ON released_ledger.jobs USING btree (awaits, number) WHERE (awaits IS NOT NULL);
CREATE INDEX jobs_queued ON released_ledger.jobs USING btree (server, lane, queued_at, number) WHERE (lane IS NOT NULL);
CREATE INDEX subscriptions_by_expiry ON released_ledger.subscriptions USING btree (server, expires_at);
CREATE INDEX subscriptions_by_owner ON released_ledger.subscriptions USING btree (server, owner, expires_at);
CREATE INDEX throttles_by_expiry ON released_ledger.throttles USING btree (server, expires_at);
