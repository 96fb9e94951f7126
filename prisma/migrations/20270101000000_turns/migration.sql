-- What has been charged to a bucket since a turn. The bucket is then the caller's until it commits. A statement cannot
-- do this by itself: it would still see the table as it was before it waited, and a volatile function sees it afresh.
CREATE FUNCTION charged_since(tenant text, wanted text, seen int, OUT last int, OUT since numeric)
LANGUAGE plpgsql VOLATILE SET enable_seqscan = off SET enable_sort = off AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended(tenant || ' ' || wanted, 0));
    SELECT coalesce(max(turn), seen), coalesce(sum(amount::numeric), 0) INTO last, since
    FROM (SELECT turn, amount FROM limit_charges WHERE tenant_id = tenant AND bucket = wanted AND turn > seen ORDER BY turn) c;
END
$$;

ALTER TABLE "steps" ADD COLUMN "awaited_lock" TEXT COLLATE "C", ADD COLUMN "lock_place" DOUBLE PRECISION, ADD COLUMN "place_until" TIMESTAMPTZ(3);
CREATE INDEX "steps_tenant_id_awaited_lock_lock_place_idx" ON "steps"("tenant_id", "awaited_lock", "lock_place") WHERE awaited_lock IS NOT NULL;
