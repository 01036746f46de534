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
INSERT INTO "editions" VALUES('old','where','a4fa5a7d8cadccce4cc9ae0e1705471e','[]',1799059314.5968);
INSERT INTO "editions" VALUES('old','asks_a_person','e16859f6515ba79c8a097386a6f7c9bf','[]',1799059314.9007);
INSERT INTO "editions" VALUES('old','builds','887cce53afbe64c0b92bbd0d4f9c873f','[]',1799059314.9007);
INSERT INTO "editions" VALUES('old','falls_back','19d6caba45ac3084f822a751e0e6b55b','[]',1799059314.9007);
INSERT INTO "editions" VALUES('old','holds_a_secret','f2ed7dc27aa287b44274825a41a1f17f','["token","waits"]',1799059314.9007);
INSERT INTO "editions" VALUES('old','keeps_values','c266828565ff0931061572ed0e2f0f5c','[]',1799059314.9007);
INSERT INTO "editions" VALUES('old','queued','7967773e3e9646c1e38ddb21125535c8','["priority"]',1799059314.9007);
INSERT INTO "editions" VALUES('old','races','ddd365a185324f1145ae6b47a7bdbf5a','[]',1799059314.9007);
INSERT INTO "editions" VALUES('old','times_out','a9cbca6695449472da95690ec2cb1136','[]',1799059314.9007);
CREATE TABLE environment_rules (server TEXT PRIMARY KEY, salt TEXT NOT NULL, ignored TEXT NOT NULL);
INSERT INTO "environment_rules" VALUES('old','e024cd84c285c6c4da1d398946b16703','[]');
CREATE TABLE environments (
        server TEXT NOT NULL,
        id TEXT NOT NULL,
        variables TEXT NOT NULL,
        since DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (server, id)
    );
INSERT INTO "environments" VALUES('old','440c7a9949bd6a0c4973f2bbaac4bda8','{"TARGET":"eeb9c1a3815ed69850ad4b953628cc10"}',1799059314.595);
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
INSERT INTO "events" VALUES('old','"ann"',1,1799059314602401,1,NULL,NULL,'job.created',1799059314.6024,'{"eventId":"evt_df5btjiamsipv4hte2dhf5d2cf_1","type":"job.created","jobId":"job_df5btjiamsipv4hte2dhf5d2cf","sequence":1,"timestamp":"2027-01-04T10:41:54.602Z","tool":"where"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',2,1799059314602401,2,NULL,NULL,'job.started',1799059314.6024,'{"eventId":"evt_df5btjiamsipv4hte2dhf5d2cf_2","type":"job.started","jobId":"job_df5btjiamsipv4hte2dhf5d2cf","sequence":2,"timestamp":"2027-01-04T10:41:54.602Z","summary":"where"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',3,1799059314602401,3,NULL,NULL,'job.input_required',1799059314.6061,'{"eventId":"evt_df5btjiamsipv4hte2dhf5d2cf_3","type":"job.input_required","jobId":"job_df5btjiamsipv4hte2dhf5d2cf","sequence":3,"timestamp":"2027-01-04T10:41:54.606Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',4,1799059314902701,1,NULL,NULL,'job.created',1799059314.9027,'{"eventId":"evt_6qyudu24owwdtscnxq6dolambe_1","type":"job.created","jobId":"job_6qyudu24owwdtscnxq6dolambe","sequence":1,"timestamp":"2027-01-04T10:41:54.902Z","tool":"falls_back"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',5,1799059314902701,2,NULL,NULL,'job.started',1799059314.9027,'{"eventId":"evt_6qyudu24owwdtscnxq6dolambe_2","type":"job.started","jobId":"job_6qyudu24owwdtscnxq6dolambe","sequence":2,"timestamp":"2027-01-04T10:41:54.902Z","summary":"falls_back"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',6,1799059314902701,3,NULL,NULL,'job.input_required',1799059314.9081,'{"eventId":"evt_6qyudu24owwdtscnxq6dolambe_3","type":"job.input_required","jobId":"job_6qyudu24owwdtscnxq6dolambe","sequence":3,"timestamp":"2027-01-04T10:41:54.908Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',7,1799059314915101,1,NULL,NULL,'job.created',1799059314.9151,'{"eventId":"evt_r5vyenoqqcw76zipavcj2fzlb6_1","type":"job.created","jobId":"job_r5vyenoqqcw76zipavcj2fzlb6","sequence":1,"timestamp":"2027-01-04T10:41:54.915Z","tool":"races"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',8,1799059314915101,2,NULL,NULL,'job.started',1799059314.9151,'{"eventId":"evt_r5vyenoqqcw76zipavcj2fzlb6_2","type":"job.started","jobId":"job_r5vyenoqqcw76zipavcj2fzlb6","sequence":2,"timestamp":"2027-01-04T10:41:54.915Z","summary":"The first to begin loses, so an attempt that ignored the order would have another winner."}',NULL);
INSERT INTO "events" VALUES('old','"ann"',9,1799059314915101,3,NULL,NULL,'job.input_required',1799059315.4201,'{"eventId":"evt_r5vyenoqqcw76zipavcj2fzlb6_3","type":"job.input_required","jobId":"job_r5vyenoqqcw76zipavcj2fzlb6","sequence":3,"timestamp":"2027-01-04T10:41:55.420Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',10,1799059315431301,1,NULL,NULL,'job.created',1799059315.4313,'{"eventId":"evt_gwxwezasm2kmhft3i7yqexg663_1","type":"job.created","jobId":"job_gwxwezasm2kmhft3i7yqexg663","sequence":1,"timestamp":"2027-01-04T10:41:55.431Z","tool":"asks_a_person"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',11,1799059315431301,2,NULL,NULL,'job.started',1799059315.4313,'{"eventId":"evt_gwxwezasm2kmhft3i7yqexg663_2","type":"job.started","jobId":"job_gwxwezasm2kmhft3i7yqexg663","sequence":2,"timestamp":"2027-01-04T10:41:55.431Z","summary":"asks_a_person"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',12,1799059315431301,3,NULL,NULL,'job.input_required',1799059315.4332,'{"eventId":"evt_gwxwezasm2kmhft3i7yqexg663_3","type":"job.input_required","jobId":"job_gwxwezasm2kmhft3i7yqexg663","sequence":3,"timestamp":"2027-01-04T10:41:55.433Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}',1);
INSERT INTO "events" VALUES('old','"ann"',13,1799059315444301,1,NULL,NULL,'job.created',1799059315.4443,'{"eventId":"evt_tm6zhs42eltkxfuqi6spofjs44_1","type":"job.created","jobId":"job_tm6zhs42eltkxfuqi6spofjs44","sequence":1,"timestamp":"2027-01-04T10:41:55.444Z","tool":"keeps_values"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',14,1799059315444301,2,NULL,NULL,'job.started',1799059315.4443,'{"eventId":"evt_tm6zhs42eltkxfuqi6spofjs44_2","type":"job.started","jobId":"job_tm6zhs42eltkxfuqi6spofjs44","sequence":2,"timestamp":"2027-01-04T10:41:55.444Z","summary":"keeps_values"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',15,1799059315444301,3,NULL,NULL,'job.input_required',1799059315.4479,'{"eventId":"evt_tm6zhs42eltkxfuqi6spofjs44_3","type":"job.input_required","jobId":"job_tm6zhs42eltkxfuqi6spofjs44","sequence":3,"timestamp":"2027-01-04T10:41:55.447Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',16,1799059315455901,1,NULL,NULL,'job.created',1799059315.4559,'{"eventId":"evt_gvecnidacbltgylaplvk7qdgef_1","type":"job.created","jobId":"job_gvecnidacbltgylaplvk7qdgef","sequence":1,"timestamp":"2027-01-04T10:41:55.455Z","tool":"times_out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',17,1799059315455901,2,NULL,NULL,'job.started',1799059315.4559,'{"eventId":"evt_gvecnidacbltgylaplvk7qdgef_2","type":"job.started","jobId":"job_gvecnidacbltgylaplvk7qdgef","sequence":2,"timestamp":"2027-01-04T10:41:55.455Z","summary":"times_out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',18,1799059315455901,3,NULL,NULL,'job.suspended',1799059315.4594,'{"eventId":"evt_gvecnidacbltgylaplvk7qdgef_3","type":"job.suspended","jobId":"job_gvecnidacbltgylaplvk7qdgef","sequence":3,"timestamp":"2027-01-04T10:41:55.459Z","reason":"message","until":"2027-01-04T10:41:55.656Z","message":"Waiting for ''early''."}',1);
INSERT INTO "events" VALUES('old','"ann"',19,1799059315455901,4,NULL,NULL,'job.resumed',1799059315.657,'{"eventId":"evt_gvecnidacbltgylaplvk7qdgef_4","type":"job.resumed","jobId":"job_gvecnidacbltgylaplvk7qdgef","sequence":4,"timestamp":"2027-01-04T10:41:55.657Z"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',20,1799059315455901,5,NULL,NULL,'job.progress',1799059315.6603,'{"eventId":"evt_gvecnidacbltgylaplvk7qdgef_5","type":"job.progress","jobId":"job_gvecnidacbltgylaplvk7qdgef","sequence":5,"timestamp":"2027-01-04T10:41:55.660Z","percentage":0,"stage":"Timed out"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',21,1799059315455901,6,NULL,NULL,'job.suspended',1799059315.664,'{"eventId":"evt_gvecnidacbltgylaplvk7qdgef_6","type":"job.suspended","jobId":"job_gvecnidacbltgylaplvk7qdgef","sequence":6,"timestamp":"2027-01-04T10:41:55.664Z","reason":"message","until":"2051-12-29T10:41:55.660Z","message":"Waiting for ''late''."}',2);
INSERT INTO "events" VALUES('old','"ann"',22,1799059315672201,1,NULL,NULL,'job.created',1799059315.6722,'{"eventId":"evt_mnd4tj7ejdqyo6l3sl54vf7fgp_1","type":"job.created","jobId":"job_mnd4tj7ejdqyo6l3sl54vf7fgp","sequence":1,"timestamp":"2027-01-04T10:41:55.672Z","tool":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',23,1799059315672201,2,NULL,NULL,'job.started',1799059315.6722,'{"eventId":"evt_mnd4tj7ejdqyo6l3sl54vf7fgp_2","type":"job.started","jobId":"job_mnd4tj7ejdqyo6l3sl54vf7fgp","sequence":2,"timestamp":"2027-01-04T10:41:55.672Z","summary":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',24,1799059315672201,3,NULL,NULL,'job.input_required',1799059315.6806,'{"eventId":"evt_mnd4tj7ejdqyo6l3sl54vf7fgp_3","type":"job.input_required","jobId":"job_mnd4tj7ejdqyo6l3sl54vf7fgp","sequence":3,"timestamp":"2027-01-04T10:41:55.680Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}',1);
INSERT INTO "events" VALUES('old','"ann"',25,1799059315684001,1,NULL,NULL,'job.created',1799059315.684,'{"eventId":"evt_pp3s42k3sujl2qx24nkgyihpza_1","type":"job.created","jobId":"job_pp3s42k3sujl2qx24nkgyihpza","sequence":1,"timestamp":"2027-01-04T10:41:55.684Z","tool":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',26,1799059315684001,2,NULL,NULL,'job.started',1799059315.684,'{"eventId":"evt_pp3s42k3sujl2qx24nkgyihpza_2","type":"job.started","jobId":"job_pp3s42k3sujl2qx24nkgyihpza","sequence":2,"timestamp":"2027-01-04T10:41:55.684Z","summary":"holds_a_secret"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',27,1799059315684001,3,NULL,NULL,'job.completed',1799059315.6864,'{"eventId":"evt_pp3s42k3sujl2qx24nkgyihpza_3","type":"job.completed","jobId":"job_pp3s42k3sujl2qx24nkgyihpza","sequence":3,"timestamp":"2027-01-04T10:41:55.686Z","resultResourceId":"job://job_pp3s42k3sujl2qx24nkgyihpza/result"}',1);
INSERT INTO "events" VALUES('old','"ann"',28,1799059315696001,1,NULL,NULL,'job.created',1799059315.696,'{"eventId":"evt_cv4o4mwiodltmoozk2efijbxek_1","type":"job.created","jobId":"job_cv4o4mwiodltmoozk2efijbxek","sequence":1,"timestamp":"2027-01-04T10:41:55.696Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',29,1799059315697101,1,NULL,NULL,'job.created',1799059315.6971,'{"eventId":"evt_p3qehql3ptj4qtfctsvdfc5gfi_1","type":"job.created","jobId":"job_p3qehql3ptj4qtfctsvdfc5gfi","sequence":1,"timestamp":"2027-01-04T10:41:55.697Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',30,1799059315698101,1,NULL,NULL,'job.created',1799059315.6981,'{"eventId":"evt_gte7pcfhunud3yzuxkdptzywg2_1","type":"job.created","jobId":"job_gte7pcfhunud3yzuxkdptzywg2","sequence":1,"timestamp":"2027-01-04T10:41:55.698Z","tool":"queued"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',31,1799059315699101,1,NULL,NULL,'job.created',1799059315.6991,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_1","type":"job.created","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":1,"timestamp":"2027-01-04T10:41:55.699Z","tool":"builds"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',32,1799059315699101,2,NULL,NULL,'job.started',1799059315.6991,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_2","type":"job.started","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":2,"timestamp":"2027-01-04T10:41:55.699Z","summary":"builds"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',33,1799059315699101,3,NULL,'4ebb81b90bcec2aa2691b63b66a47cd3 ae648b6bcbdeb9fddb15774a581c438b 4ebb81b90bce','job.partial',1799059315.74,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_3","type":"job.partial","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":3,"timestamp":"2027-01-04T10:41:55.740Z","key":"build","data":"built then","log":"build.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',34,1799059315699101,4,NULL,NULL,'job.file',1799059315.7457,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_4","type":"job.file","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":4,"timestamp":"2027-01-04T10:41:55.745Z","name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_7a2709eaab713a10903030cb7c8c17cc/file_4xaakw2x6xcrz7rua66gzb7tqw/build.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',35,1799059315699101,5,NULL,'7c97851f19f32e2880e6e782d58d5825 1d28595a968bf26463e7cfa802172668 7c97851f19f3','job.partial',1799059315.783,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_5","type":"job.partial","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":5,"timestamp":"2027-01-04T10:41:55.783Z","key":"lint","data":"linted then","log":"lint.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',36,1799059315699101,6,NULL,NULL,'job.file',1799059315.7864,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_6","type":"job.file","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":6,"timestamp":"2027-01-04T10:41:55.786Z","name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_7a2709eaab713a10903030cb7c8c17cc/file_2krfnj3zluiwpi6ooq6n23prsq/lint.log"}',NULL);
INSERT INTO "events" VALUES('old','"ann"',37,1799059315699101,7,NULL,'ecfd160805b1b0481fd0793c745be3b4 56dff144fb2fb0d56a68d7e552851d75 ecfd160805b1','job.partial',1799059315.936,'{"eventId":"evt_77fqztgp3jxnhe6qn63aq2otlx_7","type":"job.partial","jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","sequence":7,"timestamp":"2027-01-04T10:41:55.936Z","key":"test","data":"tested then","log":"test.log"}',NULL);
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
INSERT INTO "file_holds" VALUES('files_7a2709eaab713a10903030cb7c8c17cc','job_77fqztgp3jxnhe6qn63aq2otlx','old','',NULL);
CREATE TABLE files (
        job BIGINT NOT NULL,
        role TEXT NOT NULL,
        key TEXT NOT NULL,
        position BIGINT NOT NULL,
        slot TEXT NOT NULL,
        file TEXT NOT NULL,
        PRIMARY KEY (job, role, key)
    );
INSERT INTO "files" VALUES(1799059315699101,'attached','build.log',0,'file_4xaakw2x6xcrz7rua66gzb7tqw','{"folder":"files_7a2709eaab713a10903030cb7c8c17cc","slot":"file_4xaakw2x6xcrz7rua66gzb7tqw","version":"v_oewwzot2xiqmyvf6ylu5v5mxoq","name":"build.log","mime_type":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_7a2709eaab713a10903030cb7c8c17cc/file_4xaakw2x6xcrz7rua66gzb7tqw/build.log"}');
INSERT INTO "files" VALUES(1799059315699101,'attached','lint.log',1,'file_2krfnj3zluiwpi6ooq6n23prsq','{"folder":"files_7a2709eaab713a10903030cb7c8c17cc","slot":"file_2krfnj3zluiwpi6ooq6n23prsq","version":"v_tyylffd5buvq34ytpzyqnycxci","name":"lint.log","mime_type":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_7a2709eaab713a10903030cb7c8c17cc/file_2krfnj3zluiwpi6ooq6n23prsq/lint.log"}');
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
INSERT INTO "jobs" VALUES(1799059314602401,'job_df5btjiamsipv4hte2dhf5d2cf','old','"ann"','where',NULL,1799059314.6024,'waiting',3,'44af3482aee26a1d10bbcdfe6286571d',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_df5btjiamsipv4hte2dhf5d2cf","tool":"where","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:54.606Z","createdAt":"2027-01-04T10:41:54.602Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","caller":"stdio","folder":"/","links":"file:","environment":"440c7a9949bd6a0c4973f2bbaac4bda8","recover":3,"cleanup":false,"mailbox_secret":"6540e6a991501440a4df90f795f856b0","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659314.6061}}}',4952659314.6061,NULL,'',NULL,NULL,'81e95bceae1e4dc7bc455bc755924305',0);
INSERT INTO "jobs" VALUES(1799059314902701,'job_6qyudu24owwdtscnxq6dolambe','old','"ann"','falls_back',NULL,1799059314.9027,'waiting',3,'d7496a8562d642792875bcb56e540b86',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_6qyudu24owwdtscnxq6dolambe","tool":"falls_back","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:54.908Z","createdAt":"2027-01-04T10:41:54.902Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"55fb26c50db75cfa89cbacd79c01dc72","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659314.9081}}}',4952659314.9081,NULL,'',NULL,NULL,'54e90a9502ea0e46162e3d44b51252a5',0);
INSERT INTO "jobs" VALUES(1799059314915101,'job_r5vyenoqqcw76zipavcj2fzlb6','old','"ann"','races',NULL,1799059314.9151,'waiting',3,'abd50637e4e321d82ed495c3aa581b18',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_r5vyenoqqcw76zipavcj2fzlb6","tool":"races","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:55.420Z","createdAt":"2027-01-04T10:41:54.915Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"10b772b094e0b81b7c2f72335aca8b2f","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659315.4201}}}',4952659315.4201,NULL,'',NULL,NULL,'0805be4feb41d87c7eafb35df02fc48e',0);
INSERT INTO "jobs" VALUES(1799059315431301,'job_gwxwezasm2kmhft3i7yqexg663','old','"ann"','asks_a_person',NULL,1799059315.4313,'waiting',3,'d07041768f40c306f47ceb042dd26744',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_gwxwezasm2kmhft3i7yqexg663","tool":"asks_a_person","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:55.433Z","createdAt":"2027-01-04T10:41:55.431Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user"}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"ad63ed2dfceb13bdf3d86fe76758ed76","has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"user","expires_at":4952659315.4332,"form_token":"7b19e7a95218a8ee4972e25cd3a40ed1"}}}',4952659315.4332,NULL,'',NULL,NULL,'66b2ccc111eceb99b71fc10d097f59d2',0);
INSERT INTO "jobs" VALUES(1799059315444301,'job_tm6zhs42eltkxfuqi6spofjs44','old','"ann"','keeps_values',NULL,1799059315.4443,'waiting',3,'70b823dbdce56f2430a6847c878f6312',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_tm6zhs42eltkxfuqi6spofjs44","tool":"keeps_values","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:55.447Z","createdAt":"2027-01-04T10:41:55.444Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"e7957e899650a54148b0066fc9ee4669","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659315.4479}}}',4952659315.4479,NULL,'',NULL,NULL,'28c31a534405c26c38e210b4882b6add',0);
INSERT INTO "jobs" VALUES(1799059315455901,'job_gvecnidacbltgylaplvk7qdgef','old','"ann"','times_out',NULL,1799059315.4559,'running',6,'5189d691196111df5242043a257b3d72',NULL,NULL,NULL,6,NULL,NULL,'{"jobId":"job_gvecnidacbltgylaplvk7qdgef","tool":"times_out","status":"running","percentage":0,"attempt":2,"sequence":6,"updatedAt":"2027-01-04T10:41:55.664Z","createdAt":"2027-01-04T10:41:55.455Z","stage":"Timed out","waitingFor":"message","message":"Waiting for ''late''.","wakesAt":"2051-12-29T10:41:55.660Z"}','{"fingerprint":"e10808d43975dc400731053386849f86","recover":3,"cleanup":false,"mailbox_secret":"c3f9028fc37e8a6e161605cd5f277ee7","stages":["Timed out"],"has_waited":true,"suspension":{"answers":[],"signals":["8b103e7c612e1838c678b8aa3aadfa19"],"until":2587459315.660021,"reason":"message","message":"Waiting for ''late''."}}',2.58745931566002082828e+09,NULL,'',NULL,NULL,'b482806da5de494bae5050d0dd7a966f',0);
INSERT INTO "jobs" VALUES(1799059315672201,'job_mnd4tj7ejdqyo6l3sl54vf7fgp','old','"ann"','holds_a_secret',NULL,1799059315.6722,'waiting',3,'646c1fb2b995494a9ce44ed59e6fb2c7',NULL,NULL,NULL,3,NULL,NULL,'{"jobId":"job_mnd4tj7ejdqyo6l3sl54vf7fgp","tool":"holds_a_secret","status":"waiting","percentage":0,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:55.680Z","createdAt":"2027-01-04T10:41:55.672Z","questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]}}}}','{"fingerprint":"e10808d43975dc400731053386849f86","has_secrets":true,"terms":["token"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"cleanup":false,"mailbox_secret":"4ac1399df549eeb243402cc3fe8324f6","has_steps":true,"has_waited":true,"suspension":{"answers":[["sure"]]},"questions":{"sure":{"message":"Sure?","schema":{"type":"object","properties":{"ok":{"title":"Ok","type":"boolean"}},"required":["ok"]},"by":"caller","expires_at":4952659315.6806,"public_key":"364443ecf4e32d9d74402c350d6f3f4009c0878041919cb369b435ad623ea022"}}}',4952659315.6806,NULL,'',NULL,NULL,'9d3f0894994ec16044b36177f35e8653',0);
INSERT INTO "jobs" VALUES(1799059315684001,'job_pp3s42k3sujl2qx24nkgyihpza','old','"ann"','holds_a_secret',NULL,1799059315.684,'completed',3,NULL,NULL,NULL,NULL,3,NULL,1799059315.6864,'{"jobId":"job_pp3s42k3sujl2qx24nkgyihpza","tool":"holds_a_secret","status":"completed","percentage":100,"attempt":1,"sequence":3,"updatedAt":"2027-01-04T10:41:55.686Z","createdAt":"2027-01-04T10:41:55.684Z","resultResourceId":"job://job_pp3s42k3sujl2qx24nkgyihpza/result"}','{"fingerprint":"21b8efa1101cbb78fab04c4f437db4bf","has_secrets":true,"terms":["token","waits"],"secret_mark":["4c7220ee0baa7bc5f91a20ed1fa59afd","b0fa107b10da64230b69011e3ffa01de"],"recover":3,"mailbox_secret":"5e1dc5053612bb2162e84af2bbddf1aa","has_steps":true,"sizes":{"result":35,"sealed":327},"sealed_sizes":{"result":24,"reply":84}}',NULL,NULL,'',NULL,NULL,'2177b21b51ad1c817529be2a70ad565a',0);
INSERT INTO "jobs" VALUES(1799059315696001,'job_cv4o4mwiodltmoozk2efijbxek','old','"ann"','queued',NULL,1799059315.696,'pending',1,'ee3c0d88cd978e802e2a624004d755be','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1799059315.696,NULL,1,NULL,NULL,'{"jobId":"job_cv4o4mwiodltmoozk2efijbxek","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:55.696Z","createdAt":"2027-01-04T10:41:55.696Z"}','{"fingerprint":"d5206e28295702a8062da9bb65de5c65","terms":["priority"]}',NULL,NULL,'',NULL,NULL,NULL,0);
INSERT INTO "jobs" VALUES(1799059315697101,'job_p3qehql3ptj4qtfctsvdfc5gfi','old','"ann"','queued',NULL,1799059315.6971,'pending',1,'3784bcdb2786e34c0f1e8a818775a572','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1799059315.6971,NULL,1,NULL,NULL,'{"jobId":"job_p3qehql3ptj4qtfctsvdfc5gfi","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:55.697Z","createdAt":"2027-01-04T10:41:55.697Z"}','{"fingerprint":"aa51c8eeba0bad508971a80c2ddd9986","terms":["priority"],"priority":-1}',NULL,NULL,'',NULL,NULL,NULL,-1);
INSERT INTO "jobs" VALUES(1799059315698101,'job_gte7pcfhunud3yzuxkdptzywg2','old','"ann"','queued',NULL,1799059315.6981,'pending',1,'989fd466e04555ddbe9d91dedbc2a82e','714929860534ae5b["\"ann\"", "queued", "", false, "", "", ""]',1799059315.6981,NULL,1,NULL,NULL,'{"jobId":"job_gte7pcfhunud3yzuxkdptzywg2","tool":"queued","status":"pending","percentage":0,"attempt":0,"sequence":1,"updatedAt":"2027-01-04T10:41:55.698Z","createdAt":"2027-01-04T10:41:55.698Z"}','{"fingerprint":"a791d2b0f6486dff139831e1ee1f1303","terms":["priority"],"priority":5}',NULL,NULL,'',NULL,NULL,NULL,5);
INSERT INTO "jobs" VALUES(1799059315699101,'job_77fqztgp3jxnhe6qn63aq2otlx','old','"ann"','builds',NULL,1799059315.6991,'running',7,'f34f09fcec35fc03d634fe5172490ce2',NULL,NULL,'vm:17765:563c42',2,NULL,NULL,'{"jobId":"job_77fqztgp3jxnhe6qn63aq2otlx","tool":"builds","status":"running","percentage":0,"attempt":1,"sequence":7,"updatedAt":"2027-01-04T10:41:55.936Z","createdAt":"2027-01-04T10:41:55.699Z","files":[{"name":"build.log","mimeType":"text/plain","size":11,"uri":"https://old.example/jobs/files/files_7a2709eaab713a10903030cb7c8c17cc/file_4xaakw2x6xcrz7rua66gzb7tqw/build.log"},{"name":"lint.log","mimeType":"text/plain","size":12,"uri":"https://old.example/jobs/files/files_7a2709eaab713a10903030cb7c8c17cc/file_2krfnj3zluiwpi6ooq6n23prsq/lint.log"}]}','{"fingerprint":"e10808d43975dc400731053386849f86","lease_until":1799059320.6991,"recover":3,"cleanup":false,"mailbox_secret":"f8b1e9ab7e489919054cd87923aee77c","writes":8,"has_partials":true,"has_commands":true,"file_totals":[2,23],"has_steps":true}',1799059320.6991,NULL,'',NULL,NULL,'12cfc14a6d793989504ac67d3891cf49',0);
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
INSERT INTO "journal" VALUES(1799059314902701,1,'step','failed','["card", 1799059314.9042318, 1799059314.9042604]','{"follows": ""}',NULL,X'7B22636C617373223A205B2274657374732E72656C65617365642E6A6F75726E616C73222C20224465636C696E6564225D2C2022617267756D656E7473223A205B225C22352063656E74735C22225D2C202261747472696275746573223A207B2263656E7473223A202235227D7D',X'');
INSERT INTO "journal" VALUES(1799059314902701,2,'step','failed','["fetch", 1799059314.9042964, 1799059314.9051557]','{"follows": "card"}',NULL,X'7B22636C617373223A205B2275726C6C69622E6572726F72222C202255524C4572726F72225D2C2022617267756D656E7473223A205B5B22657863657074696F6E222C207B22636C617373223A205B226275696C74696E73222C2022436F6E6E656374696F6E526566757365644572726F72225D2C2022617267756D656E7473223A205B22313131222C20225C22526566757365645C22225D2C202261747472696275746573223A207B226572726E6F223A2022313131222C20227374726572726F72223A20225C22526566757365645C22227D7D2C205B2274657874222C20225B4572726E6F203131315D2052656675736564225D5D5D2C202261747472696275746573223A207B22726561736F6E223A205B22657863657074696F6E222C207B22636C617373223A205B226275696C74696E73222C2022436F6E6E656374696F6E526566757365644572726F72225D2C2022617267756D656E7473223A205B22313131222C20225C22526566757365645C22225D2C202261747472696275746573223A207B226572726E6F223A2022313131222C20227374726572726F72223A20225C22526566757365645C22227D7D2C205B2274657874222C20225B4572726E6F203131315D2052656675736564225D5D7D7D',X'');
INSERT INTO "journal" VALUES(1799059314902701,3,'step','failed','["parse", 1799059314.9051902, 1799059314.905985]','{"follows": "fetch"}',NULL,X'7B22636C617373223A205B22707964616E7469635F636F72652E5F707964616E7469635F636F7265222C202256616C69646174696F6E4572726F72225D2C20227469746C65223A202253757265222C202270726F626C656D73223A205B7B2274797065223A2022626F6F6C5F70617273696E67222C20226C6F63223A205B226F6B225D2C20226D7367223A2022496E7075742073686F756C6420626520612076616C696420626F6F6C65616E2C20756E61626C6520746F20696E7465727072657420696E707574222C2022696E707574223A20225C22706572686170735C22222C2022637478223A207B7D7D5D2C202268696465735F696E707574223A2066616C73657D',X'');
INSERT INTO "journal" VALUES(1799059314902701,4,'step','finished','["invoice", 1799059314.9060209, 1799059314.906609]','{"follows": "parse"}',NULL,X'2273656E7422',X'');
INSERT INTO "journal" VALUES(1799059314915101,1,'step','finished','["first", 1799059314.9162357, 1799059314.9163895]','{"after": "second", "at_rest": true}',NULL,X'22666972737422',X'');
INSERT INTO "journal" VALUES(1799059314915101,2,'step','finished','["second", 1799059314.9162195, 1799059315.4170666]','{"at_rest": true, "began_before": 1}',NULL,X'227365636F6E6422',X'');
INSERT INTO "journal" VALUES(1799059314915101,3,'step','canceled','["canceled", 1799059314.9161959, 1799059315.4185605]','{}',NULL,X'6E756C6C',X'');
INSERT INTO "journal" VALUES(1799059315444301,1,'step','finished','["values", 1799059315.445443, 1799059315.4461331]','{"follows": ""}',NULL,X'5B22312E3130222C2230303030303030302D303030302D303030302D303030302D303030303030303030303031222C223C50757265506F736978506174683E222C225F773D3D222C6E756C6C2C22503144222C5B312C325D2C5B335D2C7B2231223A226F6E65222C22322C33223A6E756C6C7D2C7B2261223A327D2C5B315D2C7B2273697A65223A337D2C7B226E616D65223A22526578222C22747269636B73223A337D2C22323032362D31302D32355430323A33303A30302B30313A3030225D',X'0A5B747275652C5B22636F6C6C656374696F6E222C226C697374222C5B5B227374616E64617264222C22446563696D616C222C22312E3130225D2C5B227374616E64617264222C2255554944222C2230303030303030302D303030302D303030302D303030302D303030303030303030303031225D2C5B227374616E64617264222C2250757265506F73697850617468222C222F61225D2C5B227374616E64617264222C226279746573222C222F773D3D225D2C5B496E66696E6974795D2C5B227374616E64617264222C2274696D6564656C7461222C38363430303030303030305D2C5B22636F6C6C656374696F6E222C226275696C74696E733A7475706C65222C5B5B5D2C5B5D5D5D2C5B22636F6C6C656374696F6E222C226275696C74696E733A736574222C5B5B335D5D5D2C5B226D617070696E67222C2264696374222C5B5B5B315D2C5B226F6E65225D5D2C5B5B22636F6C6C656374696F6E222C226275696C74696E733A7475706C65222C5B5B325D2C5B335D5D5D2C5B6E756C6C5D5D5D5D2C5B226D617070696E67222C22636F6C6C656374696F6E733A436F756E746572222C5B5B5B2261225D2C5B5D5D5D5D2C5B22636F6C6C656374696F6E222C22636F6C6C656374696F6E733A6465717565222C5B5B5D5D2C355D2C5B227265636F7264222C2274657374732E72656C65617365642E6A6F75726E616C733A50617263656C222C5B7B2273697A65223A5B226D656D626572222C2274657374732E72656C65617365642E6A6F75726E616C732E53697A65222C224C41524745225D7D2C5B5D5D5D2C5B227265636F7264222C2274657374732E72656C65617365642E73757370656E6465643A446F67222C5B7B226E616D65223A5B22526578225D2C22747269636B73223A5B335D7D2C5B5D5D5D2C5B227374616E64617264222C226461746574696D65222C5B22323032362D31302D32355430323A33303A30302B30313A3030222C312C224575726F70652F4265726C696E225D5D5D5D5D');
INSERT INTO "journal" VALUES(1799059315455901,1,'wait','canceled','["receive:early", 1799059315.6597388, 1799059315.6601145]','{"follows": ""}',NULL,X'6E756C6C',X'');
INSERT INTO "journal" VALUES(1799059315672201,1,'step','finished','["header", 1799059315.6734338, 1799059315.6735437]','{"follows": ""}',NULL,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922',X'0A7365616C65643A67414141414142724F33647A582D396E41365A5963746E4D476C515972524C6E55324332504173795A4737645132514B72704E794C5A36354B496F744C554D67515F674352483957516B65496C596F4D564758574436564866316F3073773937644B6957426C5435374C3447794C35792D717249654B516E666A346D50456F775F527241545564523247306D634B72396C41384A3631544D3853506D3565783337614A564B776F78506C61674D772D3174525653474B343D');
INSERT INTO "journal" VALUES(1799059315684001,1,'step','finished','["header", 1799059315.6852252, 1799059315.6852794]','{"follows": ""}',NULL,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922',X'0A7365616C65643A67414141414142724F33647A6E344D644943784D6E614B6E447568516C6D4A713541674B316958374F4231536F446D514B4C565F4639784F727279644563315A44502D6A35626B3348616634323641503274465F5A66544353364851345F465034624854564970345549324D517678752D6C4C77514639484175764659386F336756576336774270546D7177456C72534B6972754A2D666971506332643175385F4D5966573736434878797A70515441786347396471513D');
INSERT INTO "journal" VALUES(1799059315699101,1,'step','finished','["build", 1799059315.7015312, 1799059315.7478898]','{"follows": ""}',X'7B22617267756D656E7473223A226436666532303065227D',X'7B22737461747573223A302C227461696C223A226275696C74207468656E222C226C6F67223A7B226E616D65223A226275696C642E6C6F67222C227469746C65223A6E756C6C2C22757269223A2268747470733A2F2F6F6C642E6578616D706C652F6A6F62732F66696C65732F66696C65735F37613237303965616162373133613130393033303330636237633863313763632F66696C655F347861616B773278367863727A377275613636677A62377471772F6275696C642E6C6F67222C226465736372697074696F6E223A6E756C6C2C226D696D6554797065223A22746578742F706C61696E222C2273697A65223A31312C2269636F6E73223A6E756C6C2C22616E6E6F746174696F6E73223A6E756C6C2C225F6D657461223A6E756C6C2C2274797065223A227265736F757263655F6C696E6B227D7D',X'0A5B747275652C5B227265636F7264222C226D63705F6A6F62732E68616E646C65722E636F6D6D616E64732E72756E6E696E672E436F6D6D616E64526573756C74222C5B7B226C6F67223A5B227265636F7264222C226D63705F74797065732E5F74797065732E5265736F757263654C696E6B222C5B7B7D2C5B22616E6E6F746174696F6E73222C226465736372697074696F6E222C2269636F6E73222C226D657461222C227469746C65225D5D5D7D2C5B5D5D5D5D');
INSERT INTO "journal" VALUES(1799059315699101,2,'step','failed','["lint", 1799059315.7490547, 1799059315.7986627]','{"follows": "build"}',NULL,X'7B22636C617373223A205B226D63705F6A6F62732E6D6F64656C2E6572726F7273222C20224A6F624572726F72225D2C2022617267756D656E7473223A205B225C22636F6D6D616E645F6661696C65645C22222C20225C2254686520636F6D6D616E6420276C696E742720656E64656420776974682073746174757320332E5C5C6E497473206C617374206C696E657320776572653A5C5C6E6C696E746564207468656E5C22222C20225C224974732077686F6C65206F757470757420697320696E20746865206A6F6227732066696C65206C696E742E6C6F672E5C22225D2C202261747472696275746573223A207B22636F6465223A20225C22636F6D6D616E645F6661696C65645C22222C20226D657373616765223A20225C2254686520636F6D6D616E6420276C696E742720656E64656420776974682073746174757320332E5C5C6E497473206C617374206C696E657320776572653A5C5C6E6C696E746564207468656E5C22222C202268696E74223A20225C224974732077686F6C65206F757470757420697320696E20746865206A6F6227732066696C65206C696E742E6C6F672E5C22227D7D',X'');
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
INSERT INTO "pauses" VALUES('old','queued',1799059315.6954);
CREATE TABLE payloads (
        job BIGINT NOT NULL,
        name TEXT NOT NULL,
        part BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (job, name, part)
    );
INSERT INTO "payloads" VALUES(1799059314602401,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059314902701,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059314915101,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059315431301,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059315444301,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059315455901,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059315455901,'wait:a4388e5e053ca88f572c178756ee67e5',0,X'7B226174223A313739393035393331352E3435363836392C22756E74696C223A323538373435393331352E3435363836392C2266696E6765727072696E74223A22222C2269735F77686F6C65223A747275652C226C696D697473223A5B313739393035393331352E363536353434325D7D');
INSERT INTO "payloads" VALUES(1799059315455901,'wait:eff38880bd33968e9d65e886822065d2',0,X'7B226174223A313739393035393331352E363631383139352C22756E74696C223A323538373435393331352E363631383139352C2266696E6765727072696E74223A22222C2269735F77686F6C65223A747275652C226C696D697473223A5B323538373435393331352E3636303032315D7D');
INSERT INTO "payloads" VALUES(1799059315672201,'arguments',0,X'7B7D');
INSERT INTO "payloads" VALUES(1799059315672201,'secrets',0,X'67414141414142724F33647A513637756F4775514C3761494330584775374F6431516E517A6278694A316F7768724953506D4A71534C48656C4178324575697873663653333359797339454467797A51666462763948386E33444E5A54525038746F744B474D31316B48374E5255656F363047694652513D');
INSERT INTO "payloads" VALUES(1799059315684001,'arguments',0,X'7B227761697473223A66616C73657D');
INSERT INTO "payloads" VALUES(1799059315684001,'result',0,X'2228656E637279707465642C20617320697420686F6C64732061207365637265742922');
INSERT INTO "payloads" VALUES(1799059315684001,'sealed',0,X'7B22726573756C74223A2032342C20227265706C79223A2038347D0A7365616C65643A67414141414142724F33647A79446B4E5159343350617964317866496D4C6A4F4A75736542573037496E4D6C37394F665134456F652D6D64306F586E6F6C3147516E5536716F366B6B6A2D5443346F77506D6A6C64794D653961632D536A46303476513267486645724B6C6C74486B644C39697967757635714644746D497578567051325039655233535F746C674474726A544A63796E32336E4F7A4A44526E6F615866517A373763364848783031647574737A6E70724C5230747050384A62543671744657336B67394B5F647A35314841476B5A7A38304E39494C53667A3537487756634C674B3061796E70796154595078507476446134535968416A6D4E36527034427837305955315F736D5955667A354F6451313363373762526F707943413D3D');
INSERT INTO "payloads" VALUES(1799059315696001,'arguments',0,X'7B227072696F72697479223A307D');
INSERT INTO "payloads" VALUES(1799059315697101,'arguments',0,X'7B227072696F72697479223A2D317D');
INSERT INTO "payloads" VALUES(1799059315698101,'arguments',0,X'7B227072696F72697479223A357D');
INSERT INTO "payloads" VALUES(1799059315699101,'arguments',0,X'7B7D');
CREATE TABLE processes (
        name TEXT PRIMARY KEY,
        server TEXT NOT NULL,
        seen_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION NOT NULL,
        facts TEXT NOT NULL
    );
INSERT INTO "processes" VALUES('vm:17765:563c42','old',1799059315.2261,1799059320.2261,'{"kind":"script","machine":"vm","pid":17765,"folder":"/","started_at":1799059314.8986373,"tools":["asks_a_person","builds","falls_back","holds_a_secret","keeps_values","queued","races","times_out"],"slots":32,"slots_in_use":1,"slots_overrun":0,"has_engine":false,"launches":[],"log":null,"editions":["19d6caba45ac3084f822a751e0e6b55b","7967773e3e9646c1e38ddb21125535c8","887cce53afbe64c0b92bbd0d4f9c873f","a9cbca6695449472da95690ec2cb1136","c266828565ff0931061572ed0e2f0f5c","ddd365a185324f1145ae6b47a7bdbf5a","e16859f6515ba79c8a097386a6f7c9bf","f2ed7dc27aa287b44274825a41a1f17f"],"environment":"","takes_others":true}');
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
INSERT INTO "stores" VALUES('old','/tmp/tmp_ormtz5z/journals-sqlite');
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
