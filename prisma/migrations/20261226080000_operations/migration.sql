ALTER TABLE "steps" ADD COLUMN "ledger" TEXT COLLATE "C";
CREATE INDEX "steps_tenant_id_ledger_created_at_idx" ON "steps"("tenant_id", "ledger", "created_at");

ALTER TABLE "runs" ADD COLUMN "incident_at" TIMESTAMPTZ(3);
CREATE INDEX "runs_tenant_id_incident_at_idx" ON "runs"("tenant_id", "incident_at");
