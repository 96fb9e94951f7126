ALTER TABLE "channels" ADD COLUMN "user_id" TEXT COLLATE "C";
