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
INSERT INTO "deliveries" VALUES('sub_670fe1a0d8d0c22e52f5d7d9f1f5c1a7','evt_k5pffu45nv3n5vgoo6fvdak2fa','order.paid',NULL,'msg_h5fbxitn26tqiidzswnhqe4qj5','old',1798916162.1573,'delivered',1,1798916162.1617,1798916162.1617,NULL);
INSERT INTO "deliveries" VALUES('sub_670fe1a0d8d0c22e52f5d7d9f1f5c1a7','evt_kslnbeqz4en7f3yr373eccetty','order.paid',NULL,'msg_ia6pt7egt2ie6gmdjlh5zpttpu','old',1.7989161621573009491e+09,'delivered',1,1798916162.1663,1798916162.1663,NULL);
INSERT INTO "deliveries" VALUES('sub_670fe1a0d8d0c22e52f5d7d9f1f5c1a7','evt_zjasmrnd3tw5alxhu2hcsxvb5d','order.paid',NULL,'msg_auf53mvradqz7svofosbrhaxyi','old',1.79891616215730190276e+09,'pending',1,1798916162.1701,1798916162.1701,'HTTP 503');
INSERT INTO "deliveries" VALUES('sub_670fe1a0d8d0c22e52f5d7d9f1f5c1a7','evt_pyraylujdwzryf6ly76dscct7j','order.paid',NULL,'msg_36foeoujdehl5vnz2pq2tqmhvt','old',1.79891616215730309482e+09,'pending',0,NULL,NULL,NULL);
CREATE TABLE editions (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        edition TEXT NOT NULL,
        terms TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, edition)
    );
INSERT INTO "editions" VALUES('old','add','a61f7d9cfdccc7743d5fca9c339e86fa','["a","b"]',1798916161.8544);
INSERT INTO "editions" VALUES('old','confirm','ec6514d6d77c26ddc1d2a04abef431a2','["a cleanup"]',1798916161.8544);
INSERT INTO "editions" VALUES('old','refuse','a5c6f02739d1f0cbe98839466ec6b740','[]',1798916161.8544);
INSERT INTO "editions" VALUES('old','snooze','bd5816273236101bb3b62c00e81b0d5d','["seconds"]',1798916161.8544);
INSERT INTO "editions" VALUES('old','three_steps','8fb588906f61673f7dbb67824967ac7e','[]',1798916161.8544);
INSERT INTO "editions" VALUES('old','use_secret','c50a1f868d80ede45d4662cee23416b4','["token"]',1798916161.8544);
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
INSERT INTO "events" VALUES('old','"ann"',1,1798916161875501,1,NULL,NULL,'job.created',1798916161.8755,'{"eventId":"evt_s57k6qvbajjn7jjc4mghht6225_1","type":"job.created","jobId":"job_s57k6qvbajjn7jjc4mghht6225","sequence":1,"timestamp":"2027-01-02T18:56:01.875Z","tool":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',2,1798916161875501,2,NULL,NULL,'job.started',1798916161.8755,'{"eventId":"evt_s57k6qvbajjn7jjc4mghht6225_2","type":"job.started","jobId":"job_s57k6qvbajjn7jjc4mghht6225","sequence":2,"timestamp":"2027-01-02T18:56:01.875Z","summary":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',3,1798916161875501,3,NULL,NULL,'job.progress',1798916161.8877,'{"eventId":"evt_s57k6qvbajjn7jjc4mghht6225_3","type":"job.progress","jobId":"job_s57k6qvbajjn7jjc4mghht6225","sequence":3,"timestamp":"2027-01-02T18:56:01.887Z","percentage":50,"stage":"Adding"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',4,1798916161875501,4,NULL,'0eb5b8d6f81bc677da8a08567cc4fa9a 080a9ed428559ef602668b4c00f114f1','job.partial',1798916161.8986,'{"eventId":"evt_s57k6qvbajjn7jjc4mghht6225_4","type":"job.partial","jobId":"job_s57k6qvbajjn7jjc4mghht6225","sequence":4,"timestamp":"2027-01-02T18:56:01.898Z","key":"a","data":1}',NULL);
INSERT INTO "events" VALUES('old','"ann"',5,1798916161875501,5,NULL,NULL,'job.completed',1798916161.8986,'{"eventId":"evt_s57k6qvbajjn7jjc4mghht6225_5","type":"job.completed","jobId":"job_s57k6qvbajjn7jjc4mghht6225","sequence":5,"timestamp":"2027-01-02T18:56:01.898Z","resultResourceId":"job://job_s57k6qvbajjn7jjc4mghht6225/result"}',1);
INSERT INTO "events" VALUES('old','"ann"',6,1798916161908901,1,NULL,NULL,'job.created',1798916161.9089,'{"eventId":"evt_jzqskcnjwp7qe4kasb7ecz7s4q_1","type":"job.created","jobId":"job_jzqskcnjwp7qe4kasb7ecz7s4q","sequence":1,"timestamp":"2027-01-02T18:56:01.908Z","tool":"refuse"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',7,1798916161908901,2,NULL,NULL,'job.started',1798916161.9089,'{"eventId":"evt_jzqskcnjwp7qe4kasb7ecz7s4q_2","type":"job.started","jobId":"job_jzqskcnjwp7qe4kasb7ecz7s4q","sequence":2,"timestamp":"2027-01-02T18:56:01.908Z","summary":"refuse"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',8,1798916161908901,3,NULL,NULL,'job.failed',1798916161.9189,'{"eventId":"evt_jzqskcnjwp7qe4kasb7ecz7s4q_3","type":"job.failed","jobId":"job_jzqskcnjwp7qe4kasb7ecz7s4q","sequence":3,"timestamp":"2027-01-02T18:56:01.918Z","code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}',1);
INSERT INTO "events" VALUES('old','"ann"',9,1798916161931301,1,NULL,NULL,'job.created',1798916161.9313,'{"eventId":"evt_ksg7itfvoq5zkdimqzktqzeq3d_1","type":"job.created","jobId":"job_ksg7itfvoq5zkdimqzktqzeq3d","sequence":1,"timestamp":"2027-01-02T18:56:01.931Z","tool":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',10,1798916161931301,2,NULL,NULL,'job.started',1798916161.9313,'{"eventId":"evt_ksg7itfvoq5zkdimqzktqzeq3d_2","type":"job.started","jobId":"job_ksg7itfvoq5zkdimqzktqzeq3d","sequence":2,"timestamp":"2027-01-02T18:56:01.931Z","summary":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',11,1798916161931301,3,NULL,NULL,'job.input_required',1798916161.9493,'{"eventId":"evt_ksg7itfvoq5zkdimqzktqzeq3d_3","type":"job.input_required","jobId":"job_ksg7itfvoq5zkdimqzktqzeq3d","sequence":3,"timestamp":"2027-01-02T18:56:01.949Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',12,1798916161951701,1,NULL,NULL,'job.created',1798916161.9517,'{"eventId":"evt_eswpw2fypdux6gvxr2y3qag4qv_1","type":"job.created","jobId":"job_eswpw2fypdux6gvxr2y3qag4qv","sequence":1,"timestamp":"2027-01-02T18:56:01.951Z","tool":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',13,1798916161951701,2,NULL,NULL,'job.started',1798916161.9517,'{"eventId":"evt_eswpw2fypdux6gvxr2y3qag4qv_2","type":"job.started","jobId":"job_eswpw2fypdux6gvxr2y3qag4qv","sequence":2,"timestamp":"2027-01-02T18:56:01.951Z","summary":"confirm"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',14,1798916161951701,3,NULL,NULL,'job.input_required',1798916161.9744,'{"eventId":"evt_eswpw2fypdux6gvxr2y3qag4qv_3","type":"job.input_required","jobId":"job_eswpw2fypdux6gvxr2y3qag4qv","sequence":3,"timestamp":"2027-01-02T18:56:01.974Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',15,1798916161982701,1,NULL,NULL,'job.created',1798916161.9827,'{"eventId":"evt_ngtba63yxuok5pm5c5jxdppesg_1","type":"job.created","jobId":"job_ngtba63yxuok5pm5c5jxdppesg","sequence":1,"timestamp":"2027-01-02T18:56:01.982Z","tool":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',16,1798916161982701,2,NULL,NULL,'job.started',1798916161.9827,'{"eventId":"evt_ngtba63yxuok5pm5c5jxdppesg_2","type":"job.started","jobId":"job_ngtba63yxuok5pm5c5jxdppesg","sequence":2,"timestamp":"2027-01-02T18:56:01.982Z","summary":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',17,1798916161982701,3,NULL,NULL,'job.retrying',1798916162.0056,'{"eventId":"evt_ngtba63yxuok5pm5c5jxdppesg_3","type":"job.retrying","jobId":"job_ngtba63yxuok5pm5c5jxdppesg","sequence":3,"timestamp":"2027-01-02T18:56:02.005Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2027-01-02T18:56:12.005Z"}',1);
INSERT INTO "events" VALUES('old','"ann"',18,1798916162017701,1,NULL,NULL,'job.created',1798916162.0177,'{"eventId":"evt_zt6l3zo4ggdt4gdfjur3od6p6g_1","type":"job.created","jobId":"job_zt6l3zo4ggdt4gdfjur3od6p6g","sequence":1,"timestamp":"2027-01-02T18:56:02.017Z","tool":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',19,1798916162017701,2,NULL,NULL,'job.started',1798916162.0177,'{"eventId":"evt_zt6l3zo4ggdt4gdfjur3od6p6g_2","type":"job.started","jobId":"job_zt6l3zo4ggdt4gdfjur3od6p6g","sequence":2,"timestamp":"2027-01-02T18:56:02.017Z","summary":"snooze"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',20,1798916162017701,3,NULL,NULL,'job.retrying',1798916162.0349,'{"eventId":"evt_zt6l3zo4ggdt4gdfjur3od6p6g_3","type":"job.retrying","jobId":"job_zt6l3zo4ggdt4gdfjur3od6p6g","sequence":3,"timestamp":"2027-01-02T18:56:02.034Z","attempt":2,"code":"snoozed","message":"Not yet.","retryAt":"2051-12-27T18:56:02.034Z"}',1);
INSERT INTO "events" VALUES('old','"ann"',21,1798916162045101,1,NULL,NULL,'job.created',1798916162.0451,'{"eventId":"evt_nac7aiigl2okeoghnd5pvrvapv_1","type":"job.created","jobId":"job_nac7aiigl2okeoghnd5pvrvapv","sequence":1,"timestamp":"2027-01-02T18:56:02.045Z","tool":"three_steps"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',22,1798916162045101,2,NULL,NULL,'job.started',1798916162.0451,'{"eventId":"evt_nac7aiigl2okeoghnd5pvrvapv_2","type":"job.started","jobId":"job_nac7aiigl2okeoghnd5pvrvapv","sequence":2,"timestamp":"2027-01-02T18:56:02.045Z","summary":"three_steps"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',23,1798916162045101,3,NULL,NULL,'job.progress',1798916162.0648,'{"eventId":"evt_nac7aiigl2okeoghnd5pvrvapv_3","type":"job.progress","jobId":"job_nac7aiigl2okeoghnd5pvrvapv","sequence":3,"timestamp":"2027-01-02T18:56:02.064Z","percentage":40,"stage":"Stalled"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',24,1798916162076601,1,NULL,NULL,'job.created',1798916162.0766,'{"eventId":"evt_ozjcjzzw4wydabiyekhjt7sr5q_1","type":"job.created","jobId":"job_ozjcjzzw4wydabiyekhjt7sr5q","sequence":1,"timestamp":"2027-01-02T18:56:02.076Z","tool":"use_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',25,1798916162076601,2,NULL,NULL,'job.started',1798916162.0766,'{"eventId":"evt_ozjcjzzw4wydabiyekhjt7sr5q_2","type":"job.started","jobId":"job_ozjcjzzw4wydabiyekhjt7sr5q","sequence":2,"timestamp":"2027-01-02T18:56:02.076Z","summary":"use_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',26,1798916162076601,3,NULL,NULL,'job.progress',1798916162.0888,'{"eventId":"evt_ozjcjzzw4wydabiyekhjt7sr5q_3","type":"job.progress","jobId":"job_ozjcjzzw4wydabiyekhjt7sr5q","sequence":3,"timestamp":"2027-01-02T18:56:02.088Z","percentage":40,"stage":"Stalled"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',27,1798916162104401,1,NULL,NULL,'job.created',1798916162.1044,'{"eventId":"evt_e5zt5ppveyg3sex55mydtvf42y_1","type":"job.created","jobId":"job_e5zt5ppveyg3sex55mydtvf42y","sequence":1,"timestamp":"2027-01-02T18:56:02.104Z","tool":"add"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',28,NULL,NULL,'5b1a156896ef141e682a4ddacc242203',NULL,'order.paid',1798916162.1412,'{"eventId":"evt_k5pffu45nv3n5vgoo6fvdak2fa","type":"order.paid","timestamp":"2027-01-02T18:56:02.141Z","data":{"order":1}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',29,NULL,NULL,'3a6583ee372e6ec14dae2da8fc9e950d',NULL,'order.paid',1798916162.1453,'{"eventId":"evt_kslnbeqz4en7f3yr373eccetty","type":"order.paid","timestamp":"2027-01-02T18:56:02.145Z","data":{"order":2}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',30,NULL,NULL,'0e25f56b0a487d5f55172aded0fc238e',NULL,'order.paid',1798916162.1464,'{"eventId":"evt_zjasmrnd3tw5alxhu2hcsxvb5d","type":"order.paid","timestamp":"2027-01-02T18:56:02.146Z","data":{"order":3}}',NULL);
INSERT INTO "events" VALUES('old','"ann"',31,NULL,NULL,'f93a478f205d5a93ba5d639c9518fefd',NULL,'order.paid',1798916162.1494,'{"eventId":"evt_pyraylujdwzryf6ly76dscct7j","type":"order.paid","timestamp":"2027-01-02T18:56:02.149Z","data":{"order":4}}',NULL);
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
INSERT INTO "jobs" VALUES(1798916161875501,'job_s57k6qvbajjn7jjc4mghht6225','old','"ann"','add','57b5baea5f55173b615f61d64700c899',1798916161.8755,'completed',5,NULL,NULL,NULL,NULL,3,NULL,1798916161.8986,'{"jobId":"job_s57k6qvbajjn7jjc4mghht6225","tool":"add","status":"completed","percentage":100,"attempt":1,"sequence":5,"updatedAt":"2027-01-02T18:56:01.898Z","createdAt":"2027-01-02T18:56:01.875Z","stage":"Adding","resultResourceId":"job://job_s57k6qvbajjn7jjc4mghht6225/result"}','{"fingerprint":"1176b831c374ed0092e7693816e78426","terms":["a","b"],"recover":3,"stages":["Adding"],"has_partials":true,"sizes":{"result":1,"reply":41}}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916161908901,'job_jzqskcnjwp7qe4kasb7ecz7s4q','old','"ann"','refuse',NULL,1798916161.9089,'failed',3,NULL,NULL,NULL,NULL,3,NULL,1798916161.9189,'{"jobId":"job_jzqskcnjwp7qe4kasb7ecz7s4q","tool":"refuse","status":"failed","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:01.918Z","createdAt":"2027-01-02T18:56:01.908Z","error":{"code":"no_stock","message":"Nothing is in stock.","hint":"Try tomorrow."}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":0,"has_no_steps":true,"cause":{"exception":"mcp_jobs.model.errors.JobError: no_stock: Nothing is in stock. Try tomorrow."}}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916161931301,'job_ksg7itfvoq5zkdimqzktqzeq3d','old','"ann"','confirm',NULL,1798916161.9313,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_ksg7itfvoq5zkdimqzktqzeq3d","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:01.949Z","createdAt":"2027-01-02T18:56:01.931Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516161.9493}}}',4952516161.9493,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916161951701,'job_eswpw2fypdux6gvxr2y3qag4qv','old','"ann"','confirm',NULL,1798916161.9517,'waiting',3,'a95036eef04d90e66f02e1036ffc4c95',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_eswpw2fypdux6gvxr2y3qag4qv","tool":"confirm","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:01.974Z","createdAt":"2027-01-02T18:56:01.951Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","terms":["a cleanup"],"recover":3,"cleanup":true,"has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516161.9744}}}',4952516161.9744,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916161982701,'job_ngtba63yxuok5pm5c5jxdppesg','old','"ann"','snooze',NULL,1798916161.9827,'running',3,'81e1785768e867d965d1e7c54ca71e65',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_ngtba63yxuok5pm5c5jxdppesg","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.005Z","createdAt":"2027-01-02T18:56:01.982Z","message":"Not yet. (runs again at 2027-01-02T18:56:12.005Z)"}','{"fingerprint":"3d769d95f6f31b8a9dced5eac580ccd4","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":1798916172.0056}',1798916172.0056,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916162017701,'job_zt6l3zo4ggdt4gdfjur3od6p6g','old','"ann"','snooze',NULL,1798916162.0177,'running',3,'9b71f4640fb37b41d53ce27d7c82510b',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_zt6l3zo4ggdt4gdfjur3od6p6g","tool":"snooze","status":"running","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.034Z","createdAt":"2027-01-02T18:56:02.017Z","message":"Not yet. (runs again at 2051-12-27T18:56:02.034Z)"}','{"fingerprint":"23aeb5f4912d56d44704a4a780e47908","terms":["seconds"],"recover":3,"cleanup":false,"has_steps":true,"pause":"Not yet.","wake_at":2587316162.0348997}',2.5873161620348997117e+09,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916162045101,'job_nac7aiigl2okeoghnd5pvrvapv','old','"ann"','three_steps',NULL,1798916162.0451,'running',3,'00c7923f203fb39eed616be482550b49',NULL,NULL,'vm:14085:bd7ce2',2,NULL,NULL,'{"jobId":"job_nac7aiigl2okeoghnd5pvrvapv","tool":"three_steps","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.064Z","createdAt":"2027-01-02T18:56:02.045Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798916164.5174,"recover":3,"cleanup":false,"has_steps":true,"writes":3,"stages":["Stalled"]}',1798916164.5174,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916162076601,'job_ozjcjzzw4wydabiyekhjt7sr5q','old','"ann"','use_secret',NULL,1798916162.0766,'running',3,'24871cec3a2883bbe52f3159e0d62ab8',NULL,NULL,'vm:14085:bd7ce2',2,NULL,NULL,'{"jobId":"job_ozjcjzzw4wydabiyekhjt7sr5q","tool":"use_secret","status":"running","percentage":40,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:02.088Z","createdAt":"2027-01-02T18:56:02.076Z","stage":"Stalled"}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","37753b02606cfbe24b2e8669af61e252"],"lease_until":1798916164.5174,"recover":3,"cleanup":false,"has_steps":true,"writes":2,"stages":["Stalled"]}',1798916164.5174,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916162104401,'job_e5zt5ppveyg3sex55mydtvf42y','old','"ann"','add',NULL,1798916162.1044,'pending',1,'5aca7c1e3d6d0a86d7c9b9241f3de268','879bde0872985ee1["\"ann\"", "add", "", false, "", "", ""]',1798916162.1044,NULL,1,NULL,NULL,'{"jobId":"job_e5zt5ppveyg3sex55mydtvf42y","tool":"add","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:02.104Z","createdAt":"2027-01-02T18:56:02.104Z"}','{"fingerprint":"c381d15c338c17b28fbe85f2895b035a","terms":["a","b"]}',NULL,NULL,'',NULL,NULL,NULL,0);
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
INSERT INTO "journal" VALUES(1798916161931301,1,'step','finished','["first", 1798916161.9341125, 1798916161.935414]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798916161951701,1,'step','finished','["first", 1798916161.9579813, 1798916161.9622114]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798916161982701,1,'step','finished','["first", 1798916161.9911587, 1798916161.9913697]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798916162017701,1,'step','finished','["first", 1798916162.0218384, 1798916162.0238435]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798916162045101,1,'step','finished','["first", 1798916162.0538108, 1798916162.054175]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
INSERT INTO "journal" VALUES(1798916162045101,2,'step','finished','["second", 1798916162.0584445, 1798916162.0591412]','{"follows": "first"}',NULL,X'22373933343638363539393362326636396439333766623965666562656630323822',X'');
INSERT INTO "journal" VALUES(1798916162076601,1,'step','finished','["first", 1798916162.0815132, 1798916162.0846133]','{"follows": ""}',NULL,X'224772C3BCC39F655C753030303022',X'');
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
INSERT INTO "payloads" VALUES(1798916161875501,'arguments',0,X'7B2261223A312C2262223A327D');
INSERT INTO "payloads" VALUES(1798916161875501,'result',0,X'33');
INSERT INTO "payloads" VALUES(1798916161875501,'reply',0,X'7B22636F6E74656E74223A226A736F6E222C2273747275637475726564223A2277726170706564227D');
INSERT INTO "payloads" VALUES(1798916161908901,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916161908901,'traceback',0,X'54726163656261636B20286D6F737420726563656E742063616C6C206C617374293A0A202046696C6520222F746D702F77742F746964792F74657374732F72656C65617365642F696E5F666C696768742E7079222C206C696E652035372C20696E207265667573650A202020207261697365204A6F624572726F7228226E6F5F73746F636B222C20224E6F7468696E6720697320696E2073746F636B2E222C202254727920746F6D6F72726F772E22290A6D63705F6A6F62732E6D6F64656C2E6572726F72732E4A6F624572726F723A206E6F5F73746F636B3A204E6F7468696E6720697320696E2073746F636B2E2054727920746F6D6F72726F772E0A');
INSERT INTO "payloads" VALUES(1798916161931301,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916161951701,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916161982701,'arguments',0,X'7B227365636F6E6473223A31307D');
INSERT INTO "payloads" VALUES(1798916162017701,'arguments',0,X'7B227365636F6E6473223A3738383430303030307D');
INSERT INTO "payloads" VALUES(1798916162045101,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916162076601,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916162076601,'secrets',0,X'67414141414142724F5568436D5278446E745973515649756972664C41577175694E366835643248586B79514674635663596C303470385F44557835664E39384C6B6933595776783273673061424C65632D5468554632324734434F52423332336A707A6E3436666F594F77724D4135712D6A4B7559773D');
INSERT INTO "payloads" VALUES(1798916162104401,'arguments',0,X'7B2261223A332C2262223A347D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        facts TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:14085:bd7ce2','old',1798916161.8544,1798916461.8544,'{"kind":"server","machine":"vm","pid":14085,"folder":"/","started_at":1798916161.7899044,"tools":["add","confirm","refuse","snooze","three_steps","use_secret"],"slots":2,"slots_in_use":0,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["8fb588906f61673f7dbb67824967ac7e","a5c6f02739d1f0cbe98839466ec6b740","a61f7d9cfdccc7743d5fca9c339e86fa","bd5816273236101bb3b62c00e81b0d5d","c50a1f868d80ede45d4662cee23416b4","ec6514d6d77c26ddc1d2a04abef431a2"],"environment":"","takes_others":true}');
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
INSERT INTO "subscriptions" VALUES('sub_670fe1a0d8d0c22e52f5d7d9f1f5c1a7','old','"ann"','http://127.0.0.1:41931/hook','order.paid','order.paid','','',0,'gAAAAABrOUhCVAS8-Xh9Krw-XYXOtkYiKLVDgKYufydqEPmbRSmQ0eSnCxJ6UMnfIjK95CoY2P1AcHg3_AwRmxDSkQ7t_k--uYnr4kh8MFJFUDpEINnOyT9dj_aUo6PXS4d6LxSK_nJWU1PlhiRM1_T_hPL-symgpg==','e7ba7854f0bf4c140562ccc4854e8975','',0.0,1.79900256213544368745e+09,29,0,0,0,'lease_yoerleqvyxexgvyimklbvsrzfj',1798916164.6604,1,1798916162.1701,'http_5xx',1798916162.1663);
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
