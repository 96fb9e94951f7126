import { Readable } from 'node:stream';
import { Zip, ZipDeflate } from 'fflate';
import { caseFiles } from '@/lib/replay/eval/case';
import { exportBundle } from '@/lib/services/audit/export-bundle';
import { authoriseRun } from '@/lib/services/runs/access';
import { authoriseWholeRun } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { getSuite } from './cases';

/** A zip of the suite's folder. One case is in memory at a time. */
export const downloadSuite = service('audit', async (gate, who, suite: string): Promise<Response> => {
  const { cases } = await getSuite(gate, who, suite);
  // A refusal cannot be told once the file has begun.
  for (const run of cases.flatMap(({ run_id, descendants }) => [run_id, ...descendants]))
    await authoriseWholeRun(gate, who, (await authoriseRun(gate, who, run)).run);

  async function* chunks() {
    const ready: Uint8Array[] = [];
    const zip = new Zip((error, chunk) => {
      if (error) throw error;
      ready.push(chunk);
    });
    for (const { name, run_id, descendants, checks = {} } of cases) {
      const bundles = [];
      for (const run of [run_id, ...descendants]) bundles.push(await exportBundle(gate, who, run));
      for (const [path, text] of caseFiles(name, checks, bundles)) {
        const file = new ZipDeflate(`${suite}/${path}`, { level: 1 });
        zip.add(file);
        file.push(Buffer.from(text), true);
      }
      yield* ready.splice(0);
    }
    zip.end();
    yield* ready;
  }
  return new Response(Readable.toWeb(Readable.from(chunks(), { objectMode: false })) as ReadableStream, {
    headers: {
      'content-type': 'application/zip',
      'content-disposition': `attachment; filename="${suite}.zip"`,
      'cache-control': 'no-store',
    },
  });
});
