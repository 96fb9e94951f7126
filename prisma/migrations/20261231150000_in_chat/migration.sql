ALTER TABLE "channels" ADD COLUMN "app_key" TEXT, ADD COLUMN "decides" BOOLEAN NOT NULL DEFAULT false;

CREATE TABLE "chat_connections" (
    "app_key" TEXT NOT NULL,
    "node" TEXT NOT NULL,
    "lease_until" TIMESTAMPTZ(3) NOT NULL,
    "connected" BOOLEAN NOT NULL DEFAULT false,
    "error" TEXT,

    CONSTRAINT "chat_connections_pkey" PRIMARY KEY ("app_key")
);

CREATE TABLE "chat_messages" (
    "tenant_id" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "approval_id" TEXT NOT NULL,
    "app_key" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "posted_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "chat_messages_pkey" PRIMARY KEY ("tenant_id","channel","approval_id")
);
CREATE INDEX "chat_messages_app_key_ref_idx" ON "chat_messages"("app_key", "ref");

CREATE TABLE "chat_presses" (
    "tenant_id" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "heard_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "chat_presses_pkey" PRIMARY KEY ("tenant_id","id")
);

CREATE TABLE "chat_accounts" (
    "tenant_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "service" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "linked_at" TIMESTAMPTZ(3) NOT NULL,
    "given_by" TEXT,
    "given_at" TIMESTAMPTZ(3),

    CONSTRAINT "chat_accounts_pkey" PRIMARY KEY ("tenant_id","user_id","service")
);
CREATE UNIQUE INDEX "chat_accounts_tenant_id_service_account_key" ON "chat_accounts"("tenant_id", "service", "account");

CREATE TABLE "chat_codes" (
    "tenant_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "service" TEXT NOT NULL,
    "secret_hash" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "given_by" TEXT,
    "given_at" TIMESTAMPTZ(3),

    CONSTRAINT "chat_codes_pkey" PRIMARY KEY ("tenant_id","user_id")
);
CREATE UNIQUE INDEX "chat_codes_secret_hash_key" ON "chat_codes"("secret_hash");
