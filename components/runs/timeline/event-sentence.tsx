import { useTranslations } from 'next-intl';
import { VoteRight } from '@/components/review/card/vote-right';
import { AgentText } from '@/components/ui/agent-text';
import { MarkedText } from '@/components/ui/marked-text';
import type { RunEvent } from '@/lib/domain/run/events';
import { sentenceOf, type Sentence } from '@/lib/views/runs/sentences';
import type { Originals } from '@/lib/views/runs/types';
import { valueOf } from './original';

export function EventSentence({ event, originals = {} }: { event: RunEvent; originals?: Originals }) {
  const sentence = sentenceOf(event);
  return <Said sentence={sentence} reason={valueOf<string>(originals, sentence.reason_digest)} />;
}

export function Said({ sentence, reason }: { sentence: Sentence; reason?: string }) {
  const t = useTranslations('timeline.events');
  const codeSentence = useTranslations('common.callCodes');
  const { key, who, tool, approvers, code, http_status, groups = '', right } = sentence;
  const name = (text: string) => (
    <bdi className="font-medium">
      <MarkedText text={text} />
    </bdi>
  );
  return (
    <div className="min-w-0 flex-1 wrap-anywhere">
      {t.rich(key, { who: () => name(who), tool: () => name(tool), approvers, groups })}
      <VoteRight {...right} />
      {code && <span className="text-muted"> {codeSentence(code)}</span>}
      {http_status && <span className="text-muted"> HTTP {http_status}</span>}
      {reason && (
        <blockquote className="border-line-strong text-muted my-0.5 border-l-2 pl-2">
          <AgentText text={reason} />
        </blockquote>
      )}
    </div>
  );
}
