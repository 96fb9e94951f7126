import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { pathName } from '@/lib/core/values';
import type { Problem } from '@/lib/domain/config/problems';
import type { Trust } from '@/lib/proof/anchor';
import { Case, readCaseFile } from '@/lib/replay/eval/case';
import type { SuiteItem } from '@/lib/services/runs/suites/cases';
import { readConfigFile } from '@/lib/cli/commands/config-file';
import { type GlobalOptions, Remote } from '@/lib/cli/remote';
import { fetchSource, isPath, readSources, type Source } from '@/lib/cli/replay/sources';

export interface NamedCase {
  name: string;
  tested: Case;
  /** Words what is wrong with its checks. */
  refuse(problems: Problem[]): Error;
}

export interface Suite {
  name: string;
  cases: NamedCase[];
}

const BUNDLE = /(\.bundle)?\.json$/i;
const CHECKS = /\.case\.ya?ml$/i;

function recordingsOf(source: Source): ConstructorParameters<typeof Case>[0] {
  if ('problem' in source) throw new Error(`${source.name}: ${source.problem}`);
  return [source.recording, ...source.descendants];
}

const refusalFor = (name: string) => (problems: Problem[]) =>
  new Error(problems.map(({ path, message }) => `${name}: ${pathName(path)}: ${message}`).join('\n'));

/** A bundle is a case, and `NAME.case.yaml` beside it adds to what is expected. */
async function fromFiles(path: string, trust: Trust, options: GlobalOptions): Promise<Suite> {
  if (CHECKS.test(path))
    throw new Error(`${path} only adds checks. Name the bundle beside it, or their folder.`);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const folder = isFolder ? path : dirname(path);
  const sources = await readSources(path, trust, options);
  const listed = existsSync(folder) ? readdirSync(folder, { recursive: isFolder, encoding: 'utf8' }) : [];
  const unused = new Set(listed.filter((file) => CHECKS.test(file) && !basename(file).startsWith('.')));
  const cases: NamedCase[] = [];
  for (const source of sources) {
    const recordings = recordingsOf(source);
    const name = relative(folder, source.name).replace(BUNDLE, '');
    if (cases.some((other) => other.name === name))
      throw new Error(`${source.name}: Another bundle is called ${name} too.`);
    const own = [...unused].find((file) => file.replace(CHECKS, '') === name);
    unused.delete(own ?? '');
    const file = own && readCaseFile(await readConfigFile(join(folder, own)), join(folder, own));
    cases.push({
      name,
      tested: new Case(recordings, file ? file.checks : {}),
      refuse: file ? file.refuse : refusalFor(name),
    });
  }
  const [orphan] = isFolder ? unused : [];
  if (orphan) throw new Error(`${join(folder, orphan)} has no bundle of the same name, or has a twin.`);
  return { name: basename(resolve(path)).replace(BUNDLE, ''), cases };
}

export const suitePath = (name: string) => `/suites/${encodeURIComponent(name)}`;

async function fromGate(name: string, trust: Trust, options: GlobalOptions): Promise<Suite> {
  const saved = await new Remote(options).send<SuiteItem>('GET', suitePath(name));
  if (saved.cases.length === 0) throw new Error(`The suite "${name}" has no saved cases.`);
  const cases: NamedCase[] = [];
  for (const { name, run_id, checks } of saved.cases) {
    const source = await fetchSource(run_id, trust, options);
    cases.push({ name, tested: new Case(recordingsOf(source), checks), refuse: refusalFor(name) });
  }
  return { name, cases };
}

/** From a bundle or a folder, or by its name from the gate. */
export const readSuite = (named: string, trust: Trust, options: GlobalOptions): Promise<Suite> =>
  (isPath(named) ? fromFiles : fromGate)(named, trust, options);
