ALTER TABLE "approvals" ADD COLUMN "mentioned" TEXT[] DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "decisions" ADD COLUMN "stand_in_for" TEXT;

CREATE TABLE "absences" (
    "tenant_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "stand_in_id" TEXT,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "ends_at" TIMESTAMPTZ(3) NOT NULL,
    "given_at" TIMESTAMPTZ(3),

    CONSTRAINT "absences_pkey" PRIMARY KEY ("tenant_id","user_id")
);
