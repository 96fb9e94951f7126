import { openDatabase } from '@/lib/db/open';

// A process for tests to kill. It prints each row's name once its commit has been acknowledged.
const [dataDir, prefix] = process.argv.slice(2);
const { pool } = await openDatabase({ dataDir });
for (let n = 0; ; n++) {
  await pool.query('INSERT INTO installation_values (name, value) VALUES ($1, $1)', [`${prefix}${n}`]);
  console.log(`${prefix}${n}`);
}
