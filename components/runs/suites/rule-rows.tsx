import { Plus, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Button } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/input';
import { type Rule, RULE_KINDS } from '@/lib/views/runs/case-form';

const EXAMPLES: Record<Rule['kind'], string> = {
  must_call: 'params.amount == 48',
  never_call: 'params.amount > 500',
  each_call: 'params.amount <= 500',
  ending: 'said.contains("refund")',
};

export function RuleRows({
  rules,
  tools,
  onChange,
}: {
  rules: Rule[];
  tools: string[];
  onChange(rules: Rule[]): void;
}) {
  const t = useTranslations('suites.form.rules');
  return (
    <div className="flex flex-col items-start gap-2">
      {rules.map((rule, at) => {
        const change = (part: Partial<Rule>) => onChange(rules.with(at, { ...rule, ...part }));
        const isOptional = rule.kind === 'must_call' || rule.kind === 'never_call';
        return (
          <div
            key={at}
            role="group"
            aria-label={t('rule', { number: at + 1 })}
            className="flex w-full flex-wrap items-center gap-2"
          >
            <Select
              aria-label={t('kind')}
              value={rule.kind}
              onChange={(event) => change({ kind: event.target.value as Rule['kind'] })}
            >
              {RULE_KINDS.map((kind) => (
                <option key={kind} value={kind}>
                  {t(`kinds.${kind}`)}
                </option>
              ))}
            </Select>
            {rule.kind !== 'ending' && (
              <Select
                aria-label={t('tool')}
                value={rule.tool}
                onChange={(event) => change({ tool: event.target.value })}
              >
                {[...new Set([...tools, rule.tool])].map((tool) => (
                  <option key={tool}>{tool}</option>
                ))}
              </Select>
            )}
            <Input
              aria-label={t(isOptional ? 'when' : 'that')}
              placeholder={t(isOptional ? 'whenExample' : 'thatExample', { example: EXAMPLES[rule.kind] })}
              required={!isOptional}
              spellCheck={false}
              value={rule.cel}
              className="flex-1 basis-56 font-mono placeholder:font-sans"
              onChange={(event) => change({ cel: event.target.value })}
            />
            <Button variant="ghost" aria-label={t('remove')} onClick={() => onChange(rules.toSpliced(at, 1))}>
              <X aria-hidden />
            </Button>
          </div>
        );
      })}
      <Button
        size="sm"
        onClick={() => onChange([...rules, { kind: 'must_call', tool: tools[0] ?? '', cel: '' }])}
      >
        <Plus aria-hidden />
        {t('add')}
      </Button>
    </div>
  );
}
