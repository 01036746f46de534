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
INSERT INTO "deliveries" VALUES('sub_d366ae65fd5f0129b5138da211c7c9e7','evt_lhaanufbgma5pym3swxxq6ruw3','order.paid',NULL,'msg_bkgwiv2suizr24l2al5nxg2yqw','old',1799059312.7231,'delivered',1,1799059312.7254,1799059312.7254,NULL);
INSERT INTO "deliveries" VALUES('sub_d366ae65fd5f0129b5138da211c7c9e7','evt_i7jgi3dk7meemauqptq7naglyo','order.paid',NULL,'msg_72p7dia2dq56t3ohjxsambe2cu','old',1.79905931272310090065e+09,'delivered',1,1799059312.7265,1799059312.7265,NULL);
INSERT INTO "deliveries" VALUES('sub_d366ae65fd5f0129b5138da211c7c9e7','evt_xz6renxzqysl4bqsdvqb7ktkw5','order.paid',NULL,'msg_zdoep7b6fjd72l7y6e2jkeo4nk','old',1.79905931272310185432e+09,'pending',1,1799059312.7275,1799059312.7275,'HTTP 503');
INSERT INTO "deliveries" VALUES('sub_d366ae65fd5f0129b5138da211c7c9e7','evt_6uxusecnt2julsannpop4p5toy','order.paid',NULL,'msg_nqr5o5uc3kslqu77phz2ghqns3','old',1.79905931272310304642e+09,'pending',0,NULL,NULL,NULL);
CREATE TABLE editions (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        edition TEXT NOT NULL,
        terms TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, edition)
    );
INSERT INTO "editions" VALUES('old','add','a61f7d9cfdccc7743d5fca9c339e86fa','["a","b"]',1799059312.5618);
INSERT INTO "editions" VALUES('old','confirm','ec6514d6d77c26ddc1d2a04abef431a2','["a cleanup"]',1799059312.5618);
INSERT INTO "editions" VALUES('old','refuse','a5c6f02739d1f0cbe98839466ec6b740','[]',1799059312.5618);
INSERT INTO "editions" VALUES('old','snooze','bd5816273236101bb3b62c00e81b0d5d','["seconds"]',1799059312.5618);
INSERT INTO "editions" VALUES('old','three_steps','8fb588906f61673f7dbb67824967ac7e','[]',1799059312.5618);
INSERT INTO "editions" VALUES('old','use_secret','c50a1f868d80ede45d4662cee23416b4','["token"]',1799059312.5618);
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
INSERT INTO "events" VALUES('old','"ann"',1,1799059312563901,1,NULL,NULL,'job.created',1799059312.5639,'{"eventId":"evt_e7hbtvjdpsrwexrmgfenw4dxj3_1","type":"job.created","jobId":"job_e7hbtvjdpsrwexrmgfenw4dxj3","sequence":1,"timestamp":"2027-01-04T10:41:52.563Z","tool":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',2,1799059312563901,2,NULL,NULL,'job.started',1799059312.5639,'{"eventId":"evt_e7hbtvjdpsrwexrmgfenw4dxj3_2","type":"job.started","jobId":"job_e7hbtvjdpsrwexrmgfenw4dxj3","sequence":2,"timestamp":"2027-01-04T10:41:52.563Z","summary":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',3,1799059312563901,3,NULL,NULL,'job.progress',1799059312.5659,'{"eventId":"evt_e7hbtvjdpsrwexrmgfenw4dxj3_3","type":"job.progress","jobId":"job_e7hbtvjdpsrwexrmgfenw4dxj3","sequence":3,"timestamp":"2027-01-04T10:41:52.565Z","percentage":50,"stage":"Adding"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',4,1799059312563901,4,NULL,'0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1','job.partial',1799059312.5667,'{"eventId":"evt_e7hbtvjdpsrwexrmgfenw4dxj3_4","type":"job.partial","jobId":"job_e7hbtvjdpsrwexrmgfenw4dxj3","sequence":4,"timestamp":"2027-01-04T10:41:52.566Z","key":"a","data":1}',NULL);
INSERT INTO "events" VALUES('old','"ann"',5,1799059312563901,5,NULL,NULL,'job.completed',1799059312.5667,'{"eventId":"evt_e7hbtvjdpsrwexrmgfenw4dxj3_5","type":"job.completed","jobId":"job_e7hbtvjdpsrwexrmgfenw4dxj3","sequence":5,"timestamp":"2027-01-04T10:41:52.566Z","resultResourceId":"job://job_e7hbtvjdpsrwexrmgfenw4dxj3/result"}',1);
INSERT INTO "events" VALUES('old','"ann"',6,1799059312575801,1,NULL,NULL,'job.created',1799059312.5758,'{"eventId":"evt_ti5jflc3wxhtuw2appwvw7cxhw_1","type":"job.created","jobId":"job_ti5jflc3wxhtuw2appwvw7cxhw","sequence":1,"timestamp":"2027-01-04T10:41:52.575Z","tool":"refuse"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',7,1799059312575801,2,NULL,NULL,'job.started',1799059312.5758,'{"eventId":"evt_ti5jflc3wxhtuw2appwvw7cxhw_2","type":"job.started","jobId":"job_ti5jflc3wxhtuw2appwvw7cxhw","sequence":2,"timestamp":"2027-01-04T10:41:52.575Z","summary":"refuse"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',8,1799059312575801,3,NULL,NULL,'job.failed',1799059312.579,'{"eventId":"evt_ti5jflc3wxhtuw2appwvw7cxhw_3","type":"job.failed","jobId":"job_ti5jflc3wxhtuw2appwvw7cxhw","sequence":3,"timestamp":"2027-01-04T10:41:52.579Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}',1);
INSERT INTO "events" VALUES('old','"ann"',9,1799059312587001,1,NULL,NULL,'job.created',1799059312.587,'{"eventId":"evt_3lcxnl2w3ig22ibkymalmdyc65_1","type":"job.created","jobId":"job_3lcxnl2w3ig22ibkymalmdyc65","sequence":1,"timestamp":"2027-01-04T10:41:52.587Z","tool":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',10,1799059312587001,2,NULL,NULL,'job.started',1799059312.587,'{"eventId":"evt_3lcxnl2w3ig22ibkymalmdyc65_2","type":"job.started","jobId":"job_3lcxnl2w3ig22ibkymalmdyc65","sequence":2,"timestamp":"2027-01-04T10:41:52.587Z","summary":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',11,1799059312587001,3,NULL,NULL,'job.input_required',1799059312.5898,'{"eventId":"evt_3lcxnl2w3ig22ibkymalmdyc65_3","type":"job.input_required","jobId":"job_3lcxnl2w3ig22ibkymalmdyc65","sequence":3,"timestamp":"2027-01-04T10:41:52.589Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',12,1799059312598601,1,NULL,NULL,'job.created',1799059312.5986,'{"eventId":"evt_yq22sbp3xpbsc4skkjihm3ardk_1","type":"job.created","jobId":"job_yq22sbp3xpbsc4skkjihm3ardk","sequence":1,"timestamp":"2027-01-04T10:41:52.598Z","tool":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',13,1799059312598601,2,NULL,NULL,'job.started',1799059312.5986,'{"eventId":"evt_yq22sbp3xpbsc4skkjihm3ardk_2","type":"job.started","jobId":"job_yq22sbp3xpbsc4skkjihm3ardk","sequence":2,"timestamp":"2027-01-04T10:41:52.598Z","summary":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',14,1799059312598601,3,NULL,NULL,'job.input_required',1799059312.601,'{"eventId":"evt_yq22sbp3xpbsc4skkjihm3ardk_3","type":"job.input_required","jobId":"job_yq22sbp3xpbsc4skkjihm3ardk","sequence":3,"timestamp":"2027-01-04T10:41:52.601Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',15,1799059312609801,1,NULL,NULL,'job.created',1799059312.6098,'{"eventId":"evt_x7f6wximqgyruxyzxi5ak5m7qk_1","type":"job.created","jobId":"job_x7f6wximqgyruxyzxi5ak5m7qk","sequence":1,"timestamp":"2027-01-04T10:41:52.609Z","tool":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',16,1799059312609801,2,NULL,NULL,'job.started',1799059312.6098,'{"eventId":"evt_x7f6wximqgyruxyzxi5ak5m7qk_2","type":"job.started","jobId":"job_x7f6wximqgyruxyzxi5ak5m7qk","sequence":2,"timestamp":"2027-01-04T10:41:52.609Z","summary":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',17,1799059312609801,3,NULL,NULL,'job.retrying',1799059312.6121,'{"eventId":"evt_x7f6wximqgyruxyzxi5ak5m7qk_3","type":"job.retrying","jobId":"job_x7f6wximqgyruxyzxi5ak5m7qk","sequence":3,"timestamp":"2027-01-04T10:41:52.612Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-04T10:42:02.612Z"}',1);
INSERT INTO "events" VALUES('old','"ann"',18,1799059312621101,1,NULL,NULL,'job.created',1799059312.6211,'{"eventId":"evt_rddnwu4vjivp3qf7g3az4kj3mt_1","type":"job.created","jobId":"job_rddnwu4vjivp3qf7g3az4kj3mt","sequence":1,"timestamp":"2027-01-04T10:41:52.621Z","tool":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',19,1799059312621101,2,NULL,NULL,'job.started',1799059312.6211,'{"eventId":"evt_rddnwu4vjivp3qf7g3az4kj3mt_2","type":"job.started","jobId":"job_rddnwu4vjivp3qf7g3az4kj3mt","sequence":2,"timestamp":"2027-01-04T10:41:52.621Z","summary":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',20,1799059312621101,3,NULL,NULL,'job.retrying',1799059312.6232,'{"eventId":"evt_rddnwu4vjivp3qf7g3az4kj3mt_3","type":"job.retrying","jobId":"job_rddnwu4vjivp3qf7g3az4kj3mt","sequence":3,"timestamp":"2027-01-04T10:41:52.623Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-29T10:41:52.623Z"}',1);
INSERT INTO "events" VALUES('old','"ann"',21,1799059312634101,1,NULL,NULL,'job.created',1799059312.6341,'{"eventId":"evt_s57dj4qzldndcsotlyvbtiejz7_1","type":"job.created","jobId":"job_s57dj4qzldndcsotlyvbtiejz7","sequence":1,"timestamp":"2027-01-04T10:41:52.634Z","tool":"three_steps"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',22,1799059312634101,2,NULL,NULL,'job.started',1799059312.6341,'{"eventId":"evt_s57dj4qzldndcsotlyvbtiejz7_2","type":"job.started","jobId":"job_s57dj4qzldndcsotlyvbtiejz7","sequence":2,"timestamp":"2027-01-04T10:41:52.634Z","summary":"three_steps"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',23,1799059312634101,3,NULL,NULL,'job.progress',1799059312.637,'{"eventId":"evt_s57dj4qzldndcsotlyvbtiejz7_3","type":"job.progress","jobId":"job_s57dj4qzldndcsotlyvbtiejz7","sequence":3,"timestamp":"2027-01-04T10:41:52.637Z","percentage":40,"stage":"Stalled"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',24,1799059312646701,1,NULL,NULL,'job.created',1799059312.6467,'{"eventId":"evt_fexpluqwtyflnsnm427n7onsdh_1","type":"job.created","jobId":"job_fexpluqwtyflnsnm427n7onsdh","sequence":1,"timestamp":"2027-01-04T10:41:52.646Z","tool":"use_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',25,1799059312646701,2,NULL,NULL,'job.started',1799059312.6467,'{"eventId":"evt_fexpluqwtyflnsnm427n7onsdh_2","type":"job.started","jobId":"job_fexpluqwtyflnsnm427n7onsdh","sequence":2,"timestamp":"2027-01-04T10:41:52.646Z","summary":"use_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',26,1799059312646701,3,NULL,NULL,'job.progress',1799059312.649,'{"eventId":"evt_fexpluqwtyflnsnm427n7onsdh_3","type":"job.progress","jobId":"job_fexpluqwtyflnsnm427n7onsdh","sequence":3,"timestamp":"2027-01-04T10:41:52.649Z","percentage":40,"stage":"Stalled"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',27,1799059312658401,1,NULL,NULL,'job.created',1799059312.6584,'{"eventId":"evt_dywoyhc7l5rauibjwfpsfgs2ri_1","type":"job.created","jobId":"job_dywoyhc7l5rauibjwfpsfgs2ri","sequence":1,"timestamp":"2027-01-04T10:41:52.658Z","tool":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',28,NULL,NULL,'5b1a156896ef141e682a4ddacc242203',NULL,'order.paid',1799059312.7089,'{"eventId":"evt_lhaanufbgma5pym3swxxq6ruw3","type":"order.paid","timestamp":"2027-01-04T10:41:52.708Z","data":{"order":1}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',29,NULL,NULL,'3a6583ee372e6ec14dae2da8fc9e950d',NULL,'order.paid',1799059312.7104,'{"eventId":"evt_i7jgi3dk7meemauqptq7naglyo","type":"order.paid","timestamp":"2027-01-04T10:41:52.710Z","data":{"order":2}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',30,NULL,NULL,'0e25f56b0a487d5f55172aded0fc238e',NULL,'order.paid',1799059312.7109,'{"eventId":"evt_xz6renxzqysl4bqsdvqb7ktkw5","type":"order.paid","timestamp":"2027-01-04T10:41:52.710Z","data":{"order":3}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',31,NULL,NULL,'f93a478f205d5a93ba5d639c9518fefd',NULL,'order.paid',1799059312.7114,'{"eventId":"evt_6uxusecnt2julsannpop4p5toy","type":"order.paid","timestamp":"2027-01-04T10:41:52.711Z","data":{"order":4}}',NULL);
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
INSERT INTO "jobs" VALUES(1799059312563901,'job_e7hbtvjdpsrwexrmgfenw4dxj3','old','"ann"','add','57b5baea5f55173b615f61d64700c899',1799059312.5639,'completed',5,NULL,NULL,NULL,NULL,3,NULL,1799059312.5667,'{"jobId":"job_e7hbtvjdpsrwexrmgfenw4dxj3","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-04T10:41:52.566Z","createdAt":"2027-01-04T10:41:52.563Z","stage":"Adding","resultResourceId":"job://job_e7hbtvjdpsrwexrmgfenw4dxj3/result"}','{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312575801,'job_ti5jflc3wxhtuw2appwvw7cxhw','old','"ann"','refuse',NULL,1799059312.5758,'failed',3,NULL,NULL,NULL,NULL,3,NULL,1799059312.579,'{"jobId":"job_ti5jflc3wxhtuw2appwvw7cxhw","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.579Z","createdAt":"2027-01-04T10:41:52.575Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":0,"has_no_steps":true,"cause":{"exception":"mcp_jobs.model.errors.JobError: no_stock: Nothing is in stock. Try tomorrow."}}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312587001,'job_3lcxnl2w3ig22ibkymalmdyc65','old','"ann"','confirm',NULL,1799059312.587,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_3lcxnl2w3ig22ibkymalmdyc65","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.589Z","createdAt":"2027-01-04T10:41:52.587Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659312.5898}}}',4952659312.5898,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312598601,'job_yq22sbp3xpbsc4skkjihm3ardk','old','"ann"','confirm',NULL,1799059312.5986,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_yq22sbp3xpbsc4skkjihm3ardk","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.601Z","createdAt":"2027-01-04T10:41:52.598Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659312.601}}}',4952659312.601,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312609801,'job_x7f6wximqgyruxyzxi5ak5m7qk','old','"ann"','snooze',NULL,1799059312.6098,'running',3,'81e1785768e867d965d1e7c54ca71e65',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_x7f6wximqgyruxyzxi5ak5m7qk","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.612Z","createdAt":"2027-01-04T10:41:52.609Z","message":"Not yet. (runs again at 2027-01-04T10:42:02.612Z)"}','{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":1799059322.6121}',1799059322.6121,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312621101,'job_rddnwu4vjivp3qf7g3az4kj3mt','old','"ann"','snooze',NULL,1799059312.6211,'running',3,'9b71f4640fb37b41d53ce27d7c82510b',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_rddnwu4vjivp3qf7g3az4kj3mt","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.623Z","createdAt":"2027-01-04T10:41:52.621Z","message":"Not yet. (runs again at 2051-12-29T10:41:52.623Z)"}','{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":2587459312.6232}',2587459312.6232,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312634101,'job_s57dj4qzldndcsotlyvbtiejz7','old','"ann"','three_steps',NULL,1799059312.6341,'running',3,'00c7923f203fb39eed616be482550b49',NULL,NULL,'vm:17765:92c391',2,NULL,NULL,'{"jobId":"job_s57dj4qzldndcsotlyvbtiejz7","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.637Z","createdAt":"2027-01-04T10:41:52.634Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1799059314.6341,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}',1799059314.6341,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312646701,'job_fexpluqwtyflnsnm427n7onsdh','old','"ann"','use_secret',NULL,1799059312.6467,'running',3,'24871cec3a2883bbe52f3159e0d62ab8',NULL,NULL,'vm:17765:92c391',2,NULL,NULL,'{"jobId":"job_fexpluqwtyflnsnm427n7onsdh","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:52.649Z","createdAt":"2027-01-04T10:41:52.646Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","37753b02606cfbe24b2e8669af61e252"],"lease_until":1799059314.6467,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}',1799059314.6467,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059312658401,'job_dywoyhc7l5rauibjwfpsfgs2ri','old','"ann"','add',NULL,1799059312.6584,'pending',1,'5aca7c1e3d6d0a86d7c9b9241f3de268','879bde0872985ee1["\"ann\"", "add", "", false, "", "", ""]',1799059312.6584,NULL,1,NULL,NULL,'{"jobId":"job_dywoyhc7l5rauibjwfpsfgs2ri","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:52.658Z","createdAt":"2027-01-04T10:41:52.658Z"}','{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}',NULL,NULL,'',NULL,NULL,NULL,0);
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
INSERT INTO "journal" VALUES(1799059312587001,1,'step','finished','["first", 1799059312.5879424, 1799059312.5882657]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1799059312598601,1,'step','finished','["first", 1799059312.599561, 1799059312.5997868]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1799059312609801,1,'step','finished','["first", 1799059312.6108348, 1799059312.6110349]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1799059312621101,1,'step','finished','["first", 1799059312.621957, 1799059312.6221652]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1799059312634101,1,'step','finished','["first", 1799059312.6351712, 1799059312.6354246]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1799059312634101,2,'step','finished','["second", 1799059312.6361732, 1799059312.6363833]','{"follows": "first"}',NULL,X'22643631363261363837346261376130613832393830663732333762656163306422',X'');
INSERT INTO "journal" VALUES(1799059312646701,1,'step','finished','["first", 1799059312.6480293, 1799059312.6482284]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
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
INSERT INTO "payloads" VALUES(1799059312563901,'arguments',0,X'7B2261223A312C2262223A327D');
INSERT INTO "payloads" VALUES(1799059312563901,'result',0,X'33');
INSERT INTO "payloads" VALUES(1799059312563901,'reply',0,X'7B22636F6E74656E74223A226A736F6E222C2273747275637475726564223A2277726170706564227D');
INSERT INTO "payloads" VALUES(1799059312575801,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059312575801,'traceback',0,X'54726163656261636B20286D6F737420726563656E742063616C6C206C617374293A0A202046696C6520222F776F726B2F6D61696E2F74657374732F72656C65617365642F696E5F666C696768742E7079222C206C696E652035372C20696E207265667573650A202020207261697365204A6F624572726F7228226E6F5F73746F636B222C20224E6F7468696E6720697320696E2073746F636B2E222C202254727920746F6D6F72726F772E22290A6D63705F6A6F62732E6D6F64656C2E6572726F72732E4A6F624572726F723A206E6F5F73746F636B3A204E6F7468696E6720697320696E2073746F636B2E2054727920746F6D6F72726F772E0A');
INSERT INTO "payloads" VALUES(1799059312587001,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059312598601,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059312609801,'arguments',0,X'7B227365636F6E6473223A31307D');
INSERT INTO "payloads" VALUES(1799059312621101,'arguments',0,X'7B227365636F6E6473223A3738383430303030307D');
INSERT INTO "payloads" VALUES(1799059312634101,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059312646701,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059312646701,'secrets',0,X'67414141414142724F33647748794179717667506E58633441562D445A5771384347696E4C7A5044347871504C767347386A344861764D4E4B6B377362624A35456A544E56536477355A77466766684C446D642D4164314B504631676A444F48585A776265364F62394A694142624267474C68396232453D');
INSERT INTO "payloads" VALUES(1799059312658401,'arguments',0,X'7B2261223A332C2262223A347D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        facts TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:17765:92c391','old',1799059312.5618,1799059612.5618,'{"kind":"server","machine":"vm","pid":17765,"folder":"/","started_at":1799059312.5524373,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":0,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"],"environment":"","takes_others":true}');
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
INSERT INTO "subscriptions" VALUES('sub_d366ae65fd5f0129b5138da211c7c9e7','old','"ann"','http://127.0.0.1:35321/hook','order.paid','order.paid','','',0,'gAAAAABrO3dwSFfDQkFKsgCIxm52k0wz3dCiUFKUYJIRss2FLKT7zBdXy78RGxYuYzwMfsaRu_FCgjlCMjOKE-yCY0nqDE4IoMFRmDxflkjEjS9oQ-KeEpZvZrbNi5bi_33F-tnuI6epJQr9WFc5Is8eMOnn4535qA==','e7ba7854f0bf4c140562ccc4854e8975','',0.0,1.79914571270699906349e+09,29,0,0,0,'lease_rxx67fjxpuqwx564phmgqb6vkb',1799059315.1721,1,1799059312.7275,'http_5xx',1799059312.7265);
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
