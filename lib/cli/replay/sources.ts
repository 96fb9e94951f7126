import { existsSync } from 'node:fs';
import { messageOf } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import type { Trust } from '@/lib/proof/anchor';
import { checkBundle, verifyBundle } from '@/lib/proof/verify-bundle';
import type { Recording } from '@/lib/replay/recording';
import { fetchBundle } from '@/lib/cli/commands/proof';
import { fromFile, jsonFilesAt } from '@/lib/cli/proof-files';
import type { GlobalOptions } from '@/lib/cli/remote';

/** One thing to replay: a run with those that it started, or a file that could not be read. */
export type Source = { name: string } & (
  { recording: Recording; descendants: Recording[] } | { problem: string }
);

const childIdsOf = ({ events }: Recording) => [
  ...new Set(events.flatMap((event) => (event.event_type === 'child_started' ? event.payload.run_id : []))),
];

export const isPath = (named: string) => existsSync(named) || /\/|\.json$/.test(named);

const fetchRun = async (run: string, trust: Trust, options: GlobalOptions) =>
  checkBundle((await fetchBundle(run, options)) as unknown as JsonObject, trust);

/** From a bundle's file, or by its id from the gate. */
export async function readOneRun(named: string, trust: Trust, options: GlobalOptions): Promise<Recording> {
  return isPath(named)
    ? fromFile(named, (text) => verifyBundle(text, trust))
    : fetchRun(named, trust, options);
}

export async function fetchSource(runId: string, trust: Trust, options: GlobalOptions): Promise<Source> {
  const recording = await fetchRun(runId, trust, options);
  const descendants: Recording[] = [];
  for (const child of childIdsOf(recording)) descendants.push(await fetchRun(child, trust, options));
  return { name: runId, recording, descendants };
}

export async function readSources(named: string, trust: Trust, options: GlobalOptions): Promise<Source[]> {
  return isPath(named) ? fromFiles(jsonFilesAt(named), trust) : [await fetchSource(named, trust, options)];
}

/** A child's bundle is replayed with its root's, if that is among the files. */
function fromFiles(paths: string[], trust: Trust): Source[] {
  const sources = paths.map((name): Source => {
    try {
      return { name, recording: fromFile(name, (text) => verifyBundle(text, trust)), descendants: [] };
    } catch (error) {
      return { name, problem: messageOf(error).replace(`${name}: `, '') };
    }
  });
  const read = sources.filter((source) => 'recording' in source);
  const byId = new Map(
    read.map(({ recording }) => [`${recording.tenant_id} ${recording.run_id}`, recording]),
  );
  for (const { recording, descendants } of read) {
    descendants.push(
      ...childIdsOf(recording).flatMap((id) => byId.get(`${recording.tenant_id} ${id}`) ?? []),
    );
  }
  const joined = new Set(read.flatMap(({ descendants }) => descendants));
  return sources.filter((source) => !('recording' in source && joined.has(source.recording)));
}
