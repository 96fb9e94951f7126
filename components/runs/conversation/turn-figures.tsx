import { useTranslations } from 'next-intl';
import { Cost } from '@/components/ui/cost';
import { Duration } from '@/components/ui/duration';
import { AgentLine } from '@/components/ui/marked-text';
import type { Tokens } from '@/lib/core/wire-records';

type Figures = Tokens & { model: string; cost?: number; duration_ms?: number; failed?: true };

export function TurnFigures({ turn }: { turn: Figures }) {
  const t = useTranslations('conversation');
  const { model, input_tokens, output_tokens, cached_input_tokens, duration_ms } = turn;
  const isCounted = (input_tokens ?? output_tokens) !== undefined;
  return (
    <>
      {model && <AgentLine text={model} />}
      {isCounted && <span>{t('tokens', { input: input_tokens ?? 0, output: output_tokens ?? 0 })}</span>}
      {Boolean(cached_input_tokens) && <span>{t('cached', { count: cached_input_tokens ?? 0 })}</span>}
      {duration_ms !== undefined && <Duration ms={duration_ms} />}
      {(isCounted || !turn.failed) && <Cost cost={turn.cost} />}
    </>
  );
}
