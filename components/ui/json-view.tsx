'use client';

import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import type { Json } from '@/lib/core/json';
import { AgentText } from './agent-text';

const FIRST_ENTRIES = 30;
const MORE_ENTRIES = 300;
const OPEN_DEPTH = 4;
const MORE = 'link min-h-6 font-sans';

function Entries({ entries, depth }: { entries: [string, Json][]; depth: number }) {
  const t = useTranslations('common.json');
  const [shown, setShown] = useState(depth < OPEN_DEPTH ? FIRST_ENTRIES : 0);
  const left = entries.length - shown;
  return (
    <div className={clsx(depth > 0 && 'ml-0.5 basis-full border-l pl-3')}>
      {entries.slice(0, shown).map(([name, value]) => (
        <div key={name} className="flex flex-wrap gap-x-2">
          <span className="text-muted min-w-0">
            <AgentText text={name} foldAt={120} />:
          </span>
          <Value value={value} depth={depth + 1} />
        </div>
      ))}
      {left > 0 && (
        <button type="button" className={MORE} onClick={() => setShown(shown + MORE_ENTRIES)}>
          {t(shown === 0 ? 'nested' : 'more', { count: left })}
        </button>
      )}
    </div>
  );
}

function Value({ value, depth }: { value: Json; depth: number }) {
  if (typeof value === 'string') {
    // The quotes tell "5" from 5, and show a space at either end.
    return (
      <span className="min-w-0">
        <span className="text-muted select-none">&quot;</span>
        {value && <AgentText text={value} />}
        <span className="text-muted select-none">&quot;</span>
      </span>
    );
  }
  if (value === null || typeof value !== 'object')
    return <span className="text-accent">{String(value)}</span>;
  const entries = Array.isArray(value)
    ? value.map((item, index): [string, Json] => [`[${index}]`, item])
    : Object.entries(value);
  if (entries.length === 0) return <span className="text-muted">{Array.isArray(value) ? '[]' : '{}'}</span>;
  return <Entries entries={entries} depth={depth} />;
}

/** A value from outside, as a tree. Names are as untrusted as values. */
export function JsonView({ value, className }: { value: Json; className?: string }) {
  return (
    <div className={clsx('min-w-0 font-mono text-xs/5', className)}>
      <Value value={value} depth={0} />
    </div>
  );
}
