import { messageOf } from '@/lib/core/errors';
import { loadConfigFile } from '@/lib/domain/config/load';
import { assumedDefinitions } from '@/lib/domain/config/policy-tests';
import { compilePolicy, type Policy } from '@/lib/domain/policy/compile';
import { policyAt } from '@/lib/domain/policy/policy-at';
import type { Case } from '@/lib/replay/eval/case';
import { policyOf } from '@/lib/replay/masked-config';
import type { PolicyTexts } from '@/lib/services/config/export-config';
import { readConfigFile } from '@/lib/cli/commands/config-file';
import { type GlobalOptions, NoServer, Remote } from '@/lib/cli/remote';
import { note } from '@/lib/cli/terminal';

export interface Judge {
  /** Which policy it is, for a sentence. */
  source: string;
  policyFor(tested: Case): Policy;
}

const RECORDED: Judge = {
  source: 'the policy that each run was recorded under (--config names another)',
  policyFor: ({ root }) => policyAt(root.lastPolicy, Date.parse(root.run.started_at)),
};

/** No server is asked for its tools: those that the run had stand, and any other takes any parameters. */
async function fromFile(file: string): Promise<Judge> {
  const { config } = loadConfigFile(await readConfigFile(file), file);
  const assumed = Object.entries(assumedDefinitions(config));
  return {
    source: file,
    policyFor({ root }) {
      const pinned = new Map(Object.entries(root.lastPolicy.definitions));
      const definitions = assumed.map(([server, { version, tools }]) => {
        const known = pinned.get(server)?.tools ?? [];
        return [
          server,
          { version, tools: tools.map((tool) => known.find(({ name }) => name === tool.name) ?? tool) },
        ];
      });
      return policyAt(compilePolicy(config, Object.fromEntries(definitions)), Date.now());
    },
  };
}

/** The file's policy, or else the gate's. Without a gate that has the cases' tenant, it is the one in each bundle. */
export async function readJudge(cases: Case[], options: GlobalOptions & { config?: string }): Promise<Judge> {
  if (options.config) return fromFile(options.config);
  if (!Remote.isAtHand(options)) return RECORDED;
  const [tenant, ...others] = new Set(cases.map(({ root }) => root.recording.tenant_id));
  if (others.length > 0) return RECORDED;
  try {
    const remote = new Remote({ ...options, tenant });
    const texts = await remote.send<PolicyTexts>('GET', '/config/policy');
    const policy = policyAt(policyOf(texts), Date.now());
    const source = `version ${texts.version} of the policy at ${remote.url}`;
    return policy.config.tenant === tenant ? { source, policyFor: () => policy } : RECORDED;
  } catch (error) {
    const isAbsent = error instanceof NoServer || (error as { code?: string }).code === 'tenant_not_found';
    if (!isAbsent) note(`warning: The gate’s policy could not be read. ${messageOf(error)}`);
    return RECORDED;
  }
}
