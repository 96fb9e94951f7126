CREATE TABLE "test_cases" (
  "tenant_id" TEXT NOT NULL,
  "suite" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "run_id" TEXT NOT NULL,
  "checks" TEXT NOT NULL,
  "saved_by" TEXT NOT NULL,
  "saved_at" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "test_cases_pkey" PRIMARY KEY ("tenant_id", "suite", "name")
);

CREATE TABLE "test_reports" (
  "tenant_id" TEXT NOT NULL,
  "suite" TEXT NOT NULL,
  "number" INTEGER NOT NULL,
  "label" TEXT,
  "sent_by" TEXT NOT NULL,
  "sent_at" TIMESTAMPTZ(3) NOT NULL,
  "passed" INTEGER NOT NULL,
  "failed" INTEGER NOT NULL,
  "inconclusive" INTEGER NOT NULL,
  "cases" TEXT NOT NULL,
  CONSTRAINT "test_reports_pkey" PRIMARY KEY ("tenant_id", "suite", "number")
);

CREATE TABLE "test_attempts" (
  "tenant_id" TEXT NOT NULL,
  "suite" TEXT NOT NULL,
  "number" INTEGER NOT NULL,
  "name" TEXT NOT NULL,
  "run_ids" TEXT[],
  "content" TEXT NOT NULL,
  CONSTRAINT "test_attempts_pkey" PRIMARY KEY ("tenant_id", "suite", "number", "name")
);
