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
INSERT INTO "editions" VALUES('old','where','a4fa5a7d8cadccce4cc9ae0e1705471e','[]',1798916165.4637);
INSERT INTO "editions" VALUES('old','asks_a_person','e16859f6515ba79c8a097386a6f7c9bf','[]',1798916165.958);
INSERT INTO "editions" VALUES('old','builds','887cce53afbe64c0b92bbd0d4f9c873f','[]',1798916165.958);
INSERT INTO "editions" VALUES('old','falls_back','19d6caba45ac3084f822a751e0e6b55b','[]',1798916165.958);
INSERT INTO "editions" VALUES('old','holds_a_secret','f2ed7dc27aa287b44274825a41a1f17f','["token","waits"]',1798916165.958);
INSERT INTO "editions" VALUES('old','keeps_values','c266828565ff0931061572ed0e2f0f5c','[]',1798916165.958);
INSERT INTO "editions" VALUES('old','queued','7967773e3e9646c1e38ddb21125535c8','["priority"]',1798916165.958);
INSERT INTO "editions" VALUES('old','races','ddd365a185324f1145ae6b47a7bdbf5a','[]',1798916165.958);
INSERT INTO "editions" VALUES('old','times_out','a9cbca6695449472da95690ec2cb1136','[]',1798916165.958);
CREATE TABLE environment_rules (server TEXT PRIMARY KEY, salt TEXT NOT NULL, ignored TEXT NOT NULL);
INSERT INTO "environment_rules" VALUES('old','c07c34f7aa1af6249b335cc992beab01','[]');
CREATE TABLE environments (
        server TEXT NOT NULL,
        id TEXT NOT NULL,
        variables TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, id)
    );
INSERT INTO "environments" VALUES('old','5c871064fdbcfe6de2335f4478c31fb1','{"TARGET":"3d4f0a3440a146aa66bacf6d4da1e168"}',1798916165.434);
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
INSERT INTO "events" VALUES('old','"ann"',1,1798916165471001,1,NULL,NULL,'job.created',1798916165.471,'{"eventId":"evt_ux264kpvulckwoyxccgefkvpvl_1","type":"job.created","jobId":"job_ux264kpvulckwoyxccgefkvpvl","sequence":1,"timestamp":"2027-01-02T18:56:05.471Z","tool":"where"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',2,1798916165471001,2,NULL,NULL,'job.started',1798916165.471,'{"eventId":"evt_ux264kpvulckwoyxccgefkvpvl_2","type":"job.started","jobId":"job_ux264kpvulckwoyxccgefkvpvl","sequence":2,"timestamp":"2027-01-02T18:56:05.471Z","summary":"where"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',3,1798916165471001,3,NULL,NULL,'job.input_required',1798916165.4813,'{"eventId":"evt_ux264kpvulckwoyxccgefkvpvl_3","type":"job.input_required","jobId":"job_ux264kpvulckwoyxccgefkvpvl","sequence":3,"timestamp":"2027-01-02T18:56:05.481Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',4,1798916165969701,1,NULL,NULL,'job.created',1798916165.9697,'{"eventId":"evt_rc7hc6eiwwa23fkf3m26tuws6l_1","type":"job.created","jobId":"job_rc7hc6eiwwa23fkf3m26tuws6l","sequence":1,"timestamp":"2027-01-02T18:56:05.969Z","tool":"falls_back"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',5,1798916165969701,2,NULL,NULL,'job.started',1798916165.9697,'{"eventId":"evt_rc7hc6eiwwa23fkf3m26tuws6l_2","type":"job.started","jobId":"job_rc7hc6eiwwa23fkf3m26tuws6l","sequence":2,"timestamp":"2027-01-02T18:56:05.969Z","summary":"falls_back"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',6,1798916165969701,3,NULL,NULL,'job.input_required',1798916165.9941,'{"eventId":"evt_rc7hc6eiwwa23fkf3m26tuws6l_3","type":"job.input_required","jobId":"job_rc7hc6eiwwa23fkf3m26tuws6l","sequence":3,"timestamp":"2027-01-02T18:56:05.994Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',7,1798916165999601,1,NULL,NULL,'job.created',1798916165.9996,'{"eventId":"evt_jdeijc5pedjex7wdiiuckhlvmh_1","type":"job.created","jobId":"job_jdeijc5pedjex7wdiiuckhlvmh","sequence":1,"timestamp":"2027-01-02T18:56:05.999Z","tool":"races"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',8,1798916165999601,2,NULL,NULL,'job.started',1798916165.9996,'{"eventId":"evt_jdeijc5pedjex7wdiiuckhlvmh_2","type":"job.started","jobId":"job_jdeijc5pedjex7wdiiuckhlvmh","sequence":2,"timestamp":"2027-01-02T18:56:05.999Z","summary":"The first to begin loses, so an attempt that ignored the order would have another winner."}',NULL);
INSERT INTO "events" VALUES('old','"ann"',9,1798916165999601,3,NULL,NULL,'job.input_required',1798916166.5305,'{"eventId":"evt_jdeijc5pedjex7wdiiuckhlvmh_3","type":"job.input_required","jobId":"job_jdeijc5pedjex7wdiiuckhlvmh","sequence":3,"timestamp":"2027-01-02T18:56:06.530Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',10,1798916166541701,1,NULL,NULL,'job.created',1798916166.5417,'{"eventId":"evt_ed3sm3jpdmaruiwlusc6ohhvji_1","type":"job.created","jobId":"job_ed3sm3jpdmaruiwlusc6ohhvji","sequence":1,"timestamp":"2027-01-02T18:56:06.541Z","tool":"asks_a_person"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',11,1798916166541701,2,NULL,NULL,'job.started',1798916166.5417,'{"eventId":"evt_ed3sm3jpdmaruiwlusc6ohhvji_2","type":"job.started","jobId":"job_ed3sm3jpdmaruiwlusc6ohhvji","sequence":2,"timestamp":"2027-01-02T18:56:06.541Z","summary":"asks_a_person"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',12,1798916166541701,3,NULL,NULL,'job.input_required',1798916166.5531,'{"eventId":"evt_ed3sm3jpdmaruiwlusc6ohhvji_3","type":"job.input_required","jobId":"job_ed3sm3jpdmaruiwlusc6ohhvji","sequence":3,"timestamp":"2027-01-02T18:56:06.553Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}',1);
INSERT INTO "events" VALUES('old','"ann"',13,1798916166561701,1,NULL,NULL,'job.created',1798916166.5617,'{"eventId":"evt_7vlhhoboai45bp5mcwb6vavy6j_1","type":"job.created","jobId":"job_7vlhhoboai45bp5mcwb6vavy6j","sequence":1,"timestamp":"2027-01-02T18:56:06.561Z","tool":"keeps_values"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',14,1798916166561701,2,NULL,NULL,'job.started',1798916166.5617,'{"eventId":"evt_7vlhhoboai45bp5mcwb6vavy6j_2","type":"job.started","jobId":"job_7vlhhoboai45bp5mcwb6vavy6j","sequence":2,"timestamp":"2027-01-02T18:56:06.561Z","summary":"keeps_values"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',15,1798916166561701,3,NULL,NULL,'job.input_required',1798916166.5728,'{"eventId":"evt_7vlhhoboai45bp5mcwb6vavy6j_3","type":"job.input_required","jobId":"job_7vlhhoboai45bp5mcwb6vavy6j","sequence":3,"timestamp":"2027-01-02T18:56:06.572Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',16,1798916166575501,1,NULL,NULL,'job.created',1798916166.5755,'{"eventId":"evt_2m2zfi6ph4tpqlfubpwzplm7mb_1","type":"job.created","jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","sequence":1,"timestamp":"2027-01-02T18:56:06.575Z","tool":"times_out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',17,1798916166575501,2,NULL,NULL,'job.started',1798916166.5755,'{"eventId":"evt_2m2zfi6ph4tpqlfubpwzplm7mb_2","type":"job.started","jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","sequence":2,"timestamp":"2027-01-02T18:56:06.575Z","summary":"times_out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',18,1798916166575501,3,NULL,NULL,'job.suspended',1798916166.582,'{"eventId":"evt_2m2zfi6ph4tpqlfubpwzplm7mb_3","type":"job.suspended","jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","sequence":3,"timestamp":"2027-01-02T18:56:06.582Z","reason":"message","until":"2027-01-02T18:56:06.778Z","message":"Waiting for ''early''."}',1);
INSERT INTO "events" VALUES('old','"ann"',19,1798916166575501,4,NULL,NULL,'job.resumed',1798916166.7805,'{"eventId":"evt_2m2zfi6ph4tpqlfubpwzplm7mb_4","type":"job.resumed","jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","sequence":4,"timestamp":"2027-01-02T18:56:06.780Z"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',20,1798916166575501,5,NULL,NULL,'job.progress',1798916166.788,'{"eventId":"evt_2m2zfi6ph4tpqlfubpwzplm7mb_5","type":"job.progress","jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","sequence":5,"timestamp":"2027-01-02T18:56:06.788Z","percentage":0,"stage":"Timed out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',21,1798916166575501,6,NULL,NULL,'job.suspended',1798916166.8266,'{"eventId":"evt_2m2zfi6ph4tpqlfubpwzplm7mb_6","type":"job.suspended","jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","sequence":6,"timestamp":"2027-01-02T18:56:06.826Z","reason":"message","until":"2051-12-27T18:56:06.787Z","message":"Waiting for ''late''."}',2);
INSERT INTO "events" VALUES('old','"ann"',22,1798916166833001,1,NULL,NULL,'job.created',1798916166.833,'{"eventId":"evt_lkfz7faaq246rreg573gec6w2m_1","type":"job.created","jobId":"job_lkfz7faaq246rreg573gec6w2m","sequence":1,"timestamp":"2027-01-02T18:56:06.833Z","tool":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',23,1798916166833001,2,NULL,NULL,'job.started',1798916166.833,'{"eventId":"evt_lkfz7faaq246rreg573gec6w2m_2","type":"job.started","jobId":"job_lkfz7faaq246rreg573gec6w2m","sequence":2,"timestamp":"2027-01-02T18:56:06.833Z","summary":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',24,1798916166833001,3,NULL,NULL,'job.input_required',1798916166.8506,'{"eventId":"evt_lkfz7faaq246rreg573gec6w2m_3","type":"job.input_required","jobId":"job_lkfz7faaq246rreg573gec6w2m","sequence":3,"timestamp":"2027-01-02T18:56:06.850Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',25,1798916166863901,1,NULL,NULL,'job.created',1798916166.8639,'{"eventId":"evt_dnivjox45d4m366uqywt3z6hgn_1","type":"job.created","jobId":"job_dnivjox45d4m366uqywt3z6hgn","sequence":1,"timestamp":"2027-01-02T18:56:06.863Z","tool":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',26,1798916166863901,2,NULL,NULL,'job.started',1798916166.8639,'{"eventId":"evt_dnivjox45d4m366uqywt3z6hgn_2","type":"job.started","jobId":"job_dnivjox45d4m366uqywt3z6hgn","sequence":2,"timestamp":"2027-01-02T18:56:06.863Z","summary":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',27,1798916166863901,3,NULL,NULL,'job.completed',1798916166.8828,'{"eventId":"evt_dnivjox45d4m366uqywt3z6hgn_3","type":"job.completed","jobId":"job_dnivjox45d4m366uqywt3z6hgn","sequence":3,"timestamp":"2027-01-02T18:56:06.882Z","resultResourceId":"job://job_dnivjox45d4m366uqywt3z6hgn/result"}',1);
INSERT INTO "events" VALUES('old','"ann"',28,1798916166897401,1,NULL,NULL,'job.created',1798916166.8974,'{"eventId":"evt_g2cf7qpdmilhxhrkylg4ounxld_1","type":"job.created","jobId":"job_g2cf7qpdmilhxhrkylg4ounxld","sequence":1,"timestamp":"2027-01-02T18:56:06.897Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',29,1798916166901601,1,NULL,NULL,'job.created',1798916166.9016,'{"eventId":"evt_cojee4fc6npu6k4con5rgdh7rf_1","type":"job.created","jobId":"job_cojee4fc6npu6k4con5rgdh7rf","sequence":1,"timestamp":"2027-01-02T18:56:06.901Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',30,1798916166904601,1,NULL,NULL,'job.created',1798916166.9046,'{"eventId":"evt_rav566shc2vg2dwspiibuonusm_1","type":"job.created","jobId":"job_rav566shc2vg2dwspiibuonusm","sequence":1,"timestamp":"2027-01-02T18:56:06.904Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',31,1798916166907501,1,NULL,NULL,'job.created',1798916166.9075,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_1","type":"job.created","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":1,"timestamp":"2027-01-02T18:56:06.907Z","tool":"builds"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',32,1798916166907501,2,NULL,NULL,'job.started',1798916166.9075,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_2","type":"job.started","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":2,"timestamp":"2027-01-02T18:56:06.907Z","summary":"builds"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',33,1798916166907501,3,NULL,'4ebb81b90bcec2aa2691b63b66a47cd3 ae648b6bcbdeb9fddb15774a581c438b 4ebb81b90bce','job.partial',1798916166.9889,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_3","type":"job.partial","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":3,"timestamp":"2027-01-02T18:56:06.988Z","key":"build","data":"built then","log":"build.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',34,1798916166907501,4,NULL,NULL,'job.file',1798916167.0147,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_4","type":"job.file","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":4,"timestamp":"2027-01-02T18:56:07.014Z","name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_c7c29fb33b02b4588fc4cf8b2f15a233/file_p4eg3yxrf73xpcab5ez7t7jrso/build.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',35,1798916166907501,5,NULL,'7c97851f19f32e2880e6e782d58d5825 1d28595a968bf26463e7cfa802172668 7c97851f19f3','job.partial',1798916167.1032,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_5","type":"job.partial","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":5,"timestamp":"2027-01-02T18:56:07.103Z","key":"lint","data":"linted then","log":"lint.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',36,1798916166907501,6,NULL,NULL,'job.file',1798916167.1306,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_6","type":"job.file","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":6,"timestamp":"2027-01-02T18:56:07.130Z","name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_c7c29fb33b02b4588fc4cf8b2f15a233/file_n5s7ymadwwy2vj73zsrprnezv6/lint.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',37,1798916166907501,7,NULL,'ecfd160805b1b0481fd0793c745be3b4 56dff144fb2fb0d56a68d7e552851d75 ecfd160805b1','job.partial',1798916167.3801,'{"eventId":"evt_rb6h4v4gyncz4bbikw5asjjsio_7","type":"job.partial","jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","sequence":7,"timestamp":"2027-01-02T18:56:07.380Z","key":"test","data":"tested then","log":"test.log"}',NULL);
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
INSERT INTO "file_holds" VALUES('files_c7c29fb33b02b4588fc4cf8b2f15a233','job_rb6h4v4gyncz4bbikw5asjjsio','old','',NULL);
CREATE TABLE files (
        job BIGINT NOT NULL,
        role TEXT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        slot TEXT NOT NULL,
        file TEXT NOT NULL,
        PRIMARY KEY (job, role, key)
    );
INSERT INTO "files" VALUES(1798916166907501,'attached','build.log',0,'file_p4eg3yxrf73xpcab5ez7t7jrso','{"folder":"files_c7c29fb33b02b4588fc4cf8b2f15a233","slot":"file_p4eg3yxrf73xpcab5ez7t7jrso","version":"v_4nepurd5vlebfgu6s7cmuavvu4","name":"build.log","mime_type":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_c7c29fb33b02b4588fc4cf8b2f15a233/file_p4eg3yxrf73xpcab5ez7t7jrso/build.log"}');
INSERT INTO "files" VALUES(1798916166907501,'attached','lint.log',1,'file_n5s7ymadwwy2vj73zsrprnezv6','{"folder":"files_c7c29fb33b02b4588fc4cf8b2f15a233","slot":"file_n5s7ymadwwy2vj73zsrprnezv6","version":"v_bnvgujcaxajfqhybazr6qb4iup","name":"lint.log","mime_type":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_c7c29fb33b02b4588fc4cf8b2f15a233/file_n5s7ymadwwy2vj73zsrprnezv6/lint.log"}');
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
INSERT INTO "jobs" VALUES(1798916165471001,'job_ux264kpvulckwoyxccgefkvpvl','old','"ann"','where',NULL,1798916165.471,'waiting',3,'44af3482aee26a1d10bbcdfe6286571d',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_ux264kpvulckwoyxccgefkvpvl","tool":"where","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:05.481Z","createdAt":"2027-01-02T18:56:05.471Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","caller":"stdio","folder":"/","links":"file:","environment":"5c871064fdbcfe6de2335f4478c31fb1","recover":3,"cleanup":false,"mailbox_secret":"4c0c4750ff389f1fdbb9ba4af1142523","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516165.4813}}}',4952516165.4813,NULL,'',NULL,NULL,'252c20288dcbccdbea9f2294ba60e521',0);
INSERT INTO "jobs" VALUES(1798916165969701,'job_rc7hc6eiwwa23fkf3m26tuws6l','old','"ann"','falls_back',NULL,1798916165.9697,'waiting',3,'d7496a8562d642792875bcb56e540b86',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_rc7hc6eiwwa23fkf3m26tuws6l","tool":"falls_back","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:05.994Z","createdAt":"2027-01-02T18:56:05.969Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"48bd058eee8cded7911c758d331c2311","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516165.994101}}}',4.95251616599410057067e+09,NULL,'',NULL,NULL,'a2ebb422ec0b406fce48adbe89afa544',0);
INSERT INTO "jobs" VALUES(1798916165999601,'job_jdeijc5pedjex7wdiiuckhlvmh','old','"ann"','races',NULL,1798916165.9996,'waiting',3,'abd50637e4e321d82ed495c3aa581b18',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_jdeijc5pedjex7wdiiuckhlvmh","tool":"races","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:06.530Z","createdAt":"2027-01-02T18:56:05.999Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"1e54273d5f9caf5f396569f0574f7cda","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516166.5305}}}',4952516166.5305,NULL,'',NULL,NULL,'e5a9aaeec080e9a109455c21d80e55ae',0);
INSERT INTO "jobs" VALUES(1798916166541701,'job_ed3sm3jpdmaruiwlusc6ohhvji','old','"ann"','asks_a_person',NULL,1798916166.5417,'waiting',3,'d07041768f40c306f47ceb042dd26744',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_ed3sm3jpdmaruiwlusc6ohhvji","tool":"asks_a_person","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:06.553Z","createdAt":"2027-01-02T18:56:06.541Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"7b77cb9ffb7d549363f1351329181064","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user","expires_at":4952516166.553101,"form_token":"d5e8f7eb1e5b11e3db3c93eccbe5d05a"}}}',4.95251616655310058579e+09,NULL,'',NULL,NULL,'9010c0279c307a0787614ecff76e9db3',0);
INSERT INTO "jobs" VALUES(1798916166561701,'job_7vlhhoboai45bp5mcwb6vavy6j','old','"ann"','keeps_values',NULL,1798916166.5617,'waiting',3,'70b823dbdce56f2430a6847c878f6312',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_7vlhhoboai45bp5mcwb6vavy6j","tool":"keeps_values","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:06.572Z","createdAt":"2027-01-02T18:56:06.561Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"d6f2ba93b6766b49257a8bf10313aa97","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516166.5728}}}',4952516166.5728,NULL,'',NULL,NULL,'9bcbb1c80abcfd3fda444d3f10493c21',0);
INSERT INTO "jobs" VALUES(1798916166575501,'job_2m2zfi6ph4tpqlfubpwzplm7mb','old','"ann"','times_out',NULL,1798916166.5755,'running',6,'5189d691196111df5242043a257b3d72',NULL,NULL,NULL,6,NULL,NULL,'{"jobId":"job_2m2zfi6ph4tpqlfubpwzplm7mb","tool":"times_out","status":"running","percentage":0,"attempt":2,"sequence":6,"updatedAt":"2027-01-02T18:56:06.826Z","createdAt":"2027-01-02T18:56:06.575Z","stage":"Timed out","waitingFor":"message","message":"Waiting for ''late''.","wakesAt":"2051-12-27T18:56:06.787Z"}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"172efb1d4776985d416481bfd23cfb08","stages":["Timed out"],"has_waited":true,"suspension":{"answers":[],"signals":["8b103e7c612e1838c678b8aa3aadfa19"],"until":2587316166.7877607,"reason":"message","message":"Waiting for ''late''."}}',2.58731616678776073464e+09,NULL,'',NULL,NULL,'89ba4342b38865f39aeaeb70a76fe0ea',0);
INSERT INTO "jobs" VALUES(1798916166833001,'job_lkfz7faaq246rreg573gec6w2m','old','"ann"','holds_a_secret',NULL,1798916166.833,'waiting',3,'646c1fb2b995494a9ce44ed59e6fb2c7',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_lkfz7faaq246rreg573gec6w2m","tool":"holds_a_secret","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:06.850Z","createdAt":"2027-01-02T18:56:06.833Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"cleanup":false,"mailbox_secret":"49ebe67c62337f3f28cab8d46a64d443","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952516166.8506,"public_key":"364443ecf4e32d9d74402c350d6f3f4009c0878041919cb369b435ad623ea022"}}}',4952516166.8506,NULL,'',NULL,NULL,'25058ca16bc9df318f9239034bf0bb46',0);
INSERT INTO "jobs" VALUES(1798916166863901,'job_dnivjox45d4m366uqywt3z6hgn','old','"ann"','holds_a_secret',NULL,1798916166.8639,'completed',3,NULL,NULL,NULL,NULL,3,NULL,1798916166.8828,'{"jobId":"job_dnivjox45d4m366uqywt3z6hgn","tool":"holds_a_secret","status":"completed","percentage":100,"attempt":1,"sequence":3,"updatedAt":"2027-01-02T18:56:06.882Z","createdAt":"2027-01-02T18:56:06.863Z","resultResourceId":"job://job_dnivjox45d4m366uqywt3z6hgn/result"}','{"fingerprint":"21b8efa1101cbb78fab04c4f437db4bf","has_secrets":true,"terms":["token","waits"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"mailbox_secret":"61a5932dfcca43a099c0e81285c3a586","has_steps":true,"sizes":{"result":35,"sealed":327},"sealed_sizes":{"result":24,"reply":84}}',NULL,NULL,'',NULL,NULL,'0818beb05f3714e2ec8bb1ae11cb6ef4',0);
INSERT INTO "jobs" VALUES(1798916166897401,'job_g2cf7qpdmilhxhrkylg4ounxld','old','"ann"','queued',NULL,1798916166.8974,'pending',1,'ee3c0d88cd978e802e2a624004d755be','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1798916166.8974,NULL,1,NULL,NULL,'{"jobId":"job_g2cf7qpdmilhxhrkylg4ounxld","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:06.897Z","createdAt":"2027-01-02T18:56:06.897Z"}','{"fingerprint":"d5206e28295702a8062da9bb65de5c65","terms":["priority"]}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1798916166901601,'job_cojee4fc6npu6k4con5rgdh7rf','old','"ann"','queued',NULL,1798916166.9016,'pending',1,'3784bcdb2786e34c0f1e8a818775a572','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1798916166.9016,NULL,1,NULL,NULL,'{"jobId":"job_cojee4fc6npu6k4con5rgdh7rf","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:06.901Z","createdAt":"2027-01-02T18:56:06.901Z"}','{"fingerprint":"aa51c8eeba0bad508971a80c2ddd9986","terms":["priority"],"priority":-1}',NULL,NULL,'',NULL,NULL,NULL,-1);
INSERT INTO "jobs" VALUES(1798916166904601,'job_rav566shc2vg2dwspiibuonusm','old','"ann"','queued',NULL,1798916166.9046,'pending',1,'989fd466e04555ddbe9d91dedbc2a82e','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1798916166.9046,NULL,1,NULL,NULL,'{"jobId":"job_rav566shc2vg2dwspiibuonusm","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-02T18:56:06.904Z","createdAt":"2027-01-02T18:56:06.904Z"}','{"fingerprint":"a791d2b0f6486dff139831e1ee1f1303","terms":["priority"],"priority":5}',NULL,NULL,'',NULL,NULL,NULL,5);
INSERT INTO "jobs" VALUES(1798916166907501,'job_rb6h4v4gyncz4bbikw5asjjsio','old','"ann"','builds',NULL,1798916166.9075,'running',7,'f34f09fcec35fc03d634fe5172490ce2',NULL,NULL,'vm:14085:d5acc5',2,NULL,NULL,'{"jobId":"job_rb6h4v4gyncz4bbikw5asjjsio","tool":"builds","status":"running","percentage":0,"attempt":1,"sequence":7,"updatedAt":"2027-01-02T18:56:07.380Z","createdAt":"2027-01-02T18:56:06.907Z","files":[{"name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_c7c29fb33b02b4588fc4cf8b2f15a233/file_p4eg3yxrf73xpcab5ez7t7jrso/build.log"},{"name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_c7c29fb33b02b4588fc4cf8b2f15a233/file_n5s7ymadwwy2vj73zsrprnezv6/lint.log"}]}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1798916171.9075,"recover":3,"cleanup":false,"mailbox_secret":"9acc02ee6a2020ed21a69352767f8dc2","writes":8,"has_partials":true,"has_commands":true,"file_totals":[2,23],"has_steps":true}',1798916171.9075,NULL,'',NULL,NULL,'88e389df9c8195b9ddafd966c24ab837',0);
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
INSERT INTO "journal" VALUES(1798916165969701,1,'step','failed','["card", 1798916165.9758914, 1798916165.9759278]','{"follows": ""}',NULL,X'7B22636C617373223A205B2274657374732E72656C65617365642E6A6F75726E616C73222C20224465636C696E6564225D2C2022617267756D656E7473223A205B225C22352063656E74735C22225D2C202261747472696275746573223A207B2263656E7473223A202235227D7D',X'');
INSERT INTO "journal" VALUES(1798916165969701,2,'step','failed','["fetch", 1798916165.9759705, 1798916165.9821498]','{"follows": "card"}',NULL,X'7B22636C617373223A205B2275726C6C69622E6572726F72222C202255524C4572726F72225D2C2022617267756D656E7473223A205B5B22657863657074696F6E222C207B22636C617373223A205B226275696C74696E73222C2022436F6E6E656374696F6E526566757365644572726F72225D2C2022617267756D656E7473223A205B22313131222C20225C22526566757365645C22225D2C202261747472696275746573223A207B226572726E6F223A2022313131222C20227374726572726F72223A20225C22526566757365645C22227D7D2C205B2274657874222C20225B4572726E6F203131315D2052656675736564225D5D5D2C202261747472696275746573223A207B22726561736F6E223A205B22657863657074696F6E222C207B22636C617373223A205B226275696C74696E73222C2022436F6E6E656374696F6E526566757365644572726F72225D2C2022617267756D656E7473223A205B22313131222C20225C22526566757365645C22225D2C202261747472696275746573223A207B226572726E6F223A2022313131222C20227374726572726F72223A20225C22526566757365645C22227D7D2C205B2274657874222C20225B4572726E6F203131315D2052656675736564225D5D7D7D',X'');
INSERT INTO "journal" VALUES(1798916165969701,3,'step','failed','["parse", 1798916165.982198, 1798916165.985734]','{"follows": "fetch"}',NULL,X'7B22636C617373223A205B22707964616E7469635F636F72652E5F707964616E7469635F636F7265222C202256616C69646174696F6E4572726F72225D2C20227469746C65223A202253757265222C202270726F626C656D73223A205B7B2274797065223A2022626F6F6C5F70617273696E67222C20226C6F63223A205B226F6B225D2C20226D7367223A2022496E7075742073686F756C6420626520612076616C696420626F6F6C65616E2C20756E61626C6520746F20696E7465727072657420696E707574222C2022696E707574223A20225C22706572686170735C22222C2022637478223A207B7D7D5D2C202268696465735F696E707574223A2066616C73657D',X'');
INSERT INTO "journal" VALUES(1798916165969701,4,'step','finished','["invoice", 1798916165.985784, 1798916165.9905632]','{"follows": "parse"}',NULL,X'2273656E7422',X'');
INSERT INTO "journal" VALUES(1798916165999601,1,'step','finished','["first", 1798916166.0096757, 1798916166.0098422]','{"after": "second", "at_rest": true}',NULL,X'22666972737422',X'');
INSERT INTO "journal" VALUES(1798916165999601,2,'step','finished','["second", 1798916166.009658, 1798916166.5134246]','{"at_rest": true, "began_before": 1}',NULL,X'227365636F6E6422',X'');
INSERT INTO "journal" VALUES(1798916165999601,3,'step','canceled','["canceled", 1798916166.0096028, 1798916166.5171251]','{}',NULL,X'6E756C6C',X'');
INSERT INTO "journal" VALUES(1798916166561701,1,'step','finished','["values", 1798916166.565064, 1798916166.5656762]','{"follows": ""}',NULL,X'5B22312E3130222C2230303030303030302D303030302D303030302D303030302D303030303030303030303031222C223C50757265506F736978506174683E222C225F773D3D222C6E756C6C2C22503144222C5B312C325D2C5B335D2C7B2231223A226F6E65222C22322C33223A6E756C6C7D2C7B2261223A327D2C5B315D2C7B2273697A65223A337D2C7B226E616D65223A22526578222C22747269636B73223A337D2C22323032362D31302D32355430323A33303A30302B30313A3030225D',X'0A5B747275652C5B22636F6C6C656374696F6E222C226C697374222C5B5B227374616E64617264222C22446563696D616C222C22312E3130225D2C5B227374616E64617264222C2255554944222C2230303030303030302D303030302D303030302D303030302D303030303030303030303031225D2C5B227374616E64617264222C2250757265506F73697850617468222C222F61225D2C5B227374616E64617264222C226279746573222C222F773D3D225D2C5B496E66696E6974795D2C5B227374616E64617264222C2274696D6564656C7461222C38363430303030303030305D2C5B22636F6C6C656374696F6E222C226275696C74696E733A7475706C65222C5B5B5D2C5B5D5D5D2C5B22636F6C6C656374696F6E222C226275696C74696E733A736574222C5B5B335D5D5D2C5B226D617070696E67222C2264696374222C5B5B5B315D2C5B226F6E65225D5D2C5B5B22636F6C6C656374696F6E222C226275696C74696E733A7475706C65222C5B5B325D2C5B335D5D5D2C5B6E756C6C5D5D5D5D2C5B226D617070696E67222C22636F6C6C656374696F6E733A436F756E746572222C5B5B5B2261225D2C5B5D5D5D5D2C5B22636F6C6C656374696F6E222C22636F6C6C656374696F6E733A6465717565222C5B5B5D5D2C355D2C5B227265636F7264222C2274657374732E72656C65617365642E6A6F75726E616C733A50617263656C222C5B7B2273697A65223A5B226D656D626572222C2274657374732E72656C65617365642E6A6F75726E616C732E53697A65222C224C41524745225D7D2C5B5D5D5D2C5B227265636F7264222C2274657374732E72656C65617365642E73757370656E6465643A446F67222C5B7B226E616D65223A5B22526578225D2C22747269636B73223A5B335D7D2C5B5D5D5D2C5B227374616E64617264222C226461746574696D65222C5B22323032362D31302D32355430323A33303A30302B30313A3030222C312C224575726F70652F4265726C696E225D5D5D5D5D');
INSERT INTO "journal" VALUES(1798916166575501,1,'wait','canceled','["receive:early", 1798916166.7872136, 1798916166.7876508]','{"follows": ""}',NULL,X'6E756C6C',X'');
INSERT INTO "journal" VALUES(1798916166833001,1,'step','finished','["header", 1798916166.8353374, 1798916166.8354194]','{"follows": ""}',NULL,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922',X'0A7365616C65643A67414141414142724F5568472D4D2D6C61484A644B6E32546B64786F30577A52525955437A37486E6C4F33774571767753394A3055305F4758794D6C5257696B504F7249463245744E5A75677775315A714B626F414D39644F704B687457575F5566524436384C6A47796B3753775852786B39435474774545676F4B74734C514979483858557835355069664F53664C4F3267546745774F5472783135504D7233583778327530757A5073576B69755A5439584C3252383D');
INSERT INTO "journal" VALUES(1798916166863901,1,'step','finished','["header", 1798916166.8742847, 1798916166.8743787]','{"follows": ""}',NULL,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922',X'0A7365616C65643A67414141414142724F556847736D71697654376D61654171524C6A4F495A77456B4D3950716E6E4E34495854636A39514446573658784D69754E4163367A345A31355563444E4B6858706F4C775951616C69445170726647474E4F47484D57463454356F7037493444792D484B4362655A4261355734645565577455333149653568414C304D4D6A34764B667A7156356E5F424863337168354F657A7A765870667133627378574A62567630686B46354E3844665869493D');
INSERT INTO "journal" VALUES(1798916166907501,1,'step','finished','["build", 1798916166.9140098, 1798916167.0198073]','{"follows": ""}',X'7B22617267756D656E7473223A226436666532303065227D',X'7B22737461747573223A302C227461696C223A226275696C74207468656E222C226C6F67223A7B226E616D65223A226275696C642E6C6F67222C227469746C65223A6E756C6C2C22757269223A2268747470733A2F2F6F6C642E6578616D706C652F6A6F62732F66696C65732F66696C65735F63376332396662333362303262343538386663346366386232663135613233332F66696C655F7034656733797872663733787063616235657A3774376A72736F2F6275696C642E6C6F67222C226465736372697074696F6E223A6E756C6C2C226D696D6554797065223A22746578742F706C61696E222C2273697A65223A31312C2269636F6E73223A6E756C6C2C22616E6E6F746174696F6E73223A6E756C6C2C225F6D657461223A6E756C6C2C2274797065223A227265736F757263655F6C696E6B227D7D',X'0A5B747275652C5B227265636F7264222C226D63705F6A6F62732E68616E646C65722E636F6D6D616E64732E72756E6E696E672E436F6D6D616E64526573756C74222C5B7B226C6F67223A5B227265636F7264222C226D63705F74797065732E5F74797065732E5265736F757263654C696E6B222C5B7B7D2C5B22616E6E6F746174696F6E73222C226465736372697074696F6E222C2269636F6E73222C226D657461222C227469746C65225D5D5D7D2C5B5D5D5D5D');
INSERT INTO "journal" VALUES(1798916166907501,2,'step','failed','["lint", 1798916167.0270395, 1798916167.1613696]','{"follows": "build"}',NULL,X'7B22636C617373223A205B226D63705F6A6F62732E6D6F64656C2E6572726F7273222C20224A6F624572726F72225D2C2022617267756D656E7473223A205B225C22636F6D6D616E645F6661696C65645C22222C20225C2254686520636F6D6D616E6420276C696E742720656E64656420776974682073746174757320332E5C5C6E497473206C617374206C696E657320776572653A5C5C6E6C696E746564207468656E5C22222C20225C224974732077686F6C65206F757470757420697320696E20746865206A6F6227732066696C65206C696E742E6C6F672E5C22225D2C202261747472696275746573223A207B22636F6465223A20225C22636F6D6D616E645F6661696C65645C22222C20226D657373616765223A20225C2254686520636F6D6D616E6420276C696E742720656E64656420776974682073746174757320332E5C5C6E497473206C617374206C696E657320776572653A5C5C6E6C696E746564207468656E5C22222C202268696E74223A20225C224974732077686F6C65206F757470757420697320696E20746865206A6F6227732066696C65206C696E742E6C6F672E5C22227D7D',X'');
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
INSERT INTO "pauses" VALUES('old','queued',1798916166.8923);
CREATE TABLE payloads (
        job BIGINT NOT NULL,
        name TEXT NOT NULL,
        part BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, name, part)
    );
INSERT INTO "payloads" VALUES(1798916165471001,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916165969701,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916165999601,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916166541701,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916166561701,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916166575501,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916166575501,'wait:a4388e5e053ca88f572c178756ee67e5',0,X'7B226174223A313739383931363136362E353739313039342C22756E74696C223A323538373331363136362E3537393130392C2266696E6765727072696E74223A22222C2269735F77686F6C65223A747275652C226C696D697473223A5B313739383931363136362E373738373536315D7D');
INSERT INTO "payloads" VALUES(1798916166575501,'wait:eff38880bd33968e9d65e886822065d2',0,X'7B226174223A313739383931363136362E3830313337312C22756E74696C223A323538373331363136362E3830313337312C2266696E6765727072696E74223A22222C2269735F77686F6C65223A747275652C226C696D697473223A5B323538373331363136362E373837373630375D7D');
INSERT INTO "payloads" VALUES(1798916166833001,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1798916166833001,'secrets',0,X'67414141414142724F5568477A356D2D4468462D464C384B6F4B3858566E7167332D69564854456736764B72556B6875697732735832526A4A3839675979625A6C6B36455A716E515F4662716D31546B6A4177766239344252315F68764271514C6A48695639576647666F6142534D4C735271726569513D');
INSERT INTO "payloads" VALUES(1798916166863901,'arguments',0,X'7B227761697473223A66616C73657D');
INSERT INTO "payloads" VALUES(1798916166863901,'result',0,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922');
INSERT INTO "payloads" VALUES(1798916166863901,'sealed',0,X'7B22726573756C74223A2032342C20227265706C79223A2038347D0A7365616C65643A67414141414142724F556847585447637153614A52486C6D797665515235786F397755777A675F645374526954486C59514D326B5F4B716B63324358773976554567626570754A504F545F527A7462554E6F4E6B6E6C785F2D634E774D44574E76335F7544734777394138576C46514A61467A7439487A59516D44312D34535053765F5A36637854442D6A6F7A72715F515279664E53545F78454B4674313066613768395F7348653170356161675A552D62474850705641394E493077587976674D5839585751553970775A636767547A6D4C75426E564B46763775676D524F6D684E6974413365554C666D3555477A4D6E79322D4A6F784D62486C6B5F37517A755358503047417479435768784B594267367762533544517041384473586759413D3D');
INSERT INTO "payloads" VALUES(1798916166897401,'arguments',0,X'7B227072696F72697479223A307D');
INSERT INTO "payloads" VALUES(1798916166901601,'arguments',0,X'7B227072696F72697479223A2D317D');
INSERT INTO "payloads" VALUES(1798916166904601,'arguments',0,X'7B227072696F72697479223A357D');
INSERT INTO "payloads" VALUES(1798916166907501,'arguments',0,X'7B7D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        facts TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:14085:d5acc5','old',1798916166.8805,1798916171.8805,'{"kind":"script","machine":"vm","pid":14085,"folder":"/","started_at":1798916165.9517028,"tools":["asks_a_person","builds","falls_back","holds_a_secret","keeps_values","queued","races","times_out"],"slots":32,"slots_in_use":1,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["19d6caba45ac3084f822a751e0e6b55b","7967773e3e9646c1e38ddb21125535c8","887cce53afbe64c0b92bbd0d4f9c873f","a9cbca6695449472da95690ec2cb1136","c266828565ff0931061572ed0e2f0f5c","ddd365a185324f1145ae6b47a7bdbf5a","e16859f6515ba79c8a097386a6f7c9bf","f2ed7dc27aa287b44274825a41a1f17f"],"environment":"","takes_others":true}');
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
INSERT INTO "stores" VALUES('old','/tmp/tmp9ebi_4l_/journals-sqlite');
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
