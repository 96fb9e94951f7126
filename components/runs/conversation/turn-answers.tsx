import { useTranslations } from 'next-intl';
import { useId } from 'react';
import { RulingBadge } from '@/components/config/changes/ruling-badge';
import { AgentText } from '@/components/ui/agent-text';
import { JsonView } from '@/components/ui/json-view';
import { AgentLine } from '@/components/ui/marked-text';
import { Notice } from '@/components/ui/notice';
import { sameValue } from '@/lib/core/values';
import type { AskedAgain, TurnAnswer } from '@/lib/services/runs/ask-again';
import type { JudgedCall } from '@/lib/services/runs/ask-again-verdicts';
import { SaidPart } from './said';
import { TurnFigures } from './turn-figures';

function Call({ call: { tool, params, verdict, target_unread } }: { call: JudgedCall }) {
  const t = useTranslations('tools.try');
  return (
    <div className="flex flex-col gap-1.5 rounded-md border p-3">
      <p className="flex flex-wrap items-center justify-between gap-2">
        <AgentLine text={tool} className="font-medium" />
        {verdict && <RulingBadge ruling={verdict} />}
      </p>
      <JsonView value={params} />
      {verdict?.decision === 'deny' && <AgentText text={verdict.reason} className="text-muted text-xs" />}
      {target_unread && <p className="text-muted text-xs">{t('targetUnread')}</p>}
    </div>
  );
}

function Side({ title, answer }: { title: string; answer: TurnAnswer }) {
  const t = useTranslations('conversation');
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex min-w-0 flex-col gap-2">
      <h3 id={id} className="font-semibold">
        {title}
      </h3>
      <p className="text-muted -mt-1.5 flex min-w-0 flex-wrap gap-x-3 text-xs">
        <TurnFigures turn={answer} />
      </p>
      {answer.said.map((part, at) => (
        <SaidPart key={at} part={part} />
      ))}
      {answer.calls.map((call, at) => (
        <Call key={at} call={call} />
      ))}
      {(answer.failed ?? answer.error) && (
        <Notice tone="danger">
          {answer.failed && t('failed')} {answer.error && <AgentText text={answer.error} />}
        </Notice>
      )}
    </section>
  );
}

export function TurnAnswers({ asked: { recorded, again, rebuilt, left_out } }: { asked: AskedAgain }) {
  const t = useTranslations('conversation.again');
  const [was, is] = [recorded, again].map(({ calls }) => calls.map(({ tool, params }) => ({ tool, params })));
  const finding = !sameValue(was, is) ? 'otherCalls' : is?.length ? 'sameCalls' : 'noCalls';
  return (
    <div className="flex flex-col gap-3 border-t pt-4">
      {!again.error && !again.failed && (
        <p role="status" className="font-medium">
          {t(finding)}
        </p>
      )}
      <div className="grid gap-5 md:grid-cols-2">
        <Side title={t('recorded')} answer={recorded} />
        <Side title={t('new')} answer={again} />
      </div>
      {left_out.length > 0 && (
        <Notice tone="warn">
          {t('leftOut')} <AgentText text={left_out.join(', ')} />
        </Notice>
      )}
      {rebuilt && <p className="text-muted text-xs">{t('rebuilt')}</p>}
      {finding !== 'noCalls' && <p className="text-muted text-xs">{t('verdicts')}</p>}
    </div>
  );
}
