ALTER TABLE "streams" ADD COLUMN "unsealed_since" TIMESTAMPTZ(3) DEFAULT CURRENT_TIMESTAMP;
CREATE INDEX "streams_unsealed_since_idx" ON "streams"("unsealed_since");

CREATE TABLE "seal_keys" (
    "number" INTEGER NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "seal_keys_pkey" PRIMARY KEY ("number")
);

CREATE TABLE "seal_leaves" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "position" BIGINT NOT NULL,
    "stream_id" TEXT COLLATE "C" NOT NULL,
    "seq" INTEGER NOT NULL,
    "hash" TEXT COLLATE "C" NOT NULL,
    "subtrees" TEXT[],

    CONSTRAINT "seal_leaves_pkey" PRIMARY KEY ("tenant_id","position")
);
CREATE UNIQUE INDEX "seal_leaves_tenant_id_stream_id_seq_key" ON "seal_leaves"("tenant_id", "stream_id", "seq");

CREATE TABLE "seals" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "number" INTEGER NOT NULL,
    "size" BIGINT NOT NULL,
    "body" TEXT NOT NULL,
    "copy_due_at" TIMESTAMPTZ(3),
    "copy_error" TEXT,

    CONSTRAINT "seals_pkey" PRIMARY KEY ("tenant_id","number")
);
CREATE UNIQUE INDEX "seals_tenant_id_size_key" ON "seals"("tenant_id", "size");
CREATE INDEX "seals_copy_due_at_idx" ON "seals"("copy_due_at");

CREATE TRIGGER "seal_keys_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "seal_keys"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

CREATE TRIGGER "seal_leaves_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "seal_leaves"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

CREATE TRIGGER "seals_append_only" BEFORE UPDATE OF "tenant_id", "number", "size", "body" OR DELETE OR TRUNCATE ON "seals"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

ALTER TABLE "blobs" ALTER COLUMN "content" DROP NOT NULL, ADD COLUMN "bucket_bytes" INTEGER, ADD COLUMN "erased_seq" INTEGER;

DROP TRIGGER "blobs_append_only" ON "blobs";
CREATE TRIGGER "blobs_append_only" BEFORE UPDATE OF "tenant_id", "stream_id", "digest" OR DELETE OR TRUNCATE ON "blobs"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

-- Content only ever leaves its row: for the bucket, or for good.
CREATE TRIGGER "blobs_only_leave" BEFORE UPDATE ON "blobs" FOR EACH ROW
    WHEN ((
        NEW."content" IS NULL AND OLD."erased_seq" IS NULL AND CASE
            WHEN NEW."erased_seq" IS NULL THEN NEW."salt" = OLD."salt" AND NEW."bucket_bytes" = octet_length(OLD."content")
            ELSE NEW."salt" = '' AND NEW."bucket_bytes" IS NULL
        END
    ) IS NOT TRUE)
    EXECUTE FUNCTION refuse_rewrite();

CREATE TABLE "blob_chores" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "stream_id" TEXT COLLATE "C" NOT NULL,
    "digest" TEXT COLLATE "C" NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "blob_chores_pkey" PRIMARY KEY ("tenant_id","stream_id","digest")
);
CREATE INDEX "blob_chores_due_at_idx" ON "blob_chores"("due_at");

CREATE FUNCTION note_large_blob() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO blob_chores VALUES (NEW.tenant_id, NEW.stream_id, NEW.digest, now()) ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;

-- Whether or not there is a bucket, so that one which is set later gets the earlier blobs too.
CREATE TRIGGER "blobs_large" AFTER INSERT ON "blobs" FOR EACH ROW
    WHEN (octet_length(NEW."content") >= 262144)
    EXECUTE FUNCTION note_large_blob();

INSERT INTO "blob_chores"
    SELECT "tenant_id", "stream_id", "digest", now() FROM "blobs" WHERE octet_length("content") >= 262144;
