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
CREATE TABLE editions (
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        edition TEXT NOT NULL,
        terms TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, tool, edition)
    );
INSERT INTO "editions" VALUES('old','where','a4fa5a7d8cadccce4cc9ae0e1705471e','[]',1798914213.2313);
INSERT INTO "editions" VALUES('old','asks_a_person','e16859f6515ba79c8a097386a6f7c9bf','[]',1798914214.7574);
INSERT INTO "editions" VALUES('old','builds','887cce53afbe64c0b92bbd0d4f9c873f','[]',1798914214.7574);
INSERT INTO "editions" VALUES('old','falls_back','19d6caba45ac3084f822a751e0e6b55b','[]',1798914214.7574);
INSERT INTO "editions" VALUES('old','holds_a_secret','f2ed7dc27aa287b44274825a41a1f17f','["token","waits"]',1798914214.7574);
INSERT INTO "editions" VALUES('old','keeps_values','c266828565ff0931061572ed0e2f0f5c','[]',1798914214.7574);
INSERT INTO "editions" VALUES('old','queued','7967773e3e9646c1e38ddb21125535c8','["priority"]',1798914214.7574);
INSERT INTO "editions" VALUES('old','races','ddd365a185324f1145ae6b47a7bdbf5a','[]',1798914214.7574);
INSERT INTO "editions" VALUES('old','times_out','a9cbca6695449472da95690ec2cb1136','[]',1798914214.7574);
CREATE TABLE environment_rules (server TEXT PRIMARY KEY, salt TEXT NOT NULL, ignored TEXT NOT NULL);
INSERT INTO "environment_rules" VALUES('old','5a0aaaf3ba6f7d6d79db5177563e5efa','[]');
CREATE TABLE environments (
        server TEXT NOT NULL,
        id TEXT NOT NULL,
        variables TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, id)
    );
INSERT INTO "environments" VALUES('old','d83465054d9d836f851c71b503ac8b19','{"TARGET":"50601d8ae4b9501ad4e30b9474b0b353"}',1798914213.2016);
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
INSERT INTO "events" VALUES('old','"ann"',1,1798914213257301,1,NULL,NULL,'job.created',1798914213.2573,'{"eventId":"evt_dsmx6rjdd2gefuce47ye3vxkei_1","type":"job.created","jobId":"job_dsmx6rjdd2gefuce47ye3vxkei","sequence":1,"timestamp":"2027-01-02T18:23:33.257Z","tool":"where"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',2,1798914213257301,2,NULL,NULL,'job.started',1798914213.2573,'{"eventId":"evt_dsmx6rjdd2gefuce47ye3vxkei_2","type":"job.started","jobId":"job_dsmx6rjdd2gefuce47ye3vxkei","sequence":2,"timestamp":"2027-01-02T18:23:33.257Z","summary":"where"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',3,1798914213257301,3,NULL,NULL,'job.input_required',1798914213.289,'{"eventId":"evt_dsmx6rjdd2gefuce47ye3vxkei_3","type":"job.input_required","jobId":"job_dsmx6rjdd2gefuce47ye3vxkei","sequence":3,"timestamp":"2027-01-02T18:23:33.289Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',4,1798914214767901,1,NULL,NULL,'job.created',1798914214.7679,'{"eventId":"evt_27ntcox46rd3hy5wvv64xn2mmy_1","type":"job.created","jobId":"job_27ntcox46rd3hy5wvv64xn2mmy","sequence":1,"timestamp":"2027-01-02T18:23:34.767Z","tool":"falls_back"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',5,1798914214767901,2,NULL,NULL,'job.started',1798914214.7679,'{"eventId":"evt_27ntcox46rd3hy5wvv64xn2mmy_2","type":"job.started","jobId":"job_27ntcox46rd3hy5wvv64xn2mmy","sequence":2,"timestamp":"2027-01-02T18:23:34.767Z","summary":"falls_back"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',6,1798914214767901,3,NULL,NULL,'job.input_required',1798914214.8071,'{"eventId":"evt_27ntcox46rd3hy5wvv64xn2mmy_3","type":"job.input_required","jobId":"job_27ntcox46rd3hy5wvv64xn2mmy","sequence":3,"timestamp":"2027-01-02T18:23:34.807Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',7,1798914214816401,1,NULL,NULL,'job.created',1798914214.8164,'{"eventId":"evt_636qyr7kn7lhkp7dgboae75rgs_1","type":"job.created","jobId":"job_636qyr7kn7lhkp7dgboae75rgs","sequence":1,"timestamp":"2027-01-02T18:23:34.816Z","tool":"races"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',8,1798914214816401,2,NULL,NULL,'job.started',1798914214.8164,'{"eventId":"evt_636qyr7kn7lhkp7dgboae75rgs_2","type":"job.started","jobId":"job_636qyr7kn7lhkp7dgboae75rgs","sequence":2,"timestamp":"2027-01-02T18:23:34.816Z","summary":"The first to begin loses, so an attempt that ignored the order would have another winner."}',NULL);
INSERT INTO "events" VALUES('old','"ann"',9,1798914214816401,3,NULL,NULL,'job.input_required',1798914215.3385,'{"eventId":"evt_636qyr7kn7lhkp7dgboae75rgs_3","type":"job.input_required","jobId":"job_636qyr7kn7lhkp7dgboae75rgs","sequence":3,"timestamp":"2027-01-02T18:23:35.338Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',10,1798914215348901,1,NULL,NULL,'job.created',1798914215.3489,'{"eventId":"evt_6fybmaeo67inm6772chjpktzsd_1","type":"job.created","jobId":"job_6fybmaeo67inm6772chjpktzsd","sequence":1,"timestamp":"2027-01-02T18:23:35.348Z","tool":"asks_a_person"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',11,1798914215348901,2,NULL,NULL,'job.started',1798914215.3489,'{"eventId":"evt_6fybmaeo67inm6772chjpktzsd_2","type":"job.started","jobId":"job_6fybmaeo67inm6772chjpktzsd","sequence":2,"timestamp":"2027-01-02T18:23:35.348Z","summary":"asks_a_person"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',12,1798914215348901,3,NULL,NULL,'job.input_required',1798914215.3552,'{"eventId":"evt_6fybmaeo67inm6772chjpktzsd_3","type":"job.input_required","jobId":"job_6fybmaeo67inm6772chjpktzsd","sequence":3,"timestamp":"2027-01-02T18:23:35.355Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}',1);
INSERT INTO "events" VALUES('old','"ann"',13,1798914215364501,1,NULL,NULL,'job.created',1798914215.3645,'{"eventId":"evt_cvvk7ek6ak7h7hhwpmx5asbnos_1","type":"job.created","jobId":"job_cvvk7ek6ak7h7hhwpmx5asbnos","sequence":1,"timestamp":"2027-01-02T18:23:35.364Z","tool":"keeps_values"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',14,1798914215364501,2,NULL,NULL,'job.started',1798914215.3645,'{"eventId":"evt_cvvk7ek6ak7h7hhwpmx5asbnos_2","type":"job.started","jobId":"job_cvvk7ek6ak7h7hhwpmx5asbnos","sequence":2,"timestamp":"2027-01-02T18:23:35.364Z","summary":"keeps_values"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',15,1798914215364501,3,NULL,NULL,'job.input_required',1798914215.3782,'{"eventId":"evt_cvvk7ek6ak7h7hhwpmx5asbnos_3","type":"job.input_required","jobId":"job_cvvk7ek6ak7h7hhwpmx5asbnos","sequence":3,"timestamp":"2027-01-02T18:23:35.378Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',16,1798914215382501,1,NULL,NULL,'job.created',1798914215.3825,'{"eventId":"evt_aod5czrvgj45rvqezqmgdm2nfd_1","type":"job.created","jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","sequence":1,"timestamp":"2027-01-02T18:23:35.382Z","tool":"times_out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',17,1798914215382501,2,NULL,NULL,'job.started',1798914215.3825,'{"eventId":"evt_aod5czrvgj45rvqezqmgdm2nfd_2","type":"job.started","jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","sequence":2,"timestamp":"2027-01-02T18:23:35.382Z","summary":"times_out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',18,1798914215382501,3,NULL,NULL,'job.suspended',1798914215.3885,'{"eventId":"evt_aod5czrvgj45rvqezqmgdm2nfd_3","type":"job.suspended","jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","sequence":3,"timestamp":"2027-01-02T18:23:35.388Z","reason":"message","until":"2027-01-02T18:23:35.585Z","message":"Waiting for ''early''."}',1);
INSERT INTO "events" VALUES('old','"ann"',19,1798914215382501,4,NULL,NULL,'job.resumed',1798914215.586,'{"eventId":"evt_aod5czrvgj45rvqezqmgdm2nfd_4","type":"job.resumed","jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","sequence":4,"timestamp":"2027-01-02T18:23:35.586Z"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',20,1798914215382501,5,NULL,NULL,'job.progress',1798914215.594,'{"eventId":"evt_aod5czrvgj45rvqezqmgdm2nfd_5","type":"job.progress","jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","sequence":5,"timestamp":"2027-01-02T18:23:35.594Z","percentage":0,"stage":"Timed out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',21,1798914215382501,6,NULL,NULL,'job.suspended',1798914215.6015,'{"eventId":"evt_aod5czrvgj45rvqezqmgdm2nfd_6","type":"job.suspended","jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","sequence":6,"timestamp":"2027-01-02T18:23:35.601Z","reason":"message","until":"2051-12-27T18:23:35.593Z","message":"Waiting for ''late''."}',2);
INSERT INTO "events" VALUES('old','"ann"',22,1798914215612101,1,NULL,NULL,'job.created',1798914215.6121,'{"eventId":"evt_hgswg5xnscnak244326loow5yp_1","type":"job.created","jobId":"job_hgswg5xnscnak244326loow5yp","sequence":1,"timestamp":"2027-01-02T18:23:35.612Z","tool":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',23,1798914215612101,2,NULL,NULL,'job.started',1798914215.6121,'{"eventId":"evt_hgswg5xnscnak244326loow5yp_2","type":"job.started","jobId":"job_hgswg5xnscnak244326loow5yp","sequence":2,"timestamp":"2027-01-02T18:23:35.612Z","summary":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',24,1798914215612101,3,NULL,NULL,'job.input_required',1798914215.6378,'{"eventId":"evt_hgswg5xnscnak244326loow5yp_3","type":"job.input_required","jobId":"job_hgswg5xnscnak244326loow5yp","sequence":3,"timestamp":"2027-01-02T18:23:35.637Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',25,1798914215645201,1,NULL,NULL,'job.created',1798914215.6452,'{"eventId":"evt_x7sjpojotkizvrorhkxto7eocj_1","type":"job.created","jobId":"job_x7sjpojotkizvrorhkxto7eocj","sequence":1,"timestamp":"2027-01-02T18:23:35.645Z","tool":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',26,1798914215645201,2,NULL,NULL,'job.started',1798914215.6452,'{"eventId":"evt_x7sjpojotkizvrorhkxto7eocj_2","type":"job.started","jobId":"job_x7sjpojotkizvrorhkxto7eocj","sequence":2,"timestamp":"2027-01-02T18:23:35.645Z","summary":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',27,1798914215645201,3,NULL,NULL,'job.completed',1798914215.6595,'{"eventId":"evt_x7sjpojotkizvrorhkxto7eocj_3","type":"job.completed","jobId":"job_x7sjpojotkizvrorhkxto7eocj","sequence":3,"timestamp":"2027-01-02T18:23:35.659Z","resultResourceId":"job://job_x7sjpojotkizvrorhkxto7eocj/result"}',1);
INSERT INTO "events" VALUES('old','"ann"',28,1798914215681201,1,NULL,NULL,'job.created',1798914215.6812,'{"eventId":"evt_r7j2pztioluhbimadoqprvae3d_1","type":"job.created","jobId":"job_r7j2pztioluhbimadoqprvae3d","sequence":1,"timestamp":"2027-01-02T18:23:35.681Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',29,1798914215689201,1,NULL,NULL,'job.created',1798914215.6892,'{"eventId":"evt_2n2eyzrbkoi6533ri2py23e7c2_1","type":"job.created","jobId":"job_2n2eyzrbkoi6533ri2py23e7c2","sequence":1,"timestamp":"2027-01-02T18:23:35.689Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',30,1798914215697901,1,NULL,NULL,'job.created',1798914215.6979,'{"eventId":"evt_wwvgxhxhcaklwtgq5ubbzrihso_1","type":"job.created","jobId":"job_wwvgxhxhcaklwtgq5ubbzrihso","sequence":1,"timestamp":"2027-01-02T18:23:35.697Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',31,1798914215705601,1,NULL,NULL,'job.created',1798914215.7056,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_1","type":"job.created","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":1,"timestamp":"2027-01-02T18:23:35.705Z","tool":"builds"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',32,1798914215705601,2,NULL,NULL,'job.started',1798914215.7056,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_2","type":"job.started","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":2,"timestamp":"2027-01-02T18:23:35.705Z","summary":"builds"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',33,1798914215705601,3,NULL,'4ebb81b90bcec2aa2691b63b66a47cd3 ae648b6bcbdeb9fddb15774a581c438b 4ebb81b90bce','job.partial',1798914215.8598,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_3","type":"job.partial","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":3,"timestamp":"2027-01-02T18:23:35.859Z","key":"build","data":"built then","log":"build.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',34,1798914215705601,4,NULL,NULL,'job.file',1798914215.9224,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_4","type":"job.file","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":4,"timestamp":"2027-01-02T18:23:35.922Z","name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_c83adb6679404aa145ef1384dd5e64de/file_7kctwhswje4t4gbjyygjscnkkp/build.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',35,1798914215705601,5,NULL,'7c97851f19f32e2880e6e782d58d5825 1d28595a968bf26463e7cfa802172668 7c97851f19f3','job.partial',1798914216.0976,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_5","type":"job.partial","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":5,"timestamp":"2027-01-02T18:23:36.097Z","key":"lint","data":"linted then","log":"lint.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',36,1798914215705601,6,NULL,NULL,'job.file',1798914216.1213,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_6","type":"job.file","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":6,"timestamp":"2027-01-02T18:23:36.121Z","name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_c83adb6679404aa145ef1384dd5e64de/file_g3n44tz3knhcs3ae5wfzvmshjt/lint.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',37,1798914215705601,7,NULL,'ecfd160805b1b0481fd0793c745be3b4 56dff144fb2fb0d56a68d7e552851d75 ecfd160805b1','job.partial',1798914216.404,'{"eventId":"evt_w3tow5rej5ghd22amkbkeitewt_7","type":"job.partial","jobId":"job_w3tow5rej5ghd22amkbkeitewt","sequence":7,"timestamp":"2027-01-02T18:23:36.404Z","key":"test","data":"tested then","log":"test.log"}',NULL);
CREATE TABLE feeds (
        server TEXT NOT NULL,
        owner TEXT NOT NULL,
        position BIGINT NOT NULL DEFAULT 0,
        pruned BIGINT NOT NULL DEFAULT 0,
        unfinished BIGINT NOT NULL DEFAULT 0,
        PRIMARY KEY (server, owner)
    );
INSERT INTO "feeds" VALUES('old','"ann"',37,0,11);
CREATE TABLE file_holds (
        folder TEXT NOT NULL,
        job TEXT NOT NULL,
        server TEXT NOT NULL,
        copier TEXT NOT NULL,
        due_at DOUBLE PRECISION,
        PRIMARY KEY (folder, job)
    );
INSERT INTO "file_holds" VALUES('files_c83adb6679404aa145ef1384dd5e64de','job_w3tow5rej5ghd22amkbkeitewt','old','',NULL);
CREATE TABLE files (
        job BIGINT NOT NULL,
        role TEXT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        slot TEXT NOT NULL,
        file TEXT NOT NULL,
        PRIMARY KEY (job, role, key)
    );
INSERT INTO "files" VALUES(1798914215705601,'attached','build.log',0,'file_7kctwhswje4t4gbjyygjscnkkp','{"folder":"files_c83adb6679404aa145ef1384dd5e64de","slot":"file_7kctwhswje4t4gbjyygjscnkkp","version":"v_c52dchocxwsavmww2l5fdtjw5a","name":"build.log","mime_type":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_c83adb6679404aa145ef1384dd5e64de/file_7kctwhswje4t4gbjyygjscnkkp/build.log"}');
INSERT INTO "files" VALUES(1798914215705601,'attached','lint.log',1,'file_g3n44tz3knhcs3ae5wfzvmshjt','{"folder":"files_c83adb6679404aa145ef1384dd5e64de","slot":"file_g3n44tz3knhcs3ae5wfzvmshjt","version":"v_2otzt37y5i2dbohnefapw5ukdo","name":"lint.log","mime_type":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_c83adb6679404aa145ef1384dd5e64de/file_g3n44tz3knhcs3ae5wfzvmshjt/lint.log"}');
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
INSERT INTO "jobs" VALUES(1798914213257301,'job_dsmx6rjdd2gefuce47ye3vxkei','old','"ann"','where',NULL,1798914213.2573,'waiting',3,'44af3482aee26a1d10bbcdfe6286571d',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_dsmx6rjdd2gefuce47ye3vxkei","tool":"where","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:33.289Z","createdAt":"2027-01-02T18:23:33.257Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","caller":"stdio","folder":"/","links":"file:","environment":"d83465054d9d836f851c71b503ac8b19","recover":3,"cleanup":false,"mailbox_secret":"c779dd46da19bd461194d7ab1fe5f08b","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514213.289}}}',4952514213.289,NULL,'',NULL,NULL,'86b4d23d8476efd0f1034fe94cc66283',0);
INSERT INTO "jobs" VALUES(1798914214767901,'job_27ntcox46rd3hy5wvv64xn2mmy','old','"ann"','falls_back',NULL,1798914214.7679,'waiting',3,'d7496a8562d642792875bcb56e540b86',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_27ntcox46rd3hy5wvv64xn2mmy","tool":"falls_back","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:34.807Z","createdAt":"2027-01-02T18:23:34.767Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"1a764157164095ff135254f5a9b93a2a","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514214.8071}}}',4952514214.8071,NULL,'',NULL,NULL,'1d6642ef74b6223e6abc60214674310d',0);
INSERT INTO "jobs" VALUES(1798914214816401,'job_636qyr7kn7lhkp7dgboae75rgs','old','"ann"','races',NULL,1798914214.8164,'waiting',3,'abd50637e4e321d82ed495c3aa581b18',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_636qyr7kn7lhkp7dgboae75rgs","tool":"races","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:35.338Z","createdAt":"2027-01-02T18:23:34.816Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"efe7bc8a2c9a27945f6584e2ed3c0b8d","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514215.3385}}}',4952514215.3385,NULL,'',NULL,NULL,'c3999daef56546ea4865ef774f8a8547',0);
INSERT INTO "jobs" VALUES(1798914215348901,'job_6fybmaeo67inm6772chjpktzsd','old','"ann"','asks_a_person',NULL,1798914215.3489,'waiting',3,'d07041768f40c306f47ceb042dd26744',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_6fybmaeo67inm6772chjpktzsd","tool":"asks_a_person","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:35.355Z","createdAt":"2027-01-02T18:23:35.348Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"90be0e352d0abe5b63707e0012b45d85","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user","expires_at":4952514215.3552,"form_token":"896fffd2bf5ebf7fa46d2b9f8760cc01"}}}',4952514215.3552,NULL,'',NULL,NULL,'8b48f3321fcd14ffb94594def7c0e76d',0);
INSERT INTO "jobs" VALUES(1798914215364501,'job_cvvk7ek6ak7h7hhwpmx5asbnos','old','"ann"','keeps_values',NULL,1798914215.3645,'waiting',3,'70b823dbdce56f2430a6847c878f6312',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_cvvk7ek6ak7h7hhwpmx5asbnos","tool":"keeps_values","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:35.378Z","createdAt":"2027-01-02T18:23:35.364Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"1a0420a6403eea3b1078def68fb309f0","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514215.378201}}}',4.95251421537820053081e+09,NULL,'',NULL,NULL,'bfd4e4958bc0677e38c446e89fc0a947',0);
INSERT INTO "jobs" VALUES(1798914215382501,'job_aod5czrvgj45rvqezqmgdm2nfd','old','"ann"','times_out',NULL,1798914215.3825,'running',6,'5189d691196111df5242043a257b3d72',NULL,NULL,NULL,6,NULL,NULL,'{"jobId":"job_aod5czrvgj45rvqezqmgdm2nfd","tool":"times_out","status":"running","percentage":0,"attempt":2,"sequence":6,"updatedAt":"2027-01-02T18:23:35.601Z","createdAt":"2027-01-02T18:23:35.382Z","stage":"Timed out","waitingFor":"message","message":"Waiting for ''late''.","wakesAt":"2051-12-27T18:23:35.593Z"}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"323ced33c450477c150bb6cdfdb8790a","stages":["Timed out"],"has_waited":true,"suspension":{"answers":[],"signals":["8b103e7c612e1838c678b8aa3aadfa19"],"until":2587314215.593843,"reason":"message","message":"Waiting for ''late''."}}',2.58731421559384298317e+09,NULL,'',NULL,NULL,'46b4ad7607f888aca2d849ceeb8985ac',0);
INSERT INTO "jobs" VALUES(1798914215612101,'job_hgswg5xnscnak244326loow5yp','old','"ann"','holds_a_secret',NULL,1798914215.6121,'waiting',3,'646c1fb2b995494a9ce44ed59e6fb2c7',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_hgswg5xnscnak244326loow5yp","tool":"holds_a_secret","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:35.637Z","createdAt":"2027-01-02T18:23:35.612Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"cleanup":false,"mailbox_secret":"fd30511eb29eb1ff07a1d6bbe730d647","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952514215.6378,"public_key":"364443ecf4e32d9d74402c350d6f3f4009c0878041919cb369b435ad623ea022"}}}',4952514215.6378,NULL,'',NULL,NULL,'6bd4987da795a7343b2a8dbbb5d560ae',0);
INSERT INTO "jobs" VALUES(1798914215645201,'job_x7sjpojotkizvrorhkxto7eocj','old','"ann"','holds_a_secret',NULL,1798914215.6452,'completed',3,NULL,NULL,NULL,NULL,3,NULL,1798914215.6595,'{"jobId":"job_x7sjpojotkizvrorhkxto7eocj","tool":"holds_a_secret","status":"completed","percentage":100,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:23:35.659Z","createdAt":"2027-01-02T18:23:35.645Z","resultResourceId":"job://job_x7sjpojotkizvrorhkxto7eocj/result"}','{"fingerprint":"21b8efa1101cbb78fab04c4f437db4bf","has_secrets":true,"terms":["token","waits"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"mailbox_secret":"02934fe9d3b469c05b7c280fa84d97d4","has_steps":true,"sizes":{"result":35,"sealed":327},"sealed_sizes":{"result":24,"reply":84}}',NULL,NULL,'',NULL,NULL,'8a832f5406bb409a18fbae1f0c15c984',0);
INSERT INTO "jobs" VALUES(1798914215681201,'job_r7j2pztioluhbimadoqprvae3d','old','"ann"','queued',NULL,1798914215.6812,'pending',1,'ee3c0d88cd978e802e2a624004d755be','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1798914215.6812,NULL,1,NULL,NULL,'{"jobId":"job_r7j2pztioluhbimadoqprvae3d","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:35.681Z","createdAt":"2027-01-02T18:23:35.681Z"}','{"fingerprint":"d5206e28295702a8062da9bb65de5c65","terms":["priority"]}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798914215689201,'job_2n2eyzrbkoi6533ri2py23e7c2','old','"ann"','queued',NULL,1798914215.6892,'pending',1,'3784bcdb2786e34c0f1e8a818775a572','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1798914215.6892,NULL,1,NULL,NULL,'{"jobId":"job_2n2eyzrbkoi6533ri2py23e7c2","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:35.689Z","createdAt":"2027-01-02T18:23:35.689Z"}','{"fingerprint":"aa51c8eeba0bad508971a80c2ddd9986","terms":["priority"],"priority":-1}',NULL,NULL,'',NULL,NULL,NULL,-1);
INSERT INTO "jobs" VALUES(1798914215697901,'job_wwvgxhxhcaklwtgq5ubbzrihso','old','"ann"','queued',NULL,1798914215.6979,'pending',1,'989fd466e04555ddbe9d91dedbc2a82e','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1798914215.6979,NULL,1,NULL,NULL,'{"jobId":"job_wwvgxhxhcaklwtgq5ubbzrihso","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:23:35.697Z","createdAt":"2027-01-02T18:23:35.697Z"}','{"fingerprint":"a791d2b0f6486dff139831e1ee1f1303","terms":["priority"],"priority":5}',NULL,NULL,'',NULL,NULL,NULL,5);
INSERT INTO "jobs" VALUES(1798914215705601,'job_w3tow5rej5ghd22amkbkeitewt','old','"ann"','builds',NULL,1798914215.7056,'running',7,'f34f09fcec35fc03d634fe5172490ce2',NULL,NULL,'vm:7872:80cc92',2,NULL,NULL,'{"jobId":"job_w3tow5rej5ghd22amkbkeitewt","tool":"builds","status":"running","percentage":0,"attempt":1,"sequence":7,"updatedAt":"2027-01-02T18:23:36.404Z","createdAt":"2027-01-02T18:23:35.705Z","files":[{"name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_c83adb6679404aa145ef1384dd5e64de/file_7kctwhswje4t4gbjyygjscnkkp/build.log"},{"name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_c83adb6679404aa145ef1384dd5e64de/file_g3n44tz3knhcs3ae5wfzvmshjt/lint.log"}]}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798914220.7056,"recover":3,"cleanup":false,"mailbox_secret":"25a500898cae7622642a5aa01cab1a14","writes":8,"has_partials":true,"file_totals":[2,23],"has_steps":true}',1798914220.7056,NULL,'',NULL,NULL,'b4d753527fae54364723f4233b33a96d',0);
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
INSERT INTO "journal" VALUES(1798914214767901,1,'step','failed','["card", 1798914214.7778826, 1798914214.7779133]','{"follows": ""}',NULL,X'7B22636C617373223A205B2274657374732E72656C65617365642E6A6F75726E616C73222C20224465636C696E6564225D2C2022617267756D656E7473223A205B225C22352063656E74735C22225D2C202261747472696275746573223A207B2263656E7473223A202235227D7D',X'');
INSERT INTO "journal" VALUES(1798914214767901,2,'step','failed','["fetch", 1798914214.777954, 1798914214.7809541]','{"follows": "card"}',NULL,X'7B22636C617373223A205B2275726C6C69622E6572726F72222C202255524C4572726F72225D2C2022617267756D656E7473223A205B5B22657863657074696F6E222C207B22636C617373223A205B226275696C74696E73222C2022436F6E6E656374696F6E526566757365644572726F72225D2C2022617267756D656E7473223A205B22313131222C20225C22526566757365645C22225D2C202261747472696275746573223A207B226572726E6F223A2022313131222C20227374726572726F72223A20225C22526566757365645C22227D7D2C205B2274657874222C20225B4572726E6F203131315D2052656675736564225D5D5D2C202261747472696275746573223A207B22726561736F6E223A205B22657863657074696F6E222C207B22636C617373223A205B226275696C74696E73222C2022436F6E6E656374696F6E526566757365644572726F72225D2C2022617267756D656E7473223A205B22313131222C20225C22526566757365645C22225D2C202261747472696275746573223A207B226572726E6F223A2022313131222C20227374726572726F72223A20225C22526566757365645C22227D7D2C205B2274657874222C20225B4572726E6F203131315D2052656675736564225D5D7D7D',X'');
INSERT INTO "journal" VALUES(1798914214767901,3,'step','failed','["parse", 1798914214.7810066, 1798914214.7894452]','{"follows": "fetch"}',NULL,X'7B22636C617373223A205B22707964616E7469635F636F72652E5F707964616E7469635F636F7265222C202256616C69646174696F6E4572726F72225D2C20227469746C65223A202253757265222C202270726F626C656D73223A205B7B2274797065223A2022626F6F6C5F70617273696E67222C20226C6F63223A205B226F6B225D2C20226D7367223A2022496E7075742073686F756C6420626520612076616C696420626F6F6C65616E2C20756E61626C6520746F20696E7465727072657420696E707574222C2022696E707574223A20225C22706572686170735C22222C2022637478223A207B7D7D5D2C202268696465735F696E707574223A2066616C73657D',X'');
INSERT INTO "journal" VALUES(1798914214767901,4,'step','finished','["invoice", 1798914214.7895086, 1798914214.797509]','{"follows": "parse"}',NULL,X'2273656E7422',X'');
INSERT INTO "journal" VALUES(1798914214816401,1,'step','finished','["first", 1798914214.8258164, 1798914214.8260167]','{"after": "second", "at_rest": true}',NULL,X'22666972737422',X'');
INSERT INTO "journal" VALUES(1798914214816401,2,'step','finished','["second", 1798914214.825797, 1798914215.326591]','{"at_rest": true, "began_before": 1}',NULL,X'227365636F6E6422',X'');
INSERT INTO "journal" VALUES(1798914214816401,3,'step','canceled','["canceled", 1798914214.8257651, 1798914215.3331816]','{}',NULL,X'6E756C6C',X'');
INSERT INTO "journal" VALUES(1798914215364501,1,'step','finished','["values", 1798914215.369676, 1798914215.3709269]','{"follows": ""}',NULL,X'5B22312E3130222C2230303030303030302D303030302D303030302D303030302D303030303030303030303031222C223C50757265506F736978506174683E222C225F773D3D222C6E756C6C2C22503144222C5B312C325D2C5B335D2C7B2231223A226F6E65222C22322C33223A6E756C6C7D2C7B2261223A327D2C5B315D2C7B2273697A65223A337D2C7B226E616D65223A22526578222C22747269636B73223A337D2C22323032362D31302D32355430323A33303A30302B30313A3030225D',X'0A5B747275652C5B22636F6C6C656374696F6E222C226C697374222C5B5B227374616E64617264222C22446563696D616C222C22312E3130225D2C5B227374616E64617264222C2255554944222C2230303030303030302D303030302D303030302D303030302D303030303030303030303031225D2C5B227374616E64617264222C2250757265506F73697850617468222C222F61225D2C5B227374616E64617264222C226279746573222C222F773D3D225D2C5B496E66696E6974795D2C5B227374616E64617264222C2274696D6564656C7461222C38363430303030303030305D2C5B22636F6C6C656374696F6E222C226275696C74696E733A7475706C65222C5B5B5D2C5B5D5D5D2C5B22636F6C6C656374696F6E222C226275696C74696E733A736574222C5B5B335D5D5D2C5B226D617070696E67222C2264696374222C5B5B5B315D2C5B226F6E65225D5D2C5B5B22636F6C6C656374696F6E222C226275696C74696E733A7475706C65222C5B5B325D2C5B335D5D5D2C5B6E756C6C5D5D5D5D2C5B226D617070696E67222C22636F6C6C656374696F6E733A436F756E746572222C5B5B5B2261225D2C5B5D5D5D5D2C5B22636F6C6C656374696F6E222C22636F6C6C656374696F6E733A6465717565222C5B5B5D5D2C355D2C5B227265636F7264222C2274657374732E72656C65617365642E6A6F75726E616C733A50617263656C222C5B7B2273697A65223A5B226D656D626572222C2274657374732E72656C65617365642E6A6F75726E616C732E53697A65222C224C41524745225D7D2C5B5D5D5D2C5B227265636F7264222C2274657374732E72656C65617365642E73757370656E6465643A446F67222C5B7B226E616D65223A5B22526578225D2C22747269636B73223A5B335D7D2C5B5D5D5D2C5B227374616E64617264222C226461746574696D65222C5B22323032362D31302D32355430323A33303A30302B30313A3030222C312C224575726F70652F4265726C696E225D5D5D5D5D');
INSERT INTO "journal" VALUES(1798914215382501,1,'wait','canceled','["receive:early", 1798914215.5934408, 1798914215.5938318]','{"follows": ""}',NULL,X'6E756C6C',X'');
INSERT INTO "journal" VALUES(1798914215612101,1,'step','finished','["header", 1798914215.6180308, 1798914215.618119]','{"follows": ""}',NULL,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922',X'0A7365616C65643A67414141414142724F55436E7445487A754A6658756F54326B682D2D3070356330714C4F38536A6A4273532D33624365365433754A494F6C73335A4B547A4F70365631356F7847355A39524D74793247514866474E5949617A30655F6C75395156676A6C695F4F646F537A306474664A6868426D30714F72526A45366846346B5371626E675938397962356E4F306A736A4A6E67692D45672D5533704E4145306444324D67736959337868416E7365686342324B3066773D');
INSERT INTO "journal" VALUES(1798914215645201,1,'step','finished','["header", 1798914215.6503284, 1798914215.6504097]','{"follows": ""}',NULL,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922',X'0A7365616C65643A67414141414142724F55436E6142654846774F307252782D783938397A615973374C50595873746C6E384F3634624851565F5A4B78344E6E48324D745A4A4833774461685874684D64466C415869495A626148776E583766386F33693275686D52446344695A42755F43766D724C4B52496F4F65684D4D47686B5F76644E776773577955504A66386F495536385F4670363562746E6A48545452456464384E7A59724567343567725A4E356541745F536633415A7751633D');
INSERT INTO "journal" VALUES(1798914215705601,1,'step','finished','["build", 1798914215.7106242, 1798914215.9381692]','{"follows": ""}',X'7B22617267756D656E7473223A226436666532303065227D',X'7B22737461747573223A302C227461696C223A226275696C74207468656E222C226C6F67223A7B226E616D65223A226275696C642E6C6F67222C227469746C65223A6E756C6C2C22757269223A2268747470733A2F2F6F6C642E6578616D706C652F6A6F62732F66696C65732F66696C65735F63383361646236363739343034616131343565663133383464643565363464652F66696C655F376B6374776873776A6534743467626A7979676A73636E6B6B702F6275696C642E6C6F67222C226465736372697074696F6E223A6E756C6C2C226D696D6554797065223A22746578742F706C61696E222C2273697A65223A31312C2269636F6E73223A6E756C6C2C22616E6E6F746174696F6E73223A6E756C6C2C225F6D657461223A6E756C6C2C2274797065223A227265736F757263655F6C696E6B227D7D',X'0A5B747275652C5B227265636F7264222C226D63705F6A6F62732E68616E646C65722E636F6D6D616E64732E72756E6E696E672E436F6D6D616E64526573756C74222C5B7B226C6F67223A5B227265636F7264222C226D63705F74797065732E5F74797065732E5265736F757263654C696E6B222C5B7B7D2C5B22616E6E6F746174696F6E73222C226465736372697074696F6E222C2269636F6E73222C226D657461222C227469746C65225D5D5D7D2C5B5D5D5D5D');
INSERT INTO "journal" VALUES(1798914215705601,2,'step','failed','["lint", 1798914215.961213, 1798914216.1723487]','{"follows": "build"}',NULL,X'7B22636C617373223A205B226D63705F6A6F62732E6D6F64656C2E6572726F7273222C20224A6F624572726F72225D2C2022617267756D656E7473223A205B225C22636F6D6D616E645F6661696C65645C22222C20225C2254686520636F6D6D616E6420276C696E742720656E64656420776974682073746174757320332E5C5C6E497473206C617374206C696E657320776572653A5C5C6E6C696E746564207468656E5C22222C20225C224974732077686F6C65206F757470757420697320696E20746865206A6F6227732066696C65206C696E742E6C6F672E5C22225D2C202261747472696275746573223A207B22636F6465223A20225C22636F6D6D616E645F6661696C65645C22222C20226D657373616765223A20225C2254686520636F6D6D616E6420276C696E742720656E64656420776974682073746174757320332E5C5C6E497473206C617374206C696E657320776572653A5C5C6E6C696E746564207468656E5C22222C202268696E74223A20225C224974732077686F6C65206F757470757420697320696E20746865206A6F6227732066696C65206C696E742E6C6F672E5C22227D7D',X'');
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
INSERT INTO "pauses" VALUES('old','queued',1798914215.6747);
CREATE TABLE payloads (
        job BIGINT NOT NULL,
        name TEXT NOT NULL,
        part BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, name, part)
    );
INSERT INTO "payloads" VALUES(1798914213257301,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914214767901,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914214816401,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914215348901,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914215364501,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914215382501,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914215382501,'wait:a4388e5e053ca88f572c178756ee67e5',0,X'7B226174223A313739383931343231352E3338353634362C22756E74696C223A323538373331343231352E3338353634362C2266696E6765727072696E74223A22222C2269735F77686F6C65223A747275652C226C696D697473223A5B313739383931343231352E353835323831385D7D');
INSERT INTO "payloads" VALUES(1798914215382501,'wait:eff38880bd33968e9d65e886822065d2',0,X'7B226174223A313739383931343231352E353937333130352C22756E74696C223A323538373331343231352E353937333130352C2266696E6765727072696E74223A22222C2269735F77686F6C65223A747275652C226C696D697473223A5B323538373331343231352E3539333834335D7D');
INSERT INTO "payloads" VALUES(1798914215612101,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798914215612101,'secrets',0,X'67414141414142724F55436E3873417A697A79563939477062384E6C656B744A2D4973656A424E31544E6E746776624C4A7A4C636F57707742594849625F447245702D53796735736A79743657496B535F4B4B52734536534670523967704254594E494A433862663674684957423241623738595579453D');
INSERT INTO "payloads" VALUES(1798914215645201,'arguments',0,X'7B227761697473223A66616C73657D');
INSERT INTO "payloads" VALUES(1798914215645201,'result',0,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922');
INSERT INTO "payloads" VALUES(1798914215645201,'sealed',0,X'7B22726573756C74223A2032342C20227265706C79223A2038347D0A7365616C65643A67414141414142724F55436E51352D63553375445F4D775F5079327938667833484F4F354D5357613345307638444578735A786E646B5F664C6372514C5F6B46736D44566664384C6E6652624C4F78446D636357536C4466315657307A723447665231423138476D705562744141314A4E656F6C71446B42464F397A6C45745A4F763667726153577558665A52586143594270462D5F5F6B4E6D467545665876627362794141365F6E5962504954356E636157393851444D566B3966415539346F624B6D784E50492D6579734177596E614454475661776D70696550335162795747683639387772714A4744373235694C4B48695062554A457875376B7179324B6D744752356F714F6D3966524C7764747164784147615465312D593954446478413D3D');
INSERT INTO "payloads" VALUES(1798914215681201,'arguments',0,X'7B227072696F72697479223A307D');
INSERT INTO "payloads" VALUES(1798914215689201,'arguments',0,X'7B227072696F72697479223A2D317D');
INSERT INTO "payloads" VALUES(1798914215697901,'arguments',0,X'7B227072696F72697479223A357D');
INSERT INTO "payloads" VALUES(1798914215705601,'arguments',0,X'7B7D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        facts TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:7872:80cc92','old',1798914214.8789,1798914219.8789,'{"kind":"script","machine":"vm","pid":7872,"folder":"/","started_at":1798914214.748893,"tools":["asks_a_person","builds","falls_back","holds_a_secret","keeps_values","queued","races","times_out"],"slots":32,"slots_in_use":1,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["19d6caba45ac3084f822a751e0e6b55b","7967773e3e9646c1e38ddb21125535c8","887cce53afbe64c0b92bbd0d4f9c873f","a9cbca6695449472da95690ec2cb1136","c266828565ff0931061572ed0e2f0f5c","ddd365a185324f1145ae6b47a7bdbf5a","e16859f6515ba79c8a097386a6f7c9bf","f2ed7dc27aa287b44274825a41a1f17f"],"environment":"","takes_others":true}');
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
INSERT INTO "stores" VALUES('old','/tmp/tmprrz31cmz/journals-sqlite');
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
