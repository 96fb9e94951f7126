import { GateError } from '@/lib/core/errors';
import { type Backtest, backtest } from '@/lib/domain/config/change/backtest';
import {
  applyEdits,
  conflictsOf,
  type Edit,
  editsBetween,
  type Setup,
} from '@/lib/domain/config/change/edits';
import { newPrograms, type Widening, wideningsOf } from '@/lib/domain/config/change/widenings';
import { describeChanges, describeDefinitionChanges } from '@/lib/domain/config/changes';
import { serversInUse } from '@/lib/domain/config/definitions';
import { holdsMask, MASKED } from '@/lib/domain/config/mask';
import { type LackingHost, lackingHosts, policyWarnings } from '@/lib/domain/config/warnings';
import { loadParsers, parseCall } from '@/lib/domain/effects/parse-call';
import { compilePolicy } from '@/lib/domain/policy/compile';
import { policyAt } from '@/lib/domain/policy/policy-at';
import { isParsed } from '@/lib/domain/policy/understand';
import type { Definitions } from '@/lib/domain/policy/types';
import { readSamples } from '@/lib/queries/config/samples';
import { askServers } from '@/lib/runtime/ask-servers';
import type { Gate } from '@/lib/runtime/gate';

/** What a change comes to, against the configuration in force. */
export interface Assessment {
  diff: Edit[];
  changes: string[];
  warnings: string[];
  lacking_hosts: LackingHost[];
  widenings: Widening[];
  /** The servers and tools that would start a new program on the gate's host. */
  programs: string[];
  /** Whose word it needs besides its author's. The operator's stands for a second admin's too. */
  waits_for?: 'admin' | 'operator';
}

export type BacktestReport = Backtest & {
  /** Their parameters were erased, or are too large. */ skipped: number;
};

export function assess(current: Setup, draft: Setup): Assessment {
  const diff = editsBetween(current, draft);
  const policy = compilePolicy(draft.config, draft.definitions);
  const widenings = wideningsOf(compilePolicy(current.config, current.definitions), policy);
  const programs = Object.values(newPrograms(current.config, draft.config)).flat();
  return {
    diff,
    changes: [...describeChanges(current.config, draft.config), ...describeDefinitionChanges(current, draft)],
    warnings: [
      ...diff
        .filter(({ kind, after }) => kind === 'context' && !after)
        .map(({ name }) => `removing context ${name} revokes its keys for good`),
      ...policyWarnings(policy),
    ],
    lacking_hosts: lackingHosts(policy),
    widenings,
    programs,
    waits_for: programs.length > 0 ? 'operator' : widenings.length > 0 ? 'admin' : undefined,
  };
}

export function refuseMasks(edits: Edit[]): void {
  const masked = edits.filter(
    ({ kind, before, after }) => holdsMask(kind, after) && !holdsMask(kind, before),
  );
  if (masked.length === 0) return;
  const names = masked.map(({ kind, name }) => `${kind} ${name}`).join(', ');
  throw new GateError(
    'invalid_config',
    `${MASKED} stands for a hidden value in ${names}. Start from an admin’s export, which has the values. Nothing was saved.`,
  );
}

export function draftOf(current: Setup, edits: Edit[], answered?: Definitions): Setup {
  refuseMasks(edits);
  const conflicts = conflictsOf(current, edits).map(({ kind, name }) => ({ kind, name }));
  if (conflicts.length === 0) return applyEdits(current, edits, answered);
  const names = conflicts.map(({ kind, name }) => `${kind} ${name}`).join(', ');
  throw new GateError('config_conflict', `Someone else has changed ${names} meanwhile. Nothing was saved.`, {
    conflicts,
  });
}

/** The edits on top of `current`, and what they come to. */
export function planEdits<Current extends Setup>(current: Current, edits: Edit[], answered: Definitions) {
  const draft = draftOf(current, edits, answered);
  return { current, draft, assessment: assess(current, draft) };
}

/** Asks the servers that have yet to define a tool of the draft. A program that the operator has not allowed is not started. */
export async function askForDefinitions(
  gate: Gate,
  current: Setup,
  draft: Setup,
  mayStart: boolean,
): Promise<Definitions> {
  const { undiscovered } = compilePolicy(draft.config, draft.definitions);
  const barred = mayStart ? [] : newPrograms(current.config, draft.config).servers;
  const servers = serversInUse(draft.config).filter(
    ({ name }) => undiscovered.includes(name) && !barred.includes(name),
  );
  return (await askServers(gate, current.config.tenant, servers)).answered;
}

export async function runBacktest(gate: Gate, current: Setup, draft: Setup): Promise<BacktestReport> {
  const diff = editsBetween(current, draft);
  const tools = diff.every(({ kind }) => kind === 'tool') ? diff.map(({ name }) => name) : undefined;
  const { samples, skipped } = await readSamples(gate, current.config.tenant, tools);
  const policyOf = ({ config, definitions }: Setup) =>
    policyAt(compilePolicy(config, definitions), gate.clock.now());
  if ([...current.config.tools, ...draft.config.tools].some(isParsed)) await loadParsers();
  return { ...backtest(policyOf(current), policyOf(draft), samples, parseCall), skipped };
}
