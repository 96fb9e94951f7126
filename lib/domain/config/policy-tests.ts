import { abilitiesOf } from '@/lib/domain/executors/kinds';
import { ANY_PARAMS } from '@/lib/domain/executors/kind';
import { compilePolicy } from '@/lib/domain/policy/compile';
import { evaluate, type PolicyFacts } from '@/lib/domain/policy/evaluate';
import { policyAt } from '@/lib/domain/policy/policy-at';
import type { Definitions, Verdict } from '@/lib/domain/policy/types';
import { didYouMean, problemAt, type Problem } from './problems';
import type { Config, PolicyTest } from './schema';

const OUTCOMES = { allow: 'allowed', require_approval: 'held', deny: 'blocked' } as const;

/** A misspelt name would be blocked, so a test that expects that could never fail. */
export function checkTestNames({ contexts, tools }: Config, tests: PolicyTest[]): Problem[] {
  const known = { context: contexts.map(({ name }) => name), tool: tools.map(({ tool }) => tool) };
  const near = (name: string, names: string[]) => !names.includes(name) && didYouMean(name, names);
  return tests.flatMap(({ context, tool, expect }, at) => {
    const otherwise = contexts.find(({ name }) => name === context)?.ask_unregistered
      ? ['held', 'blocked']
      : ['blocked'];
    const isOther = !known.tool.includes(tool) && (!otherwise.includes(expect) || near(tool, known.tool));
    const hint = near(context, known.context);
    return [
      ...problemAt(['tests', at, 'context'], hint !== false && `there is no context "${context}"${hint}`),
      ...problemAt(['tests', at, 'tool'], isOther && `there is no tool "${tool}"${near(tool, known.tool)}`),
    ];
  });
}

/** No server is asked, so each of its tools is taken to accept any parameters, unless it has an `input_schema`. */
export function assumedDefinitions({ servers, tools }: Config): Definitions {
  const served = tools.flatMap(({ executor }) => abilitiesOf(executor).served ?? []);
  const toolsOn = (name: string) =>
    served.flatMap((tool) =>
      tool.server === name && tool.name ? { name: tool.name, inputSchema: ANY_PARAMS } : [],
    );
  return Object.fromEntries(servers.map(({ name }) => [name, { version: '', tools: toolsOn(name) }]));
}

const whyOf = (verdict: Verdict) =>
  verdict.decision === 'deny' ? verdict.reason : verdict.grounds.map(({ text }) => text).join(' ');

/** Judges each as the first call of a new run, with every limit at zero. It gives those that fail. */
export function runPolicyTests(
  config: Config,
  tests: PolicyTest[],
  { now, parse }: { now: number; parse: PolicyFacts['parse'] },
): Problem[] {
  const policy = policyAt(compilePolicy(config, assumedDefinitions(config)), now);
  return tests.flatMap(({ context, tool, params, cwd, untrusted, expect }, at) => {
    const call = { context, tool, params, cwd, run: { run_id: 'test', agent: 'test', calls: 0, untrusted } };
    const verdict = evaluate(policy, call, {
      autonomy: 'runs_alone',
      escape: () => undefined,
      usage: (charges) => charges.map(() => 0),
      parse,
    });
    const outcome = OUTCOMES[verdict.decision];
    const message = `${tool} should be ${expect}, and is ${outcome}. ${whyOf(verdict)}`.trimEnd();
    return outcome === expect ? [] : [{ path: ['tests', at], message }];
  });
}
