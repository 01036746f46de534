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
INSERT INTO "deliveries" VALUES('sub_680bc19c21fcda91d32d2f698b30f82e','evt_4or32mo5ug46lra73ayo5gpyw4','order.paid',NULL,'msg_a5pgpskfwntuomvjkdi5xaxucf','old',1798900273.9741,'delivered',1,1798900273.9767,1798900273.9767,NULL);
INSERT INTO "deliveries" VALUES('sub_680bc19c21fcda91d32d2f698b30f82e','evt_peoa3zsonwhghrwz43smmvdj3e','order.paid',NULL,'msg_kgtfoqinnktdungsgnhaa5ne4z','old',1.79890027397410106656e+09,'delivered',1,1798900273.978,1798900273.978,NULL);
INSERT INTO "deliveries" VALUES('sub_680bc19c21fcda91d32d2f698b30f82e','evt_iak6cpy2u2zoy7dxdyhftsbnks','order.paid',NULL,'msg_dv7bgnofahw6jc5tqykk5eqc5b','old',1.79890027397410202023e+09,'pending',1,1798900273.9791,1798900273.9791,'HTTP 503');
INSERT INTO "deliveries" VALUES('sub_680bc19c21fcda91d32d2f698b30f82e','evt_lp3grrltfrdqdzrpzjgi3fmbhb','order.paid',NULL,'msg_xhidfbqxk6jdg7gmlxdcbvxo2w','old',1.79890027397410321233e+09,'pending',0,NULL,NULL,NULL);
CREATE TABLE editions (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        edition TEXT NOT NULL,
        terms TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, edition)
    );
INSERT INTO "editions" VALUES('old','add','a61f7d9cfdccc7743d5fca9c339e86fa','["a","b"]',1798900273.8369);
INSERT INTO "editions" VALUES('old','confirm','ec6514d6d77c26ddc1d2a04abef431a2','["a cleanup"]',1798900273.8369);
INSERT INTO "editions" VALUES('old','refuse','a5c6f02739d1f0cbe98839466ec6b740','[]',1798900273.8369);
INSERT INTO "editions" VALUES('old','snooze','bd5816273236101bb3b62c00e81b0d5d','["seconds"]',1798900273.8369);
INSERT INTO "editions" VALUES('old','three_steps','8fb588906f61673f7dbb67824967ac7e','[]',1798900273.8369);
INSERT INTO "editions" VALUES('old','use_secret','c50a1f868d80ede45d4662cee23416b4','["token"]',1798900273.8369);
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
        body TEXT NOT NULL,
        PRIMARY KEY (server, owner, position)
    );
INSERT INTO "events" VALUES('old','"ann"',1,1798900273840701,1,NULL,NULL,'job.created',1798900273.8407,'{"eventId":"evt_dmu2djlo2lxyymng7l3tffw4zz_1","type":"job.created","jobId":"job_dmu2djlo2lxyymng7l3tffw4zz","sequence":1,"timestamp":"2027-01-02T14:31:13.840Z","tool":"add"}');
INSERT INTO "events" VALUES('old','"ann"',2,1798900273840701,2,NULL,NULL,'job.started',1798900273.8407,'{"eventId":"evt_dmu2djlo2lxyymng7l3tffw4zz_2","type":"job.started","jobId":"job_dmu2djlo2lxyymng7l3tffw4zz","sequence":2,"timestamp":"2027-01-02T14:31:13.840Z","summary":"add"}');
INSERT INTO "events" VALUES('old','"ann"',3,1798900273840701,3,NULL,NULL,'job.progress',1798900273.8426,'{"eventId":"evt_dmu2djlo2lxyymng7l3tffw4zz_3","type":"job.progress","jobId":"job_dmu2djlo2lxyymng7l3tffw4zz","sequence":3,"timestamp":"2027-01-02T14:31:13.842Z","percentage":50,"stage":"Adding"}');
INSERT INTO "events" VALUES('old','"ann"',4,1798900273840701,4,NULL,'0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1','job.partial',1798900273.8434,'{"eventId":"evt_dmu2djlo2lxyymng7l3tffw4zz_4","type":"job.partial","jobId":"job_dmu2djlo2lxyymng7l3tffw4zz","sequence":4,"timestamp":"2027-01-02T14:31:13.843Z","key":"a","data":1}');
INSERT INTO "events" VALUES('old','"ann"',5,1798900273840701,5,NULL,NULL,'job.completed',1798900273.8434,'{"eventId":"evt_dmu2djlo2lxyymng7l3tffw4zz_5","type":"job.completed","jobId":"job_dmu2djlo2lxyymng7l3tffw4zz","sequence":5,"timestamp":"2027-01-02T14:31:13.843Z","resultResourceId":"job://job_dmu2djlo2lxyymng7l3tffw4zz/result"}');
INSERT INTO "events" VALUES('old','"ann"',6,1798900273853501,1,NULL,NULL,'job.created',1798900273.8535,'{"eventId":"evt_sj3wtanmuy4m5giomljk4ognrc_1","type":"job.created","jobId":"job_sj3wtanmuy4m5giomljk4ognrc","sequence":1,"timestamp":"2027-01-02T14:31:13.853Z","tool":"refuse"}');
INSERT INTO "events" VALUES('old','"ann"',7,1798900273853501,2,NULL,NULL,'job.started',1798900273.8535,'{"eventId":"evt_sj3wtanmuy4m5giomljk4ognrc_2","type":"job.started","jobId":"job_sj3wtanmuy4m5giomljk4ognrc","sequence":2,"timestamp":"2027-01-02T14:31:13.853Z","summary":"refuse"}');
INSERT INTO "events" VALUES('old','"ann"',8,1798900273853501,3,NULL,NULL,'job.failed',1798900273.8551,'{"eventId":"evt_sj3wtanmuy4m5giomljk4ognrc_3","type":"job.failed","jobId":"job_sj3wtanmuy4m5giomljk4ognrc","sequence":3,"timestamp":"2027-01-02T14:31:13.855Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}');
INSERT INTO "events" VALUES('old','"ann"',9,1798900273866201,1,NULL,NULL,'job.created',1798900273.8662,'{"eventId":"evt_mzmizbu6q6dcpbinf6nuhoiljj_1","type":"job.created","jobId":"job_mzmizbu6q6dcpbinf6nuhoiljj","sequence":1,"timestamp":"2027-01-02T14:31:13.866Z","tool":"confirm"}');
INSERT INTO "events" VALUES('old','"ann"',10,1798900273866201,2,NULL,NULL,'job.started',1798900273.8662,'{"eventId":"evt_mzmizbu6q6dcpbinf6nuhoiljj_2","type":"job.started","jobId":"job_mzmizbu6q6dcpbinf6nuhoiljj","sequence":2,"timestamp":"2027-01-02T14:31:13.866Z","summary":"confirm"}');
INSERT INTO "events" VALUES('old','"ann"',11,1798900273866201,3,NULL,NULL,'job.input_required',1798900273.8698,'{"eventId":"evt_mzmizbu6q6dcpbinf6nuhoiljj_3","type":"job.input_required","jobId":"job_mzmizbu6q6dcpbinf6nuhoiljj","sequence":3,"timestamp":"2027-01-02T14:31:13.869Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}');
INSERT INTO "events" VALUES('old','"ann"',12,1798900273877901,1,NULL,NULL,'job.created',1798900273.8779,'{"eventId":"evt_zl3motrh6axbgycwcne5oxf7qn_1","type":"job.created","jobId":"job_zl3motrh6axbgycwcne5oxf7qn","sequence":1,"timestamp":"2027-01-02T14:31:13.877Z","tool":"confirm"}');
INSERT INTO "events" VALUES('old','"ann"',13,1798900273877901,2,NULL,NULL,'job.started',1798900273.8779,'{"eventId":"evt_zl3motrh6axbgycwcne5oxf7qn_2","type":"job.started","jobId":"job_zl3motrh6axbgycwcne5oxf7qn","sequence":2,"timestamp":"2027-01-02T14:31:13.877Z","summary":"confirm"}');
INSERT INTO "events" VALUES('old','"ann"',14,1798900273877901,3,NULL,NULL,'job.input_required',1798900273.8816,'{"eventId":"evt_zl3motrh6axbgycwcne5oxf7qn_3","type":"job.input_required","jobId":"job_zl3motrh6axbgycwcne5oxf7qn","sequence":3,"timestamp":"2027-01-02T14:31:13.881Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}');
INSERT INTO "events" VALUES('old','"ann"',15,1798900273889601,1,NULL,NULL,'job.created',1798900273.8896,'{"eventId":"evt_insgs5tklvm6ouivrvozwy3fxd_1","type":"job.created","jobId":"job_insgs5tklvm6ouivrvozwy3fxd","sequence":1,"timestamp":"2027-01-02T14:31:13.889Z","tool":"snooze"}');
INSERT INTO "events" VALUES('old','"ann"',16,1798900273889601,2,NULL,NULL,'job.started',1798900273.8896,'{"eventId":"evt_insgs5tklvm6ouivrvozwy3fxd_2","type":"job.started","jobId":"job_insgs5tklvm6ouivrvozwy3fxd","sequence":2,"timestamp":"2027-01-02T14:31:13.889Z","summary":"snooze"}');
INSERT INTO "events" VALUES('old','"ann"',17,1798900273889601,3,NULL,NULL,'job.retrying',1798900273.8935,'{"eventId":"evt_insgs5tklvm6ouivrvozwy3fxd_3","type":"job.retrying","jobId":"job_insgs5tklvm6ouivrvozwy3fxd","sequence":3,"timestamp":"2027-01-02T14:31:13.893Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-02T14:31:23.893Z"}');
INSERT INTO "events" VALUES('old','"ann"',18,1798900273902501,1,NULL,NULL,'job.created',1798900273.9025,'{"eventId":"evt_kkqcszgkgbzqxygzo2jy4zwiek_1","type":"job.created","jobId":"job_kkqcszgkgbzqxygzo2jy4zwiek","sequence":1,"timestamp":"2027-01-02T14:31:13.902Z","tool":"snooze"}');
INSERT INTO "events" VALUES('old','"ann"',19,1798900273902501,2,NULL,NULL,'job.started',1798900273.9025,'{"eventId":"evt_kkqcszgkgbzqxygzo2jy4zwiek_2","type":"job.started","jobId":"job_kkqcszgkgbzqxygzo2jy4zwiek","sequence":2,"timestamp":"2027-01-02T14:31:13.902Z","summary":"snooze"}');
INSERT INTO "events" VALUES('old','"ann"',20,1798900273902501,3,NULL,NULL,'job.retrying',1798900273.9048,'{"eventId":"evt_kkqcszgkgbzqxygzo2jy4zwiek_3","type":"job.retrying","jobId":"job_kkqcszgkgbzqxygzo2jy4zwiek","sequence":3,"timestamp":"2027-01-02T14:31:13.904Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-27T14:31:13.904Z"}');
INSERT INTO "events" VALUES('old','"ann"',21,1798900273914501,1,NULL,NULL,'job.created',1798900273.9145,'{"eventId":"evt_av7ty3ve2veu6pllgqubg764yi_1","type":"job.created","jobId":"job_av7ty3ve2veu6pllgqubg764yi","sequence":1,"timestamp":"2027-01-02T14:31:13.914Z","tool":"three_steps"}');
INSERT INTO "events" VALUES('old','"ann"',22,1798900273914501,2,NULL,NULL,'job.started',1798900273.9145,'{"eventId":"evt_av7ty3ve2veu6pllgqubg764yi_2","type":"job.started","jobId":"job_av7ty3ve2veu6pllgqubg764yi","sequence":2,"timestamp":"2027-01-02T14:31:13.914Z","summary":"three_steps"}');
INSERT INTO "events" VALUES('old','"ann"',23,1798900273914501,3,NULL,NULL,'job.progress',1798900273.918,'{"eventId":"evt_av7ty3ve2veu6pllgqubg764yi_3","type":"job.progress","jobId":"job_av7ty3ve2veu6pllgqubg764yi","sequence":3,"timestamp":"2027-01-02T14:31:13.918Z","percentage":40,"stage":"Stalled"}');
INSERT INTO "events" VALUES('old','"ann"',24,1798900273927401,1,NULL,NULL,'job.created',1798900273.9274,'{"eventId":"evt_cymgfw3rub7nw76ex443elk2zs_1","type":"job.created","jobId":"job_cymgfw3rub7nw76ex443elk2zs","sequence":1,"timestamp":"2027-01-02T14:31:13.927Z","tool":"use_secret"}');
INSERT INTO "events" VALUES('old','"ann"',25,1798900273927401,2,NULL,NULL,'job.started',1798900273.9274,'{"eventId":"evt_cymgfw3rub7nw76ex443elk2zs_2","type":"job.started","jobId":"job_cymgfw3rub7nw76ex443elk2zs","sequence":2,"timestamp":"2027-01-02T14:31:13.927Z","summary":"use_secret"}');
INSERT INTO "events" VALUES('old','"ann"',26,1798900273927401,3,NULL,NULL,'job.progress',1798900273.9298,'{"eventId":"evt_cymgfw3rub7nw76ex443elk2zs_3","type":"job.progress","jobId":"job_cymgfw3rub7nw76ex443elk2zs","sequence":3,"timestamp":"2027-01-02T14:31:13.929Z","percentage":40,"stage":"Stalled"}');
INSERT INTO "events" VALUES('old','"ann"',27,1798900273938901,1,NULL,NULL,'job.created',1798900273.9389,'{"eventId":"evt_7yln3b5csfhoreiatipyr2vdds_1","type":"job.created","jobId":"job_7yln3b5csfhoreiatipyr2vdds","sequence":1,"timestamp":"2027-01-02T14:31:13.938Z","tool":"add"}');
INSERT INTO "events" VALUES('old','"ann"',28,NULL,NULL,'5b1a156896ef141e682a4ddacc242203',NULL,'order.paid',1798900273.9594,'{"eventId":"evt_4or32mo5ug46lra73ayo5gpyw4","type":"order.paid","timestamp":"2027-01-02T14:31:13.959Z","data":{"order":1}}');
INSERT INTO "events" VALUES('old','"ann"',29,NULL,NULL,'3a6583ee372e6ec14dae2da8fc9e950d',NULL,'order.paid',1798900273.961,'{"eventId":"evt_peoa3zsonwhghrwz43smmvdj3e","type":"order.paid","timestamp":"2027-01-02T14:31:13.961Z","data":{"order":2}}');
INSERT INTO "events" VALUES('old','"ann"',30,NULL,NULL,'0e25f56b0a487d5f55172aded0fc238e',NULL,'order.paid',1798900273.9617,'{"eventId":"evt_iak6cpy2u2zoy7dxdyhftsbnks","type":"order.paid","timestamp":"2027-01-02T14:31:13.961Z","data":{"order":3}}');
INSERT INTO "events" VALUES('old','"ann"',31,NULL,NULL,'f93a478f205d5a93ba5d639c9518fefd',NULL,'order.paid',1798900273.9622,'{"eventId":"evt_lp3grrltfrdqdzrpzjgi3fmbhb","type":"order.paid","timestamp":"2027-01-02T14:31:13.962Z","data":{"order":4}}');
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
CREATE TABLE format_writers (version INTEGER PRIMARY KEY, oldest BIGINT NOT NULL);
INSERT INTO "format_writers" VALUES(2,2);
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
        twin TEXT,
        lane TEXT,
        queued_at DOUBLE PRECISION,
        worker TEXT,
        fence BIGINT NOT NULL,
        cancel_by DOUBLE PRECISION,
        ended_at DOUBLE PRECISION,
        snapshot TEXT NOT NULL,
        notes TEXT NOT NULL,
        due_at DOUBLE PRECISION, parent TEXT, root TEXT NOT NULL DEFAULT '', awaits TEXT, holds TEXT, mailbox TEXT,
        CHECK ((ended_at IS NULL) = (status IN ('pending', 'running', 'waiting'))),
        CHECK (lane IS NULL OR worker IS NULL)
    );
INSERT INTO "jobs" VALUES(1798900273840701,'job_dmu2djlo2lxyymng7l3tffw4zz','old','"ann"','add','57b5baea5f55173b615f61d64700c899',1798900273.8407,'completed',5,NULL,NULL,NULL,NULL,3,NULL,1798900273.8434,'{"jobId":"job_dmu2djlo2lxyymng7l3tffw4zz","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-02T14:31:13.843Z","createdAt":"2027-01-02T14:31:13.840Z","stage":"Adding","resultResourceId":"job://job_dmu2djlo2lxyymng7l3tffw4zz/result"}','{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}',NULL,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273853501,'job_sj3wtanmuy4m5giomljk4ognrc','old','"ann"','refuse',NULL,1798900273.8535,'failed',3,NULL,NULL,NULL,NULL,3,NULL,1798900273.8551,'{"jobId":"job_sj3wtanmuy4m5giomljk4ognrc","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.855Z","createdAt":"2027-01-02T14:31:13.853Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3}',NULL,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273866201,'job_mzmizbu6q6dcpbinf6nuhoiljj','old','"ann"','confirm',NULL,1798900273.8662,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_mzmizbu6q6dcpbinf6nuhoiljj","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.869Z","createdAt":"2027-01-02T14:31:13.866Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952500273.869801}}}',4.95250027386980056767e+09,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273877901,'job_zl3motrh6axbgycwcne5oxf7qn','old','"ann"','confirm',NULL,1798900273.8779,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_zl3motrh6axbgycwcne5oxf7qn","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.881Z","createdAt":"2027-01-02T14:31:13.877Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952500273.881599}}}',4.95250027388159942643e+09,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273889601,'job_insgs5tklvm6ouivrvozwy3fxd','old','"ann"','snooze',NULL,1798900273.8896,'running',3,'81e1785768e867d965d1e7c54ca71e65',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_insgs5tklvm6ouivrvozwy3fxd","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.893Z","createdAt":"2027-01-02T14:31:13.889Z","message":"Not yet. (runs again at 2027-01-02T14:31:23.893Z)"}','{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"wake_at":1798900283.8935}',1798900283.8935,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273902501,'job_kkqcszgkgbzqxygzo2jy4zwiek','old','"ann"','snooze',NULL,1798900273.9025,'running',3,'9b71f4640fb37b41d53ce27d7c82510b',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_kkqcszgkgbzqxygzo2jy4zwiek","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.904Z","createdAt":"2027-01-02T14:31:13.902Z","message":"Not yet. (runs again at 2051-12-27T14:31:13.904Z)"}','{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"wake_at":2587300273.9048}',2587300273.9048,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273914501,'job_av7ty3ve2veu6pllgqubg764yi','old','"ann"','three_steps',NULL,1798900273.9145,'running',3,'00c7923f203fb39eed616be482550b49',NULL,NULL,'vm:30249:ed5430',2,NULL,NULL,'{"jobId":"job_av7ty3ve2veu6pllgqubg764yi","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.918Z","createdAt":"2027-01-02T14:31:13.914Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798900275.9145,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}',1798900275.9145,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273927401,'job_cymgfw3rub7nw76ex443elk2zs','old','"ann"','use_secret',NULL,1798900273.9274,'running',3,'24871cec3a2883bbe52f3159e0d62ab8',NULL,NULL,'vm:30249:ed5430',2,NULL,NULL,'{"jobId":"job_cymgfw3rub7nw76ex443elk2zs","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T14:31:13.929Z","createdAt":"2027-01-02T14:31:13.927Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"lease_until":1798900275.9274,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}',1798900275.9274,NULL,'',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(1798900273938901,'job_7yln3b5csfhoreiatipyr2vdds','old','"ann"','add',NULL,1798900273.9389,'pending',1,'5aca7c1e3d6d0a86d7c9b9241f3de268','64bb144a9fd7ce18["\"ann\"", "add", "", false, "", ""]',1798900273.9389,NULL,1,NULL,NULL,'{"jobId":"job_7yln3b5csfhoreiatipyr2vdds","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T14:31:13.938Z","createdAt":"2027-01-02T14:31:13.938Z"}','{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}',NULL,NULL,'',NULL,NULL,NULL);
CREATE TABLE ledger_format (version INTEGER PRIMARY KEY);
INSERT INTO "ledger_format" VALUES(1);
INSERT INTO "ledger_format" VALUES(2);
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
CREATE TABLE payloads (
        job BIGINT NOT NULL,
        name TEXT NOT NULL,
        part BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, name, part)
    );
INSERT INTO "payloads" VALUES(1798900273840701,'arguments',0,X'7B2261223A312C2262223A327D');
INSERT INTO "payloads" VALUES(1798900273840701,'result',0,X'33');
INSERT INTO "payloads" VALUES(1798900273840701,'reply',0,X'7B22636F6E74656E74223A226A736F6E222C2273747275637475726564223A2277726170706564227D');
INSERT INTO "payloads" VALUES(1798900273853501,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798900273853501,'traceback',0,X'54726163656261636B20286D6F737420726563656E742063616C6C206C617374293A0A202046696C6520222F746D702F72656C65617365642F7372632F6D63705F6A6F62732F68616E646C65722F696E766F636174696F6E2E7079222C206C696E652035312C20696E20657865637574650A202020206F7574636F6D65203D206177616974202873656C662E5F636C65616E5F757028292069662073656C662E5F696E7075742E69735F636C65616E757020656C73652073656C662E5F68616E646C652829290A20202020202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F72656C65617365642F7372632F6D63705F6A6F62732F68616E646C65722F696E766F636174696F6E2E7079222C206C696E652038362C20696E205F68616E646C650A2020202076616C7565203D2061776169742073656C662E5F63616C6C5F68616E646C6572286B6579776F726473290A2020202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F72656C65617365642F7372632F6D63705F6A6F62732F68616E646C65722F696E766F636174696F6E2E7079222C206C696E65203130332C20696E205F63616C6C5F68616E646C65720A2020202072657475726E2061776169742073656C662E5F66696E616C28617761697420657865637574696F6E2E63616C6C287369676E61747572652E666E2C206B6579776F72647329290A20202020202020202020202020202020202020202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F72656C65617365642F7372632F6D63705F6A6F62732F68616E646C65722F657865637574696F6E2E7079222C206C696E65203234342C20696E2063616C6C0A2020202072657475726E20617761697420666E282A617267732C202A2A6B6579776F726473290A20202020202020202020205E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E5E0A202046696C6520222F746D702F77742F70726F6D697365732F74657374732F72656C65617365642F696E5F666C696768742E7079222C206C696E652035372C20696E207265667573650A202020207261697365204A6F624572726F7228226E6F5F73746F636B222C20224E6F7468696E6720697320696E2073746F636B2E222C202254727920746F6D6F72726F772E22290A6D63705F6A6F62732E6D6F64656C2E6572726F72732E4A6F624572726F723A206E6F5F73746F636B3A204E6F7468696E6720697320696E2073746F636B2E2054727920746F6D6F72726F772E0A');
INSERT INTO "payloads" VALUES(1798900273866201,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798900273866201,'step:72f1e703251fa57f8324cba88c4f7b00',0,X'5B226669727374222C20313739383930303237332E383637343730352C20313739383930303237332E383637363939365D0A224772C3BCC39F655C753030303022');
INSERT INTO "payloads" VALUES(1798900273877901,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798900273877901,'step:72f1e703251fa57f8324cba88c4f7b00',0,X'5B226669727374222C20313739383930303237332E383739303434382C20313739383930303237332E383739323737355D0A224772C3BCC39F655C753030303022');
INSERT INTO "payloads" VALUES(1798900273889601,'arguments',0,X'7B227365636F6E6473223A31307D');
INSERT INTO "payloads" VALUES(1798900273889601,'step:72f1e703251fa57f8324cba88c4f7b00',0,X'5B226669727374222C20313739383930303237332E3839323033342C20313739383930303237332E383932323032315D0A224772C3BCC39F655C753030303022');
INSERT INTO "payloads" VALUES(1798900273902501,'arguments',0,X'7B227365636F6E6473223A3738383430303030307D');
INSERT INTO "payloads" VALUES(1798900273902501,'step:72f1e703251fa57f8324cba88c4f7b00',0,X'5B226669727374222C20313739383930303237332E393033343031342C20313739383930303237332E393033353536365D0A224772C3BCC39F655C753030303022');
INSERT INTO "payloads" VALUES(1798900273914501,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798900273914501,'step:72f1e703251fa57f8324cba88c4f7b00',0,X'5B226669727374222C20313739383930303237332E3931353838332C20313739383930303237332E393136303739385D0A224772C3BCC39F655C753030303022');
INSERT INTO "payloads" VALUES(1798900273914501,'step:bd35bffa0b662a50ff50739a42ab0741',0,X'5B227365636F6E64222C20313739383930303237332E393137303630362C20313739383930303237332E393137313936355D0A22326663363233636133626435316338613766663338383463343030353031303322');
INSERT INTO "payloads" VALUES(1798900273927401,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798900273927401,'secrets',0,X'67414141414142724F516F785F46624D5F675A426750614D785761335F61444B66504E5035536E66426758753271785877596E5A573568654B74335058654F5369786842644A504F527A2D38625A323061506234762D547A5942454275474A7168506A53395A5A615473586B762D554245736E734D59493D');
INSERT INTO "payloads" VALUES(1798900273927401,'step:72f1e703251fa57f8324cba88c4f7b00',0,X'5B226669727374222C20313739383930303237332E393238363334362C20313739383930303237332E393238373930365D0A224772C3BCC39F655C753030303022');
INSERT INTO "payloads" VALUES(1798900273938901,'arguments',0,X'7B2261223A332C2262223A347D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        report TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:30249:ed5430','old',1798900273.8369,1798900573.8369,'{"kind":"server","host":"vm","pid":30249,"folder":"/","started_at":1798900273.8307717,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":0,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"]}');
CREATE TABLE schedules (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        expression TEXT NOT NULL,
        zone TEXT NOT NULL,
        next_at DOUBLE PRECISION NOT NULL,
        last_job TEXT,
        PRIMARY KEY (server, tool, expression, zone)
    );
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
INSERT INTO "subscriptions" VALUES('sub_680bc19c21fcda91d32d2f698b30f82e','old','"ann"','http://127.0.0.1:40201/hook','order.paid','order.paid','','',0,'gAAAAABrOQoxEHfpY71__7Z4YaKjcjt4i21d7XeZtALh_Q7mznwKr_Nkd6ajNT-GMWuRR0g43ND_hXIXXxCdOaa-_8SnauEJnYS6TbvVbnnOgnkl-sy7GatZokk813l7Sk8q-SEVxJmKMM8kja4HP7beVJ72i8l_9Q==','e7ba7854f0bf4c140562ccc4854e8975','',0.0,1.79898667395745038991e+09,29,0,0,0,'lease_e5trvryw2mftk4mzwquwdhmfqr',1798900276.3839,1,1798900273.9791,'http_5xx',1798900273.978);
CREATE TABLE throttles (
        server TEXT NOT NULL,
        name TEXT NOT NULL,
        position BIGINT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, name, position)
    );
CREATE UNIQUE INDEX jobs_by_key ON jobs (key) WHERE key IS NOT NULL;
CREATE INDEX jobs_by_twin ON jobs (twin) WHERE twin IS NOT NULL;
CREATE INDEX jobs_queued ON jobs (server, lane, queued_at, number) WHERE lane IS NOT NULL;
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
COMMIT;
