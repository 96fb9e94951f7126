import { defineConfig } from 'prisma/config';

// For Prisma's own command line. `generate` and a diff of schemas connect to nothing, but want a URL.
export default defineConfig({
  schema: 'prisma',
  migrations: { path: 'prisma/migrations' },
  datasource: { url: process.env.DATABASE_URL ?? 'postgres://localhost/trisluice' },
});
