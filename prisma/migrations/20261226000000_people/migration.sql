ALTER TABLE "users" ADD COLUMN "sso_subject" TEXT COLLATE "C", ADD COLUMN "sso_groups" TEXT[];
CREATE UNIQUE INDEX "users_sso_subject_key" ON "users"("sso_subject");

ALTER TABLE "memberships" ADD COLUMN "by_sso" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "sessions" ADD COLUMN "by_sso" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "person_tokens" ADD COLUMN "last_used_at" TIMESTAMPTZ(3);
ALTER TABLE "agent_keys" ADD COLUMN "last_used_at" TIMESTAMPTZ(3);

CREATE TABLE "invitations" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT COLLATE "C" NOT NULL,
    "roles" TEXT[],
    "groups" TEXT[],
    "secret_hash" TEXT COLLATE "C" NOT NULL,
    "invited_by" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "invitations_secret_hash_key" ON "invitations"("secret_hash");
CREATE UNIQUE INDEX "invitations_tenant_id_email_key" ON "invitations"("tenant_id", "email");

CREATE TABLE "sso_rules" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "provider_group" TEXT COLLATE "C" NOT NULL,
    "roles" TEXT[],
    "groups" TEXT[],

    CONSTRAINT "sso_rules_pkey" PRIMARY KEY ("tenant_id", "provider_group")
);
