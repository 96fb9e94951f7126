ALTER TABLE "blobs" ADD COLUMN "layout" INTEGER, ADD COLUMN "joined_bytes" INTEGER;
ALTER TABLE "streams" ADD COLUMN "joined_bytes" DOUBLE PRECISION NOT NULL DEFAULT 0;

CREATE TABLE "layouts" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "stream_id" TEXT COLLATE "C" NOT NULL,
    "number" INTEGER NOT NULL,
    "entries" TEXT NOT NULL,

    CONSTRAINT "layouts_pkey" PRIMARY KEY ("tenant_id","stream_id","number")
);

CREATE TRIGGER "layouts_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "layouts"
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite();

-- A blob loses its layout when it is erased, and never gets another.
CREATE TRIGGER "blobs_keep_layout" BEFORE UPDATE OF "layout", "joined_bytes" ON "blobs" FOR EACH ROW
    WHEN (NEW."erased_seq" IS NULL OR NEW."layout" IS NOT NULL OR NEW."joined_bytes" IS NOT NULL)
    EXECUTE FUNCTION refuse_rewrite();
