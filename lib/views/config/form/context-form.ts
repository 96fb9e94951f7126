import { ROLES, TOOL_ACTIONS } from '@/lib/core/vocabulary';
import { choice, code, flag, type Form, group, instant, list, map, number, text } from '@/lib/domain/form';
import { ASKS_A_DAY } from '@/lib/domain/run/quotas';

const selectors = list(
  text({ suggest: 'tools' }),
  group({ domain: text({ suggest: 'domains' }), action: choice(TOOL_ACTIONS) }),
);

const provider = (example: string) => group({ url: code(example), credential: text() });

export const CONTEXT_FORM = {
  identity: {
    name: text(),
    environment: text({ suggest: 'environments', fallback: 'default' }),
    connectable_by: group({ roles: list(choice(ROLES)), groups: list(text()) }),
  },
  tools: { allowed_tools: selectors, denied_tools: selectors, ask_unregistered: flag(false) },
  exemptions: {
    exemptions: list(
      group({ tool: text({ suggest: 'tools' }), until: instant, reason: text({ long: true }) }),
    ),
  },
  record: { record_mode_until: instant },
  egress: {
    network_egress: group({
      allow: list(code('erp.example.com:443')),
      allow_private: list(code('erp.internal')),
    }),
  },
  quotas: {
    quotas: group({
      calls: number(),
      tokens: number(),
      turns: number(),
      cost: number(),
      duration_seconds: number(),
    }),
    rate_limit: group({ calls_per_minute: number() }),
  },
  approval: {
    self_approval: flag(false),
    hold_seconds: number(45),
    autonomy: group({
      rejections: number(3),
      bad_spot_checks: number(2),
      window_minutes: number(1440),
      suspend_on_rejections: flag(false),
    }),
    grants: flag(true),
  },
  models: {
    models: group({
      openai: provider('https://api.openai.com/v1'),
      anthropic: provider('https://api.anthropic.com'),
    }),
    ask_again_per_day: number(ASKS_A_DAY),
    prices: map(
      group({
        input: number(),
        output: number(),
        cached_input: number(),
        cache_write: number(),
        cache_write_1h: number(),
      }),
    ),
  },
  start: { start: group({ url: code('https://agents.example.com/start'), example: text({ long: true }) }) },
} satisfies Form;
