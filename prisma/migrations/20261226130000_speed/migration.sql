-- A call that succeeds leaves its entry only in the indexes that can find it.
DROP INDEX "steps_tenant_id_status_created_at_idx", "steps_tenant_id_ledger_created_at_idx", "steps_fingerprint_created_at_idx",
    "steps_operation_id_idx", "steps_tenant_id_spot_check_idx", "steps_tenant_id_reference_idx", "steps_due_at_idx",
    "runs_implicit_key_key", "runs_tenant_id_root_run_id_idx", "runs_tenant_id_incident_at_idx", "runs_tenant_id_ended_at_idx", "runs_due_at_idx";

CREATE INDEX "steps_tenant_id_status_created_at_idx" ON "steps"("tenant_id", "status", "created_at") WHERE status <> 'succeeded';
CREATE INDEX "steps_tenant_id_ledger_created_at_idx" ON "steps"("tenant_id", "ledger", "created_at") WHERE ledger <> 'plain';
CREATE INDEX "steps_tenant_id_kind_status_created_at_idx" ON "steps"("tenant_id", "kind", "status", "created_at") WHERE kind = 'question';
CREATE INDEX "steps_fingerprint_created_at_idx" ON "steps"("fingerprint", "created_at") WHERE kind = 'call';
CREATE INDEX "steps_fingerprint_idx" ON "steps"("fingerprint") WHERE status IN ('executing', 'unknown');
CREATE INDEX "steps_origin_fingerprint_idx" ON "steps"("origin_fingerprint") WHERE origin_fingerprint IS NOT NULL;
CREATE INDEX "steps_operation_id_idx" ON "steps"("operation_id") WHERE operation_id IS NOT NULL;
CREATE INDEX "steps_tenant_id_spot_check_idx" ON "steps"("tenant_id", "spot_check") WHERE spot_check IS NOT NULL;
CREATE INDEX "steps_tenant_id_reference_idx" ON "steps"("tenant_id", "reference") WHERE reference IS NOT NULL;
CREATE INDEX "steps_tenant_id_recovered_created_at_idx" ON "steps"("tenant_id", "recovered", "created_at") WHERE recovered;
CREATE INDEX "steps_due_at_idx" ON "steps"("due_at") WHERE due_at IS NOT NULL;

CREATE UNIQUE INDEX "runs_implicit_key_key" ON "runs"("implicit_key") WHERE implicit_key IS NOT NULL;
CREATE INDEX "runs_tenant_id_root_run_id_idx" ON "runs"("tenant_id", "root_run_id") WHERE root_run_id IS NOT NULL;
CREATE INDEX "runs_tenant_id_incident_at_idx" ON "runs"("tenant_id", "incident_at") WHERE incident_at IS NOT NULL;
CREATE INDEX "runs_tenant_id_ended_at_idx" ON "runs"("tenant_id", "ended_at") WHERE ended_at IS NOT NULL;
CREATE INDEX "runs_due_at_idx" ON "runs"("due_at") WHERE due_at IS NOT NULL;

-- A record that failed and was made again has the time of its second event.
UPDATE "steps" SET "created_at" = ("state"::json ->> 'created_at')::timestamptz
    WHERE "kind" = 'record' AND "created_at" <> ("state"::json ->> 'created_at')::timestamptz;

CREATE TABLE "tallies" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "slot" TIMESTAMPTZ(3) NOT NULL,
    "agent" TEXT COLLATE "C" NOT NULL,
    "tool" TEXT COLLATE "C" NOT NULL,
    "environment" TEXT COLLATE "C" NOT NULL,
    "risk_level" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "calls" INTEGER NOT NULL,
    "blocked" INTEGER NOT NULL,
    "recoveries" INTEGER NOT NULL,
    "unknown" INTEGER NOT NULL,
    "tokens" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "tallies_pkey" PRIMARY KEY ("tenant_id", "slot", "agent", "tool", "environment", "risk_level", "run_id")
);
CREATE INDEX "tallies_slot_idx" ON "tallies"("slot") WHERE run_id <> '';

INSERT INTO "tallies"
    SELECT "tenant_id", date_bin('15 minutes', "created_at", 'epoch'), "agent", coalesce("tool", ''), coalesce("environment", ''),
        coalesce("risk_level", ''), '', count(*) FILTER (WHERE "kind" = 'call'), count(*) FILTER (WHERE "status" = 'blocked'),
        count(*) FILTER (WHERE "recovered"), count(*) FILTER (WHERE "status" = 'unknown'), coalesce(sum("tokens"), 0)
    FROM "steps" WHERE "kind" = 'call' OR "tokens" > 0 GROUP BY 1, 2, 3, 4, 5, 6;
