CREATE TABLE "passkeys" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "rp_id" TEXT NOT NULL,
    "credential_id" TEXT COLLATE "C" NOT NULL,
    "cose_key" TEXT NOT NULL,
    "public_key" TEXT NOT NULL,
    "counter" BIGINT NOT NULL,
    "signs_in" BOOLEAN NOT NULL,
    "given_by" TEXT,
    "given_at" TIMESTAMPTZ(3),
    "enrolment" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "challenged_at" TIMESTAMPTZ(3) NOT NULL,
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "passkeys_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "passkeys_credential_id_key" ON "passkeys"("credential_id");
CREATE INDEX "passkeys_tenant_id_user_id_idx" ON "passkeys"("tenant_id", "user_id");

ALTER TABLE "sessions" ADD COLUMN "passkey_id" TEXT COLLATE "C";
