import { LIMITS } from '@/lib/core/limits';
import { type Checks, MEASURES, type Stance } from '@/lib/core/wire-suites';

export const RULE_KINDS = ['must_call', 'never_call', 'each_call', 'ending'] as const;

/** One line of the form, for any of a case's lists. */
export interface Rule {
  kind: (typeof RULE_KINDS)[number];
  tool: string;
  cel: string;
}

export const asName = (text: string) =>
  text
    .toLowerCase()
    .replaceAll(/[^a-z0-9_-]+/g, '-')
    .slice(0, LIMITS.nameChars);

export function rulesOf({ must_call = [], never_call = [], checks = [] }: Checks): Rule[] {
  return [
    ...must_call.map(({ tool, when = '' }): Rule => ({ kind: 'must_call', tool, cel: when })),
    ...never_call.map(({ tool, when = '' }): Rule => ({ kind: 'never_call', tool, cel: when })),
    ...checks.map(({ tool, that }): Rule => ({
      kind: tool ? 'each_call' : 'ending',
      tool: tool ?? '',
      cel: that,
    })),
  ];
}

const ifAny = <Held extends object>(held: Held) => (Object.keys(held).length > 0 ? held : undefined);

/** Of the calls' stances it keeps only those that differ from what the record gives. */
export function checksOf(
  form: FormData,
  rules: Rule[],
  calls: { step_id: string; stance: Stance }[],
): Checks {
  const text = (name: string) => String(form.get(name) ?? '').trim();
  const ofKind = (...kinds: Rule['kind'][]) => rules.filter(({ kind }) => kinds.includes(kind));
  const pattern = ({ tool, cel }: Rule) => ({ tool, when: cel.trim() || undefined });
  const changed = calls.filter(({ step_id, stance }) => text(`step ${step_id}`) !== stance);
  return {
    steps: ifAny(
      Object.fromEntries(changed.map(({ step_id }) => [step_id, text(`step ${step_id}`) as Stance])),
    ),
    allow_other_writes: form.has('allow_other_writes') || undefined,
    ignore_params: ifAny(
      text('ignore_params')
        .split(/[\s,，、]+/)
        .filter(Boolean),
    ),
    must_call: ifAny(ofKind('must_call').map(pattern)),
    never_call: ifAny(ofKind('never_call').map(pattern)),
    checks: ifAny(
      ofKind('each_call', 'ending').map(({ kind, tool, cel }) => ({
        tool: kind === 'ending' ? undefined : tool,
        that: cel,
      })),
    ),
    max: ifAny(Object.fromEntries(MEASURES.filter(text).map((measure) => [measure, Number(text(measure))]))),
  };
}
