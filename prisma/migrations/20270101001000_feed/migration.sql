ALTER TABLE "channels"
    ADD COLUMN "feed_position" BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN "feed_seq" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "feed_error" TEXT,
    ADD COLUMN "feed_missed_at" TIMESTAMPTZ(3);
