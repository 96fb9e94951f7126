-- Ids and hashes are COLLATE "C": they sort by byte on every server, whatever its locale.

CREATE TABLE "tenants" (
    "id" TEXT COLLATE "C" NOT NULL,
    "authority_version" INTEGER NOT NULL DEFAULT 0,
    "config_version" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tenants_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "streams" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "stream_id" TEXT COLLATE "C" NOT NULL,
    "seq" INTEGER NOT NULL,
    "head" TEXT COLLATE "C" NOT NULL,
    "salt" TEXT NOT NULL,
    "state" TEXT,

    CONSTRAINT "streams_pkey" PRIMARY KEY ("tenant_id","stream_id")
);

CREATE TABLE "events" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "stream_id" TEXT COLLATE "C" NOT NULL,
    "seq" INTEGER NOT NULL,
    "step_id" TEXT COLLATE "C",
    "hash" TEXT COLLATE "C" NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("tenant_id","stream_id","seq")
);

CREATE TABLE "blobs" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "stream_id" TEXT COLLATE "C" NOT NULL,
    "digest" TEXT COLLATE "C" NOT NULL,
    "salt" TEXT NOT NULL,
    "content" TEXT NOT NULL,

    CONSTRAINT "blobs_pkey" PRIMARY KEY ("tenant_id","stream_id","digest")
);

CREATE TABLE "runs" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "context" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "parent_run_id" TEXT COLLATE "C",
    "root_run_id" TEXT COLLATE "C",
    "implicit_key" TEXT COLLATE "C",
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "due_at" TIMESTAMPTZ(3),

    CONSTRAINT "runs_pkey" PRIMARY KEY ("tenant_id","run_id")
);

CREATE TABLE "steps" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "step_id" TEXT COLLATE "C" NOT NULL,
    "seq" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "tool" TEXT,
    "operation_id" TEXT COLLATE "C",
    "spot_check" TEXT,
    "fingerprint" TEXT COLLATE "C",
    "origin_fingerprint" TEXT COLLATE "C",
    "reference" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "due_at" TIMESTAMPTZ(3),
    "state" TEXT NOT NULL,

    CONSTRAINT "steps_pkey" PRIMARY KEY ("tenant_id","run_id","step_id")
);

CREATE TABLE "snapshots" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "seq" INTEGER NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "snapshots_pkey" PRIMARY KEY ("tenant_id","run_id","seq")
);

CREATE TABLE "approvals" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "approval_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "step_id" TEXT COLLATE "C" NOT NULL,
    "status" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "risk_level" TEXT NOT NULL,
    "context" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "approvers_required" INTEGER NOT NULL,
    "groups" TEXT[],
    "excluded_user_id" TEXT COLLATE "C",
    "requested_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),
    "search_text" TEXT NOT NULL,

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("tenant_id","approval_id")
);

CREATE TABLE "decisions" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "approval_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT NOT NULL,
    "decided_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "decisions_pkey" PRIMARY KEY ("tenant_id","approval_id","user_id")
);

CREATE TABLE "limit_charges" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "step_id" TEXT COLLATE "C" NOT NULL,
    "bucket" TEXT COLLATE "C" NOT NULL,
    "turn" INTEGER NOT NULL,
    "amount" DOUBLE PRECISION NOT NULL,
    "charged_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "limit_charges_pkey" PRIMARY KEY ("tenant_id","run_id","step_id","bucket")
);

CREATE TABLE "config_versions" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "version" INTEGER NOT NULL,
    "config" TEXT NOT NULL,
    "definitions" TEXT NOT NULL,
    "digest" TEXT COLLATE "C" NOT NULL,
    "source" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "config_versions_pkey" PRIMARY KEY ("tenant_id","version")
);

CREATE TABLE "config_changes" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "change_id" TEXT COLLATE "C" NOT NULL,
    "status" TEXT NOT NULL,
    "waits_for" TEXT NOT NULL,
    "edits" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "reason" TEXT,
    "proposer_id" TEXT COLLATE "C" NOT NULL,
    "proposed_by" TEXT NOT NULL,
    "proposed_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_by" TEXT,
    "closed_at" TIMESTAMPTZ(3),
    "version" INTEGER,

    CONSTRAINT "config_changes_pkey" PRIMARY KEY ("tenant_id","change_id")
);

CREATE TABLE "autonomy" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "context" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "level" TEXT NOT NULL,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "autonomy_pkey" PRIMARY KEY ("tenant_id","context","agent","tool")
);

CREATE TABLE "stops" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "scope" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "set_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "stops_pkey" PRIMARY KEY ("tenant_id","scope","name")
);

CREATE TABLE "key_rates" (
    "key_id" TEXT COLLATE "C" NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "calls" INTEGER NOT NULL,

    CONSTRAINT "key_rates_pkey" PRIMARY KEY ("key_id")
);

CREATE TABLE "users" (
    "id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT NOT NULL,
    "password_hash" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "memberships" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "roles" TEXT[],
    "groups" TEXT[],

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("tenant_id","user_id")
);

CREATE TABLE "sessions" (
    "secret_hash" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("secret_hash")
);

CREATE TABLE "person_tokens" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "secret_hash" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "person_tokens_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "agent_keys" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "context" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "owner_user_id" TEXT COLLATE "C",
    "secret_hash" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "agent_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "installation_values" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "installation_values_pkey" PRIMARY KEY ("name")
);

CREATE UNIQUE INDEX "runs_implicit_key_key" ON "runs"("implicit_key");

CREATE INDEX "runs_tenant_id_started_at_run_id_idx" ON "runs"("tenant_id", "started_at", "run_id");

CREATE INDEX "runs_tenant_id_root_run_id_idx" ON "runs"("tenant_id", "root_run_id");
CREATE INDEX "config_changes_tenant_id_status_proposed_at_idx" ON "config_changes"("tenant_id", "status", "proposed_at");
CREATE INDEX "runs_due_at_idx" ON "runs"("due_at");

CREATE INDEX "steps_tenant_id_run_id_seq_idx" ON "steps"("tenant_id", "run_id", "seq");

CREATE INDEX "steps_tenant_id_status_created_at_idx" ON "steps"("tenant_id", "status", "created_at");

CREATE INDEX "steps_fingerprint_created_at_idx" ON "steps"("fingerprint", "created_at");

CREATE INDEX "steps_operation_id_idx" ON "steps"("operation_id");

CREATE INDEX "steps_tenant_id_spot_check_idx" ON "steps"("tenant_id", "spot_check");

CREATE INDEX "steps_tenant_id_reference_idx" ON "steps"("tenant_id", "reference");

CREATE INDEX "steps_due_at_idx" ON "steps"("due_at");

CREATE INDEX "approvals_tenant_id_status_expires_at_approval_id_idx" ON "approvals"("tenant_id", "status", "expires_at", "approval_id");

CREATE INDEX "approvals_tenant_id_closed_at_approval_id_idx" ON "approvals"("tenant_id", "closed_at", "approval_id");

CREATE INDEX "approvals_tenant_id_tool_closed_at_idx" ON "approvals"("tenant_id", "tool", "closed_at");

CREATE INDEX "approvals_tenant_id_run_id_idx" ON "approvals"("tenant_id", "run_id");

CREATE INDEX "limit_charges_tenant_id_bucket_charged_at_idx" ON "limit_charges"("tenant_id", "bucket", "charged_at");

CREATE UNIQUE INDEX "limit_charges_tenant_id_bucket_turn_key" ON "limit_charges"("tenant_id", "bucket", "turn");

CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

CREATE INDEX "memberships_user_id_idx" ON "memberships"("user_id");

CREATE INDEX "sessions_user_id_idx" ON "sessions"("user_id");

CREATE UNIQUE INDEX "person_tokens_secret_hash_key" ON "person_tokens"("secret_hash");

CREATE INDEX "person_tokens_tenant_id_idx" ON "person_tokens"("tenant_id");

CREATE UNIQUE INDEX "agent_keys_secret_hash_key" ON "agent_keys"("secret_hash");

CREATE INDEX "agent_keys_tenant_id_idx" ON "agent_keys"("tenant_id");

ALTER TABLE "decisions" ADD CONSTRAINT "decisions_tenant_id_approval_id_fkey" FOREIGN KEY ("tenant_id", "approval_id") REFERENCES "approvals"("tenant_id", "approval_id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP USING ERRCODE = 'restrict_violation';
END
$$;

CREATE TRIGGER "events_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "events"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

CREATE TRIGGER "blobs_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "blobs"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

CREATE TRIGGER "config_versions_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "config_versions"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

CREATE TRIGGER "streams_stay" BEFORE DELETE OR TRUNCATE ON "streams"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

-- A head changes only by advancing, and a stream keeps its name.
CREATE TRIGGER "streams_only_advance" BEFORE UPDATE ON "streams" FOR EACH ROW
    WHEN (
        NEW."seq" < OLD."seq"
        OR (NEW."seq" = OLD."seq" AND NEW."head" <> OLD."head")
        OR NEW."tenant_id" <> OLD."tenant_id"
        OR NEW."stream_id" <> OLD."stream_id"
    )
    EXECUTE FUNCTION refuse_rewrite();
