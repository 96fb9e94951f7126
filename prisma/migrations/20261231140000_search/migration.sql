-- The ids are collated as those of the other tables are, or a join with them could not use the key.
CREATE TABLE "search_entries" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "step_id" TEXT COLLATE "C" NOT NULL,
    "prompt" TEXT NOT NULL DEFAULT '',
    "version" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) DEFAULT CURRENT_TIMESTAMP,
    "subject" TEXT,
    "marks" INTEGER,
    "text" TEXT,
    "masked_text" TEXT,

    CONSTRAINT "search_entries_pkey" PRIMARY KEY ("tenant_id","run_id","step_id","prompt")
);

-- What is already in the log is indexed in the background, the newest first.
INSERT INTO "search_entries" (tenant_id, run_id, step_id, due_at)
SELECT tenant_id, run_id, '', least(started_at, now()) FROM runs
UNION ALL SELECT tenant_id, run_id, step_id, least(created_at, now()) FROM steps WHERE kind = 'call';

CREATE INDEX "search_entries_tenant_id_due_at_idx" ON "search_entries"("tenant_id", "due_at") WHERE due_at IS NOT NULL;
CREATE INDEX "search_entries_tenant_id_subject_marks_idx" ON "search_entries"("tenant_id", "subject", "marks") WHERE due_at IS NULL;
