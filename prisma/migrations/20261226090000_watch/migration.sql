ALTER TABLE "steps" ADD COLUMN "environment" TEXT COLLATE "C", ADD COLUMN "risk_level" TEXT COLLATE "C",
    ADD COLUMN "tokens" DOUBLE PRECISION, ADD COLUMN "recovered" BOOLEAN;
CREATE INDEX "approvals_tenant_id_requested_at_idx" ON "approvals"("tenant_id", "requested_at");
CREATE INDEX "runs_tenant_id_ended_at_idx" ON "runs"("tenant_id", "ended_at");

CREATE TABLE "channels" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT NOT NULL,
    "sealed" TEXT NOT NULL,
    "key_id" TEXT NOT NULL,
    "shown" TEXT NOT NULL,
    "topics" TEXT[],
    "groups" TEXT[],
    "risk_levels" TEXT[],
    "locale" TEXT NOT NULL,
    "failures" INTEGER NOT NULL,
    "retry_at" TIMESTAMPTZ(3) NOT NULL,
    "free_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "channels_pkey" PRIMARY KEY ("tenant_id","name")
);

CREATE TABLE "deliveries" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "channel" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "notice" TEXT NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "attempts" INTEGER NOT NULL,
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "sent_at" TIMESTAMPTZ(3),

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("tenant_id","channel","id")
);
CREATE INDEX "deliveries_tenant_id_channel_status_created_at_idx" ON "deliveries"("tenant_id", "channel", "status", "created_at");
CREATE INDEX "deliveries_tenant_id_created_at_idx" ON "deliveries"("tenant_id", "created_at");

CREATE TABLE "alert_rules" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "threshold" DOUBLE PRECISION NOT NULL,
    "min_samples" INTEGER NOT NULL,
    "window_hours" DOUBLE PRECISION NOT NULL,
    "escalate_to" TEXT,

    CONSTRAINT "alert_rules_pkey" PRIMARY KEY ("tenant_id","kind")
);

CREATE TABLE "alerts" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "subject" TEXT NOT NULL,
    "open_key" TEXT COLLATE "C",
    "value" DOUBLE PRECISION NOT NULL,
    "fired_at" TIMESTAMPTZ(3) NOT NULL,
    "resolved_at" TIMESTAMPTZ(3),
    "acknowledged_by" TEXT,
    "acknowledged_at" TIMESTAMPTZ(3),

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("tenant_id","id")
);
CREATE UNIQUE INDEX "alerts_tenant_id_open_key_key" ON "alerts"("tenant_id", "open_key");
CREATE INDEX "alerts_tenant_id_fired_at_idx" ON "alerts"("tenant_id", "fired_at");

CREATE TABLE "checks" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "subject" TEXT COLLATE "C" NOT NULL,
    "ok" BOOLEAN NOT NULL,
    "problem" TEXT,
    "checked_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "checks_pkey" PRIMARY KEY ("tenant_id","kind","subject")
);
CREATE INDEX "checks_tenant_id_kind_checked_at_idx" ON "checks"("tenant_id", "kind", "checked_at");

CREATE TABLE "watches" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "verified_leaves" BIGINT NOT NULL,

    CONSTRAINT "watches_pkey" PRIMARY KEY ("tenant_id")
);
