BEGIN TRANSACTION;
CREATE TABLE deliveries (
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
    );
INSERT INTO "deliveries" VALUES('sub_4b1ed47e0aec1c510138e792b5542fd5','evt_x5fn722jegpw6vln6uivbss32h','order.paid',NULL,'msg_lvobp6e7eeltssfgktqmiswvqg','old',1798914207.8693,'delivered',1,1798914207.8892,1798914207.8892,NULL);
INSERT INTO "deliveries" VALUES('sub_4b1ed47e0aec1c510138e792b5542fd5','evt_qsli3qwz3n3hy6zhq3zwcxfqmc','order.paid',NULL,'msg_ilrs3biapjyw36se7wtggqwnnu','old',1.79891420786930084224e+09,'delivered',1,1798914207.8988,1798914207.8988,NULL);
INSERT INTO "deliveries" VALUES('sub_4b1ed47e0aec1c510138e792b5542fd5','evt_ub6bjbjqizjpswfjscmvmxih4p','order.paid',NULL,'msg_rtzwcnaoto2bmlfqvv7v4a7mas','old',1.79891420786930179591e+09,'pending',1,1798914207.9029,1798914207.9029,'HTTP 503');
INSERT INTO "deliveries" VALUES('sub_4b1ed47e0aec1c510138e792b5542fd5','evt_erg5mgcrzkgbrgnoanpc6wfzsz','order.paid',NULL,'msg_2klx2yltegdpm7j4d5mvcbvkwg','old',1.79891420786930298801e+09,'pending',0,NULL,NULL,NULL);
CREATE TABLE editions (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        edition TEXT NOT NULL,
        terms TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, edition)
    );
INSERT INTO "editions" VALUES('old','add','a61f7d9cfdccc7743d5fca9c339e86fa','["a","b"]',1798914207.6581);
INSERT INTO "editions" VALUES('old','confirm','ec6514d6d77c26ddc1d2a04abef431a2','["a cleanup"]',1798914207.6581);
INSERT INTO "editions" VALUES('old','refuse','a5c6f02739d1f0cbe98839466ec6b740','[]',1798914207.6581);
INSERT INTO "editions" VALUES('old','snooze','bd5816273236101bb3b62c00e81b0d5d','["seconds"]',1798914207.6581);
INSERT INTO "editions" VALUES('old','three_steps','8fb588906f61673f7dbb67824967ac7e','[]',1798914207.6581);
INSERT INTO "editions" VALUES('old','use_secret','c50a1f868d80ede45d4662cee23416b4','["token"]',1798914207.6581);
CREATE TABLE environment_rules (server TEXT PRIMARY KEY, salt TEXT NOT NULL, ignored TEXT NOT NULL);
CREATE TABLE environments (
        server TEXT NOT NULL,
        id TEXT NOT NULL,
        variables TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, id)
    );
CREATE TABLE events (
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        position BIGINT NOT NULL,
        job BIGINT,
        sequence BIGINT,
        key TEXT,
        subject TEXT,
        type TEXT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        body TEXT NOT NULL, ends_attempt BIGINT,
        PRIMARY KEY (server, owner, position)
    );
INSERT INTO "events" VALUES('old','"ann"',1,1798914207668601,1,NULL,NULL,'job.created',1798914207.6686,'{"eventId":"evt_btscaxtztngbwp7ks76osrvs3h_1","type":"job.created","jobId":"job_btscaxtztngbwp7ks76osrvs3h","sequence":1,"timestamp":"2027-01-02T18:23:27.668Z","tool":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',2,1798914207668601,2,NULL,NULL,'job.started',1798914207.6686,'{"eventId":"evt_btscaxtztngbwp7ks76osrvs3h_2","type":"job.started","jobId":"job_btscaxtztngbwp7ks76osrvs3h","sequence":2,"timestamp":"2027-01-02T18:23:27.668Z","summary":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',3,1798914207668601,3,NULL,NULL,'job.progress',1798914207.6729,'{"eventId":"evt_btscaxtztngbwp7ks76osrvs3h_3","type":"job.progress","jobId":"job_btscaxtztngbwp7ks76osrvs3h","sequence":3,"timestamp":"2027-01-02T18:23:27.672Z","percentage":50,"stage":"Adding"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',4,1798914207668601,4,NULL,'0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1','job.partial',1798914207.6744,'{"eventId":"evt_btscaxtztngbwp7ks76osrvs3h_4","type":"job.partial","jobId":"job_btscaxtztngbwp7ks76osrvs3h","sequence":4,"timestamp":"2027-01-02T18:23:27.674Z","key":"a","data":1}',NULL);
INSERT INTO "events" VALUES('old','"ann"',5,1798914207668601,5,NULL,NULL,'job.completed',1798914207.6744,'{"eventId":"evt_btscaxtztngbwp7ks76osrvs3h_5","type":"job.completed","jobId":"job_btscaxtztngbwp7ks76osrvs3h","sequence":5,"timestamp":"2027-01-02T18:23:27.674Z","resultResourceId":"job://job_btscaxtztngbwp7ks76osrvs3h/result"}',1);
INSERT INTO "events" VALUES('old','"ann"',6,1798914207682801,1,NULL,NULL,'job.created',1798914207.6828,'{"eventId":"evt_qxx5xnymd3chyh7kzmxgcg46mh_1","type":"job.created","jobId":"job_qxx5xnymd3chyh7kzmxgcg46mh","sequence":1,"timestamp":"2027-01-02T18:23:27.682Z","tool":"refuse"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',7,1798914207682801,2,NULL,NULL,'job.started',1798914207.6828,'{"eventId":"evt_qxx5xnymd3chyh7kzmxgcg46mh_2","type":"job.started","jobId":"job_qxx5xnymd3chyh7kzmxgcg46mh","sequence":2,"timestamp":"2027-01-02T18:23:27.682Z","summary":"refuse"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',8,1798914207682801,3,NULL,NULL,'job.failed',1798914207.6892,'{"eventId":"evt_qxx5xnymd3chyh7kzmxgcg46mh_3","type":"job.failed","jobId":"job_qxx5xnymd3chyh7kzmxgcg46mh","sequence":3,"timestamp":"2027-01-02T18:23:27.689Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}',1);
INSERT INTO "events" VALUES('old','"ann"',9,1798914207699601,1,NULL,NULL,'job.created',1798914207.6996,'{"eventId":"evt_o5lmd7ejikvqameagoygaawctm_1","type":"job.created","jobId":"job_o5lmd7ejikvqameagoygaawctm","sequence":1,"timestamp":"2027-01-02T18:23:27.699Z","tool":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',10,1798914207699601,2,NULL,NULL,'job.started',1798914207.6996,'{"eventId":"evt_o5lmd7ejikvqameagoygaawctm_2","type":"job.started","jobId":"job_o5lmd7ejikvqameagoygaawctm","sequence":2,"timestamp":"2027-01-02T18:23:27.699Z","summary":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',11,1798914207699601,3,NULL,NULL,'job.input_required',1798914207.7118,'{"eventId":"evt_o5lmd7ejikvqameagoygaawctm_3","type":"job.input_required","jobId":"job_o5lmd7ejikvqameagoygaawctm","sequence":3,"timestamp":"2027-01-02T18:23:27.711Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',12,1798914207728601,1,NULL,NULL,'job.created',1798914207.7286,'{"eventId":"evt_psiracyalzhybcba6i6232pi3b_1","type":"job.created","jobId":"job_psiracyalzhybcba6i6232pi3b","sequence":1,"timestamp":"2027-01-02T18:23:27.728Z","tool":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',13,1798914207728601,2,NULL,NULL,'job.started',1798914207.7286,'{"eventId":"evt_psiracyalzhybcba6i6232pi3b_2","type":"job.started","jobId":"job_psiracyalzhybcba6i6232pi3b","sequence":2,"timestamp":"2027-01-02T18:23:27.728Z","summary":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',14,1798914207728601,3,NULL,NULL,'job.input_required',1798914207.7395,'{"eventId":"evt_psiracyalzhybcba6i6232pi3b_3","type":"job.input_required","jobId":"job_psiracyalzhybcba6i6232pi3b","sequence":3,"timestamp":"2027-01-02T18:23:27.739Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',15,1798914207744101,1,NULL,NULL,'job.created',1798914207.7441,'{"eventId":"evt_3ogqzj2xlslnazn5auzw2wsiq4_1","type":"job.created","jobId":"job_3ogqzj2xlslnazn5auzw2wsiq4","sequence":1,"timestamp":"2027-01-02T18:23:27.744Z","tool":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',16,1798914207744101,2,NULL,NULL,'job.started',1798914207.7441,'{"eventId":"evt_3ogqzj2xlslnazn5auzw2wsiq4_2","type":"job.started","jobId":"job_3ogqzj2xlslnazn5auzw2wsiq4","sequence":2,"timestamp":"2027-01-02T18:23:27.744Z","summary":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',17,1798914207744101,3,NULL,NULL,'job.retrying',1798914207.751,'{"eventId":"evt_3ogqzj2xlslnazn5auzw2wsiq4_3","type":"job.retrying","jobId":"job_3ogqzj2xlslnazn5auzw2wsiq4","sequence":3,"timestamp":"2027-01-02T18:23:27.751Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-02T18:23:37.751Z"}',1);
INSERT INTO "events" VALUES('old','"ann"',18,1798914207756601,1,NULL,NULL,'job.created',1798914207.7566,'{"eventId":"evt_pckscc74lpjgtzytmhuiiift3a_1","type":"job.created","jobId":"job_pckscc74lpjgtzytmhuiiift3a","sequence":1,"timestamp":"2027-01-02T18:23:27.756Z","tool":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',19,1798914207756601,2,NULL,NULL,'job.started',1798914207.7566,'{"eventId":"evt_pckscc74lpjgtzytmhuiiift3a_2","type":"job.started","jobId":"job_pckscc74lpjgtzytmhuiiift3a","sequence":2,"timestamp":"2027-01-02T18:23:27.756Z","summary":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',20,1798914207756601,3,NULL,NULL,'job.retrying',1798914207.7614,'{"eventId":"evt_pckscc74lpjgtzytmhuiiift3a_3","type":"job.retrying","jobId":"job_pckscc74lpjgtzytmhuiiift3a","sequence":3,"timestamp":"2027-01-02T18:23:27.761Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-27T18:23:27.761Z"}',1);
INSERT INTO "events" VALUES('old','"ann"',21,1798914207769401,1,NULL,NULL,'job.created',1798914207.7694,'{"eventId":"evt_sn5rerzndgbmkn27zu32dtybnm_1","type":"job.created","jobId":"job_sn5rerzndgbmkn27zu32dtybnm","sequence":1,"timestamp":"2027-01-02T18:23:27.769Z","tool":"three_steps"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',22,1798914207769401,2,NULL,NULL,'job.started',1798914207.7694,'{"eventId":"evt_sn5rerzndgbmkn27zu32dtybnm_2","type":"job.started","jobId":"job_sn5rerzndgbmkn27zu32dtybnm","sequence":2,"timestamp":"2027-01-02T18:23:27.769Z","summary":"three_steps"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',23,1798914207769401,3,NULL,NULL,'job.progress',1798914207.7786,'{"eventId":"evt_sn5rerzndgbmkn27zu32dtybnm_3","type":"job.progress","jobId":"job_sn5rerzndgbmkn27zu32dtybnm","sequence":3,"timestamp":"2027-01-02T18:23:27.778Z","percentage":40,"stage":"Stalled"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',24,1798914207782401,1,NULL,NULL,'job.created',1798914207.7824,'{"eventId":"evt_b6gijmd3yaok3sjj3anp3eslvz_1","type":"job.created","jobId":"job_b6gijmd3yaok3sjj3anp3eslvz","sequence":1,"timestamp":"2027-01-02T18:23:27.782Z","tool":"use_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',25,1798914207782401,2,NULL,NULL,'job.started',1798914207.7824,'{"eventId":"evt_b6gijmd3yaok3sjj3anp3eslvz_2","type":"job.started","jobId":"job_b6gijmd3yaok3sjj3anp3eslvz","sequence":2,"timestamp":"2027-01-02T18:23:27.782Z","summary":"use_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',26,1798914207782401,3,NULL,NULL,'job.progress',1798914207.7887,'{"eventId":"evt_b6gijmd3yaok3sjj3anp3eslvz_3","type":"job.progress","jobId":"job_b6gijmd3yaok3sjj3anp3eslvz","sequence":3,"timestamp":"2027-01-02T18:23:27.788Z","percentage":40,"stage":"Stalled"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',27,1798914207794501,1,NULL,NULL,'job.created',1798914207.7945,'{"eventId":"evt_6txw7v2fmuhirgkbms6fvoaulh_1","type":"job.created","jobId":"job_6txw7v2fmuhirgkbms6fvoaulh","sequence":1,"timestamp":"2027-01-02T18:23:27.794Z","tool":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',28,NULL,NULL,'5b1a156896ef141e682a4ddacc242203',NULL,'order.paid',1798914207.8499,'{"eventId":"evt_x5fn722jegpw6vln6uivbss32h","type":"order.paid","timestamp":"2027-01-02T18:23:27.849Z","data":{"order":1}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',29,NULL,NULL,'3a6583ee372e6ec14dae2da8fc9e950d',NULL,'order.paid',1798914207.8557,'{"eventId":"evt_qsli3qwz3n3hy6zhq3zwcxfqmc","type":"order.paid","timestamp":"2027-01-02T18:23:27.855Z","data":{"order":2}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',30,NULL,NULL,'0e25f56b0a487d5f55172aded0fc238e',NULL,'order.paid',1798914207.8598,'{"eventId":"evt_ub6bjbjqizjpswfjscmvmxih4p","type":"order.paid","timestamp":"2027-01-02T18:23:27.859Z","data":{"order":3}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',31,NULL,NULL,'f93a478f205d5a93ba5d639c9518fefd',NULL,'order.paid',1798914207.8623,'{"eventId":"evt_erg5mgcrzkgbrgnoanpc6wfzsz","type":"order.paid","timestamp":"2027-01-02T18:23:27.862Z","data":{"order":4}}',NULL);
CREATE TABLE feeds (
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        position BIGINT NOT NULL DEFAULT 0,
        pruned BIGINT NOT NULL DEFAULT 0,
        unfinished BIGINT NOT NULL DEFAULT 0,
        PRIMARY KEY (server, owner)
    );
INSERT INTO "feeds" VALUES('old','"ann"',31,0,7);
CREATE TABLE file_holds (
        folder TEXT NOT NULL,
        job TEXT NOT NULL,
        server TEXT NOT NULL,
        copier TEXT NOT NULL,
        due_at DOUBLE PRECISION,
        PRIMARY KEY (folder, job)
    );
CREATE TABLE files (
        job BIGINT NOT NULL,
        role TEXT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        slot TEXT NOT NULL,
        file TEXT NOT NULL,
        PRIMARY KEY (job, role, key)
    );
CREATE TABLE format_writers (version INTEGER PRIMARY KEY, oldest BIGINT NOT NULL);
INSERT INTO "format_writers" VALUES(2,2);
INSERT INTO "format_writers" VALUES(3,3);
CREATE TABLE jobs (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        tool TEXT NOT NULL,
        key TEXT,
        created_at DOUBLE PRECISION NOT NULL,
        status TEXT NOT NULL,
        sequence BIGINT NOT NULL,
        dedupe_key TEXT,
        lane TEXT,
        queued_at DOUBLE PRECISION,
        worker TEXT,
        fence BIGINT NOT NULL,
        cancel_by DOUBLE PRECISION,
        ended_at DOUBLE PRECISION,
        snapshot TEXT NOT NULL,
        state TEXT NOT NULL,
        due_at DOUBLE PRECISION, parent TEXT, root TEXT NOT NULL DEFAULT '', awaits TEXT, holds TEXT, mailbox TEXT, priority BIGINT NOT NULL DEFAULT 0,
        CHECK ((ended_at IS NULL) = (status IN ('pending', 'running', 'waiting'))),
        CHECK (lane IS NULL OR worker IS NULL)
    );
INSERT INTO "jobs" VALUES(1798914207668601,'job_btscaxtztngbwp7ks76osrvs3h','old','"ann"','add','57b5baea5f55173b615f61d64700c899',1798914207.6686,'completed',5,NULL,NULL,NULL,NULL,3,NULL,1798914207.6744,'{"jobId":"job_btscaxtztngbwp7ks76osrvs3h","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-02T18:23:27.674Z","createdAt":"2027-01-02T18:23:27.668Z","stage":"Adding","resultResourceId":"job://job_btscaxtztngbwp7ks76osrvs3h/result"}','{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207682801,'job_qxx5xnymd3chyh7kzmxgcg46mh','old','"ann"','refuse',NULL,1798914207.6828,'failed',3,NULL,NULL,NULL,NULL,3,NULL,1798914207.6892,'{"jobId":"job_qxx5xnymd3chyh7kzmxgcg46mh","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.689Z","createdAt":"2027-01-02T18:23:27.682Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":0,"has_no_steps":true,"cause":{"exception":"mcp_jobs.model.errors.JobError: no_stock: Nothing is in stock. Try tomorrow."}}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207699601,'job_o5lmd7ejikvqameagoygaawctm','old','"ann"','confirm',NULL,1798914207.6996,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_o5lmd7ejikvqameagoygaawctm","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.711Z","createdAt":"2027-01-02T18:23:27.699Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514207.7118}}}',4952514207.7118,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207728601,'job_psiracyalzhybcba6i6232pi3b','old','"ann"','confirm',NULL,1798914207.7286,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_psiracyalzhybcba6i6232pi3b","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.739Z","createdAt":"2027-01-02T18:23:27.728Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514207.7395}}}',4952514207.7395,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207744101,'job_3ogqzj2xlslnazn5auzw2wsiq4','old','"ann"','snooze',NULL,1798914207.7441,'running',3,'81e1785768e867d965d1e7c54ca71e65',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_3ogqzj2xlslnazn5auzw2wsiq4","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.751Z","createdAt":"2027-01-02T18:23:27.744Z","message":"Not yet. (runs again at 2027-01-02T18:23:37.751Z)"}','{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":1798914217.751}',1798914217.751,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207756601,'job_pckscc74lpjgtzytmhuiiift3a','old','"ann"','snooze',NULL,1798914207.7566,'running',3,'9b71f4640fb37b41d53ce27d7c82510b',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_pckscc74lpjgtzytmhuiiift3a","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.761Z","createdAt":"2027-01-02T18:23:27.756Z","message":"Not yet. (runs again at 2051-12-27T18:23:27.761Z)"}','{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":2587314207.7614}',2587314207.7614,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207769401,'job_sn5rerzndgbmkn27zu32dtybnm','old','"ann"','three_steps',NULL,1798914207.7694,'running',3,'00c7923f203fb39eed616be482550b49',NULL,NULL,'vm:7872:aa713f',2,NULL,NULL,'{"jobId":"job_sn5rerzndgbmkn27zu32dtybnm","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.778Z","createdAt":"2027-01-02T18:23:27.769Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798914209.7694,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}',1798914209.7694,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207782401,'job_b6gijmd3yaok3sjj3anp3eslvz','old','"ann"','use_secret',NULL,1798914207.7824,'running',3,'24871cec3a2883bbe52f3159e0d62ab8',NULL,NULL,'vm:7872:aa713f',2,NULL,NULL,'{"jobId":"job_b6gijmd3yaok3sjj3anp3eslvz","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:27.788Z","createdAt":"2027-01-02T18:23:27.782Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","37753b02606cfbe24b2e8669af61e252"],"lease_until":1798914209.7824,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}',1798914209.7824,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914207794501,'job_6txw7v2fmuhirgkbms6fvoaulh','old','"ann"','add',NULL,1798914207.7945,'pending',1,'5aca7c1e3d6d0a86d7c9b9241f3de268','879bde0872985ee1["\"ann\"", "add", "", false, "", "", ""]',1798914207.7945,NULL,1,NULL,NULL,'{"jobId":"job_6txw7v2fmuhirgkbms6fvoaulh","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:27.794Z","createdAt":"2027-01-02T18:23:27.794Z"}','{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}',NULL,NULL,'',NULL,NULL,NULL,0);
CREATE TABLE journal (
        job BIGINT NOT NULL,
        position BIGINT NOT NULL,
        kind TEXT NOT NULL,
        ending TEXT NOT NULL,
        call TEXT NOT NULL,
        ordering TEXT,
        traces BYTEA,
        value BYTEA NOT NULL,
        repair BYTEA NOT NULL,
        PRIMARY KEY (job, position)
    );
INSERT INTO "journal" VALUES(1798914207699601,1,'step','finished','["first", 1798914207.7017484, 1798914207.7053127]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798914207728601,1,'step','finished','["first", 1798914207.7338662, 1798914207.7341893]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798914207744101,1,'step','finished','["first", 1798914207.7463298, 1798914207.7482533]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798914207756601,1,'step','finished','["first", 1798914207.75777, 1798914207.7591085]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798914207769401,1,'step','finished','["first", 1798914207.7709384, 1798914207.7728198]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798914207769401,2,'step','finished','["second", 1798914207.77561, 1798914207.7758107]','{"follows": "first"}',NULL,X'22643465303138333066663432666262323633386436353931653661623064373222',X'');
INSERT INTO "journal" VALUES(1798914207782401,1,'step','finished','["first", 1798914207.7846863, 1798914207.7865624]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
CREATE TABLE ledger_format (version INTEGER PRIMARY KEY);
INSERT INTO "ledger_format" VALUES(1);
INSERT INTO "ledger_format" VALUES(2);
INSERT INTO "ledger_format" VALUES(3);
CREATE TABLE messages (
        job BIGINT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        digest TEXT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        passed_over BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, key, position)
    );
CREATE TABLE overruns (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        job_id TEXT NOT NULL,
        fence BIGINT NOT NULL,
        until DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, job_id, fence)
    );
CREATE TABLE pauses (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool)
    );
CREATE TABLE payloads (
        job BIGINT NOT NULL,
        name TEXT NOT NULL,
        part BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, name, part)
    );
INSERT INTO "payloads" VALUES(1798914207668601,'arguments',0,X'7B2261223A312C2262223A327D');
INSERT INTO "payloads" VALUES(1798914207668601,'result',0,X'33');
INSERT INTO "payloads" VALUES(1798914207668601,'reply',0,X'7B22636F6E74656E74223A226A736F6E222C2273747275637475726564223A2277726170706564227D');
INSERT INTO "payloads" VALUES(1798914207682801,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914207682801,'traceback',0,X'54726163656261636B20286D6F737420726563656E742063616C6C206C617374293A0A202046696C6520222F746D702F77742F746964792F7372632F6D63705F6A6F62732F68616E646C65722F72756E6E65722E7079222C206C696E652036312C20696E20657865637574650A202020206F7574636F6D65203D206177616974202873656C662E5F636C65616E5F757028292069662073656C662E5F696E7075742E69735F636C65616E757020656C73652073656C662E5F68616E646C652829290A20202020202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F77742F746964792F7372632F6D63705F6A6F62732F68616E646C65722F72756E6E65722E7079222C206C696E652039392C20696E205F68616E646C650A2020202076616C7565203D2061776169742073656C662E5F63616C6C5F68616E646C6572286B6579776F726473290A2020202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F77742F746964792F7372632F6D63705F6A6F62732F68616E646C65722F72756E6E65722E7079222C206C696E65203131372C20696E205F63616C6C5F68616E646C65720A2020202072657475726E2061776169742073656C662E5F66696E616C28617761697420617474656D70742E63616C6C287369676E61747572652E666E2C206B6579776F72647329290A20202020202020202020202020202020202020202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F77742F746964792F7372632F6D63705F6A6F62732F68616E646C65722F617474656D70742E7079222C206C696E65203332342C20696E2063616C6C0A2020202072657475726E2061776169742073656C662E5F63616C6C28666E2C206B6579776F7264732C2061726773290A20202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F77742F746964792F7372632F6D63705F6A6F62732F68616E646C65722F617474656D70742E7079222C206C696E65203334332C20696E205F63616C6C0A2020202072657475726E20617761697420666E282A617267732C202A2A6B6579776F726473290A20202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F77742F746964792F74657374732F72656C65617365642F696E5F666C696768742E7079222C206C696E652035372C20696E207265667573650A202020207261697365204A6F624572726F7228226E6F5F73746F636B222C20224E6F7468696E6720697320696E2073746F636B2E222C202254727920746F6D6F72726F772E22290A6D63705F6A6F62732E6D6F64656C2E6572726F72732E4A6F624572726F723A206E6F5F73746F636B3A204E6F7468696E6720697320696E2073746F636B2E2054727920746F6D6F72726F772E0A');
INSERT INTO "payloads" VALUES(1798914207699601,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914207728601,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914207744101,'arguments',0,X'7B227365636F6E6473223A31307D');
INSERT INTO "payloads" VALUES(1798914207756601,'arguments',0,X'7B227365636F6E6473223A3738383430303030307D');
INSERT INTO "payloads" VALUES(1798914207769401,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914207782401,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914207782401,'secrets',0,X'67414141414142724F5543664B644A7434444C2D46586C48723547754A45796D79645F5874554945346B4463705133695474486938795A52454B42636554754E7472786D6B585943782D6A65655F323245616D525A744C3344614349364B333550637A32715153394449583154754D346D4C49766564733D');
INSERT INTO "payloads" VALUES(1798914207794501,'arguments',0,X'7B2261223A332C2262223A347D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        facts TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:7872:aa713f','old',1798914207.8932,1798914210.8932,'{"kind":"server","machine":"vm","pid":7872,"folder":"/","started_at":1798914207.6161773,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":2,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"],"environment":"","takes_others":true}');
CREATE TABLE schedules (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        expression TEXT NOT NULL,
        zone TEXT NOT NULL,
        next_at DOUBLE PRECISION NOT NULL,
        last_job TEXT, keeper TEXT DEFAULT '',
        PRIMARY KEY (server, tool, expression, zone)
    );
CREATE TABLE stores (server TEXT PRIMARY KEY, place TEXT NOT NULL);
CREATE TABLE subscriptions (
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
    );
INSERT INTO "subscriptions" VALUES('sub_4b1ed47e0aec1c510138e792b5542fd5','old','"ann"','http://127.0.0.1:40539/hook','order.paid','order.paid','','',0,'gAAAAABrOUCfQ1XEL3yVdV4B10w-KYBIVa6mPvznT3slAnm6TQb-JaLdtgtMzRgrC9q1dKnbUCyc6euLTSNge4yv1bTu6xsmqFZspHx0M-yYuDM8NjmgiWhFOQE-dXkTwgJlfM-WExt2MfISv5KPpzNspLyIGC2_OA==','e7ba7854f0bf4c140562ccc4854e8975','',0.0,1.79900060784070062636e+09,29,0,0,0,'lease_phxldwagfziqpbkpdmv6rkt3pw',1798914210.2975,1,1798914207.9029,'http_5xx',1798914207.8988);
CREATE TABLE throttles (
        server TEXT NOT NULL,
        name TEXT NOT NULL,
        position BIGINT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, name, position)
    );
CREATE UNIQUE INDEX jobs_by_key ON jobs (key) WHERE key IS NOT NULL;
CREATE INDEX jobs_held ON jobs (server, tool) WHERE worker IS NOT NULL;
CREATE INDEX jobs_due ON jobs (server, due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX events_by_job ON events (job, sequence) WHERE job IS NOT NULL;
CREATE UNIQUE INDEX events_by_key ON events (key) WHERE key IS NOT NULL;
CREATE INDEX events_by_subject ON events (server, owner, subject, position) WHERE subject IS NOT NULL;
CREATE INDEX events_published ON events (server, at) WHERE job IS NULL;
CREATE INDEX subscriptions_by_owner ON subscriptions (server, owner, expires_at);
CREATE INDEX subscriptions_by_expiry ON subscriptions (server, expires_at);
CREATE INDEX deliveries_by_age ON deliveries (server, created_at);
CREATE INDEX deliveries_by_job ON deliveries (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX jobs_by_owner ON jobs (server, owner, status, number) WHERE owner <> '' AND root = '';
CREATE INDEX jobs_by_status ON jobs (server, status, root, number, tool, parent) WHERE server <> '';
CREATE INDEX jobs_ended ON jobs (server, ended_at, status, tool, created_at, root) WHERE ended_at IS NOT NULL;
CREATE INDEX jobs_in_line ON jobs (awaits, number) WHERE awaits IS NOT NULL;
CREATE UNIQUE INDEX jobs_holding ON jobs (holds) WHERE holds IS NOT NULL;
CREATE INDEX jobs_by_mailbox ON jobs (mailbox) WHERE mailbox IS NOT NULL;
CREATE INDEX throttles_by_expiry ON throttles (server, expires_at);
CREATE INDEX file_holds_by_job ON file_holds (job);
CREATE INDEX file_holds_due ON file_holds (server, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX jobs_by_dedupe_key ON jobs (dedupe_key) WHERE dedupe_key IS NOT NULL;
CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL AND ended_at IS NULL;
CREATE INDEX jobs_queued ON jobs (server, lane, priority DESC, queued_at, number) WHERE lane IS NOT NULL;
CREATE INDEX files_by_slot ON files (slot);
COMMIT;
