-- Retention deletes from the log, in a transaction that says so. Nothing is ever rewritten.
CREATE OR REPLACE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' AND TG_TABLE_NAME IN ('events', 'blobs', 'layouts', 'streams', 'seal_leaves')
        AND current_setting('trisluice.removing', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP USING ERRCODE = 'restrict_violation';
END
$$;

CREATE TABLE "removed_runs" (
    "key" UUID NOT NULL,
    "removed_seq" INTEGER NOT NULL,

    CONSTRAINT "removed_runs_pkey" PRIMARY KEY ("key")
);

CREATE TRIGGER "removed_runs_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "removed_runs"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

-- Agents choose their runs' ids, so it is too long for two to be found that share it.
CREATE FUNCTION removal_key(tenant_id text, stream_id text) RETURNS uuid LANGUAGE sql STABLE
    AS $$ SELECT left(encode(sha256(convert_to(tenant_id || ' ' || stream_id, 'UTF8')), 'hex'), 32)::uuid $$;

-- To the node it is a lost race, after which it reads the run and learns what became of it.
CREATE FUNCTION refuse_removed_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT 1 FROM removed_runs WHERE key = removal_key(NEW.tenant_id, NEW.stream_id)) THEN
        RAISE EXCEPTION '% was removed, and its id is not used again', NEW.stream_id USING ERRCODE = 'unique_violation';
    END IF;
    RETURN NULL;
END
$$;

-- An append to a stream that exists is an update, and does not come here.
CREATE TRIGGER "streams_stay_removed" AFTER INSERT ON "streams" FOR EACH ROW EXECUTE FUNCTION refuse_removed_run();

CREATE TABLE "removed_leaves" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "position" BIGINT NOT NULL,
    "height" INTEGER NOT NULL,
    "subtrees" BYTEA NOT NULL,

    CONSTRAINT "removed_leaves_pkey" PRIMARY KEY ("tenant_id","position")
);

CREATE TABLE "removed_totals" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "slot" TIMESTAMPTZ(3) NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "agent" TEXT COLLATE "C" NOT NULL,
    "tool" TEXT COLLATE "C" NOT NULL,
    "environment" TEXT COLLATE "C" NOT NULL,
    "count" INTEGER NOT NULL,
    "waited" DOUBLE PRECISION NOT NULL,
    "allowed" DOUBLE PRECISION NOT NULL,
    "used" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "removed_totals_pkey" PRIMARY KEY ("tenant_id","kind","slot","status","agent","tool","environment")
);

CREATE TABLE "notice_stretches" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "from_seq" INTEGER NOT NULL,
    "to_seq" INTEGER NOT NULL,

    CONSTRAINT "notice_stretches_pkey" PRIMARY KEY ("tenant_id","from_seq")
);

CREATE TABLE "removal_chores" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "removal_chores_pkey" PRIMARY KEY ("tenant_id","run_id")
);

CREATE TABLE "retention_sweeps" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "place" TEXT,
    "problem" TEXT,

    CONSTRAINT "retention_sweeps_pkey" PRIMARY KEY ("tenant_id")
);

CREATE TABLE "legal_holds" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "run_id" TEXT COLLATE "C" NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "placed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "legal_holds_pkey" PRIMARY KEY ("tenant_id","run_id")
);

ALTER TABLE "runs" ADD COLUMN "emptied_seq" INTEGER, ADD COLUMN "is_empty" BOOLEAN NOT NULL DEFAULT false;
CREATE INDEX "runs_tenant_id_ended_at_run_id_idx" ON "runs"("tenant_id", "ended_at", "run_id")
    WHERE ended_at IS NOT NULL AND NOT is_empty;
