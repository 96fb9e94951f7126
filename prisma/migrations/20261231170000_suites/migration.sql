CREATE TABLE "test_cases" (
  "tenant_id" TEXT COLLATE "C" NOT NULL,
  "suite" TEXT COLLATE "C" NOT NULL,
  "name" TEXT COLLATE "C" NOT NULL,
  "run_id" TEXT COLLATE "C" NOT NULL,
  "checks" TEXT NOT NULL,
  "saved_by" TEXT NOT NULL,
  "saved_at" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "test_cases_pkey" PRIMARY KEY ("tenant_id", "suite", "name")
);

CREATE TABLE "test_reports" (
  "tenant_id" TEXT COLLATE "C" NOT NULL,
  "suite" TEXT COLLATE "C" NOT NULL,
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
  "tenant_id" TEXT COLLATE "C" NOT NULL,
  "suite" TEXT COLLATE "C" NOT NULL,
  "number" INTEGER NOT NULL,
  "name" TEXT COLLATE "C" NOT NULL,
  "run_ids" TEXT[],
  "content" TEXT NOT NULL,
  CONSTRAINT "test_attempts_pkey" PRIMARY KEY ("tenant_id", "suite", "number", "name")
);
