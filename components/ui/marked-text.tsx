import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { boundary, segmentsOf } from '@/lib/core/visible-text';

/** Bare text, with each invisible, control or direction-changing character named in its place. */
export function MarkedText({ text }: { text: string }) {
  const t = useTranslations('common.text');
  return segmentsOf(text).map((segment, index) =>
    'text' in segment ? (
      segment.text
    ) : (
      <mark
        key={index}
        dir="ltr"
        title={t('invisible')}
        className="border-high/50 bg-high-soft text-high mx-px rounded-sm border px-0.5 font-mono text-[0.6875rem] font-normal whitespace-nowrap"
      >
        {segment.codePoint}
        {segment.times > 1 && `×${segment.times}`}
      </mark>
    ),
  );
}

const LINE_CHARS = 300;

/** One line that ends in an ellipsis. It holds no control, so it fits in a row whose link leads to the whole text. */
export function AgentLine({ text, className }: { text: string; className?: string }) {
  const shown = text.length > LINE_CHARS ? `${text.slice(0, boundary(text, LINE_CHARS))}…` : text;
  return (
    <bdi dir="ltr" className={clsx('block min-w-0 truncate', className)}>
      <MarkedText text={shown} />
    </bdi>
  );
}
