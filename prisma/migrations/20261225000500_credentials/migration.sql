CREATE TABLE "credentials" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "owner_id" TEXT COLLATE "C" NOT NULL,
    "terms" TEXT NOT NULL,
    "sealed" TEXT,
    "key_id" TEXT COLLATE "C" NOT NULL,
    "version" INTEGER NOT NULL,
    "actor" TEXT NOT NULL,
    "set_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "credentials_pkey" PRIMARY KEY ("tenant_id", "name", "owner_id")
);
