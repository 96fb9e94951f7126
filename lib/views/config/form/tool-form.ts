import { FLAG_KINDS, RISK_LEVELS, TOOL_ACTIONS } from '@/lib/core/vocabulary';
import { LANGUAGES } from '@/lib/domain/effects/types';
import { agent } from '@/lib/domain/executors/agent/form';
import { command } from '@/lib/domain/executors/command/form';
import { http } from '@/lib/domain/executors/http/form';
import type { ExecutorKind } from '@/lib/domain/executors/kinds';
import { mcp } from '@/lib/domain/executors/mcp/form';
import { prompts } from '@/lib/domain/executors/prompts/form';
import { resources } from '@/lib/domain/executors/resources/form';
import { sql } from '@/lib/domain/executors/sql/form';
import {
  choice,
  code,
  flag,
  type Fields,
  type Form,
  group,
  list,
  map,
  number,
  text,
  yaml,
} from '@/lib/domain/form';

const byParameter = (example: string) => map(code(example), { suggest: 'params' });

const EXECUTORS = { http, mcp, resources, prompts, sql, command, agent } satisfies Record<
  ExecutorKind,
  Fields
>;

const constraint = group({
  min: number(),
  max: number(),
  one_of: yaml({ example: '[A, B]' }),
  path_under: yaml({ example: '/srv/files' }),
  pattern: code('^SKU-[0-9]+$'),
  max_items: number(),
  optional: flag(),
});

const rule = group({
  when: code('params.amount > 2000'),
  then: choice(['deny', 'require_approval', 'allow']),
  approvers: number(),
  reason: text({ long: true }),
});

const limit = group({
  max: number(),
  window_minutes: number(),
  sum: text({ code: true, fallback: '1' }),
  per: code('params.customer'),
  then: choice(['deny', 'require_approval'], 'deny'),
  approvers: number(),
});

const ownRead = { tool: text({ suggest: 'tools' }), params: map(code('params.sku')) };
const checks = (example: string) => list(group({ check: code(example), message: text({ long: true }) }));

export const TOOL_FORM = {
  identity: {
    tool: text(),
    domain: text({ suggest: 'domains' }),
    description: text({ long: true }),
    environments: list(text({ suggest: 'environments' })),
  },
  risk: {
    risk_level: choice(RISK_LEVELS, 'critical'),
    action: choice(TOOL_ACTIONS, 'write'),
    reversible: choice(['full', 'partial', 'none'], 'none'),
    impact_scope: choice(['single_record', 'single_domain', 'cross_domain', 'global'], 'global'),
    rollback: group({
      method: text(),
      cost: text(),
      tool: text({ suggest: 'tools' }),
      params: map(code('result.id')),
    }),
  },
  executor: {
    executor: { ...group({ kind: choice(Object.keys(EXECUTORS)) }), kinds: EXECUTORS },
  },
  parameters: {
    input_schema: yaml({ long: true, example: 'type: object\nproperties:\n  amount: { type: number }' }),
    param_constraints: map(constraint, { suggest: 'params' }),
    evidence: code('params.evidence'),
    sensitive: list(text({ suggest: 'params' })),
  },
  rules: {
    parse: map(choice(LANGUAGES), { suggest: 'params' }),
    commands: group({ allow: list(code('npm test')), deny: list(code('git push --force')) }),
    rules: list(rule),
    limits: list(limit),
  },
  approval: {
    approval_policy: group({
      required: flag(),
      passkey: flag(false),
      approvers: number(),
      sla_minutes: number(30),
      valid_minutes: number(15),
      on_reject: choice(['terminate', 'replan'], 'terminate'),
      on_timeout: choice(['reject'], 'reject'),
      spot_check_rate: number(),
      groups: list(text()),
      escalate: list(group({ after_minutes: number(), groups: list(text()) })),
    }),
  },
  card: {
    side_effects: list(code('Pays {{params.amount}}.')),
    affected_count: code('size(params.items)'),
    reference: code('params.order_id'),
    suggest: byParameter('current.usual_amount'),
    ignore_flags: list(choice(FLAG_KINDS)),
  },
  target: {
    target: group({
      resource: code("'stock/' + params.sku"),
      read: group(ownRead),
      version: code('current.etag'),
      version_after: code('result.etag'),
      absent_when: code('status == 404'),
      preconditions: checks('current.stock > 0'),
      before: byParameter('current.text'),
      warnings: list(group({ when: code('params.quantity > current.room'), message: text({ long: true }) })),
      summary: list(code('Holds {{current.stock}}.')),
    }),
  },
  effect: {
    observe: group({
      seconds: yaml({ example: '300' }),
      every_seconds: number(),
      reads: map(group({ ...ownRead, value: code('result.lag'), label: text() })),
      benefit: checks('after.lag.slope < 0'),
      harm: checks('after.errors.mean > before.errors.mean'),
      doubt: checks('after.silenced.max > 0'),
    }),
  },
  result: {
    output_schema: yaml({ long: true }),
    max_result_chars: number(),
    pure: flag(),
    untrusted: flag(),
  },
} satisfies Form;
