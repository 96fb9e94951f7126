import type { Json, JsonObject } from '@/lib/core/json';
import { spellUnseen } from '@/lib/core/visible-text';
import { askingIn, inOrderOfGravity } from '@/lib/views/review/code';
import { shorten } from '@/lib/views/review/summary';
import type { Card } from '@/lib/views/review/types';
import type { ChatWords } from './chat-words';

const MOST = { sentences: 10, sentenceChars: 300, paramLines: 25, paramChars: 1_500 };

function filled(sentence: string | undefined, values: Record<string, unknown> = {}): string | undefined {
  return sentence?.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name] ?? '…'));
}

/** Text of several lines is indented under its name. Any other value is JSON, so none can pass for another parameter. */
function linesOf([name, value]: [string, Json]): string[] {
  const label = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
  if (typeof value !== 'string' || !value.includes('\n')) return [`${label}: ${JSON.stringify(value)}`];
  return [`${label}:`, ...value.split('\n').map((line) => `┊ ${line}`)];
}

/** What a chat shows of a card: its warnings, its effects and its parameters. The agent's own account is left out. */
export function contentOf(card: Card, words: ChatWords): { paragraphs: string[]; isWhole: boolean } {
  const { side_effects, warnings = [], parsed, preview, affected_count, reversible } = card.registration;
  const tables = preview?.tables ?? [];
  const asking = askingIn(parsed).filter(({ kind }) => tables.length === 0 || kind === 'read');
  const cautions = [
    ...card.flags.map(({ say, values, message }) => filled(words.flags[say], values) ?? message),
    ...warnings,
  ];
  const effects = [
    ...side_effects,
    ...tables.map(words.rows),
    ...inOrderOfGravity(asking).map(({ say, values, text }) => filled(words.effects[say], values) ?? text),
    ...(preview?.triggers.map(({ name, table }) => words.trigger(name, table)) ?? []),
    ...(card.target?.summary ?? []),
    ...(affected_count === undefined || preview ? [] : [words.affects(affected_count)]),
    ...(preview && !preview.no_rollback ? [] : [words.reversible[reversible]]),
  ];

  // A comparison of texts is only in the console.
  let isWhole = card.edits.length === 0 && !card.target?.replaced.length;
  const cut = (text: string, chars: number) => {
    const spelt = spellUnseen(text.slice(0, chars + 1));
    isWhole &&= spelt.length <= chars;
    return shorten(spelt, chars);
  };
  const first = (lines: string[], most: number) => {
    isWhole &&= lines.length <= most;
    return lines.length > most ? [...lines.slice(0, most), '…'] : lines;
  };
  const listed = (sentences: string[], mark: string) =>
    first(sentences, MOST.sentences)
      .map((sentence) => `${mark} ${cut(sentence.replaceAll('\n', ' ↵ '), MOST.sentenceChars)}`)
      .join('\n');
  const lines = first(
    Object.entries(JSON.parse(card.params) as JsonObject).flatMap(linesOf),
    MOST.paramLines,
  );
  const params = cut(lines.join('\n'), MOST.paramChars).replace(/^/gm, '│ ');
  const paragraphs = [
    listed(cautions, '⚠'),
    listed(effects, '•'),
    lines.length > 0 ? `${words.params}\n${params}` : '',
  ];
  return { paragraphs: paragraphs.filter(Boolean), isWhole };
}
