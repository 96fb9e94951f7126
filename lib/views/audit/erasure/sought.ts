import { escapeRegExp } from 'es-toolkit';
import { readingsOf } from '@/lib/domain/config/credentials/readings';
import { folded } from '@/lib/views/runs/search-text';
import { streamedTextsIn } from './streamed';

/** A search pauses after this many characters. */
const SLICE_CHARS = 32_768;
/** One character at its longest: two surrogates, each escaped in JSON four times over. */
const ESCAPED_CHARS = 26;
const EXCERPT_CHARS = 30;

/** Scripts that put no space between words have no whole words to keep to. */
const IN_A_WORD = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]`;
/** A letter that nobody types. It stands where a text was cut, so that the cut is not taken for the end of a word. */
const CUT = 'ƻ';

const BASE64 = /[\w+/-]{16,}/g;
const SAMPLE_CHARS = 96;

/** The gate's own hashes, ids, times and counts, in which a few digits would be found by chance. */
const MADE_BY_THE_GATE = /\b(?:[\da-f]{64}|[a-z]+_[\da-f]{20})\b|\d{4}-\d\d-\d\dT[\d:.]+Z|(?<=":)[\d.]+/g;

/** Most of what looks like base64 is a hash, a long word or a picture. */
function* base64TextsIn(text: string): Generator<string> {
  for (const { 0: run, index } of text.matchAll(BASE64)) {
    // After a cut, it is not known where a group of four begins.
    for (const from of text[index - 1] === CUT ? [0, 1, 2, 3] : [0]) {
      const sample = Buffer.from(run.slice(from, from + SAMPLE_CHARS), 'base64').toString();
      if (!/\uFFFD/.test(sample.slice(3, -3))) yield Buffer.from(run.slice(from), 'base64').toString();
    }
  }
}

/** A text that is looked for, in any letter case, spacing and escaping. Each search gives the words around its first find. */
export class Sought {
  private readonly text: string;
  private readonly pattern: RegExp;
  /** How much room it can take in what is stored. */
  private readonly reach: number;

  constructor(text: string, wholeWord = false) {
    this.text = folded(text).trim();
    // A form in a URL writes a space as a plus.
    const words = this.text
      .split(/\s+/)
      .map(escapeRegExp)
      .join(String.raw`[\s+]{1,200}`);
    const [before, after] = [`(?<!${IN_A_WORD}(?=${IN_A_WORD}))`, `(?!(?<=${IN_A_WORD})${IN_A_WORD})`];
    this.pattern = new RegExp(wholeWord ? before + words + after : words, 'u');
    this.reach = (this.text.length + EXCERPT_CHARS) * ESCAPED_CHARS;
  }

  /** For a text that is short enough to search with no pause. */
  within(text: string): string | undefined {
    for (const reading of readingsOf(text)) {
      const found = this.plainlyWithin(reading.text);
      if (found) return found;
      for (const decoded of base64TextsIn(reading.text))
        for (const inner of readingsOf(decoded)) {
          const encoded = this.plainlyWithin(inner.text);
          if (encoded) return encoded;
        }
    }
    return undefined;
  }

  /** For what the gate wrote around what others gave it, such as an event. */
  *inRecord(text: string): Generator<void, string | undefined> {
    return yield* this.inSlices(text, (slice) =>
      slice.replace(MADE_BY_THE_GATE, (made) => (this.text.includes(made.toLowerCase()) ? made : '…')),
    );
  }

  /** For a blob, where a model's answer may have come a few letters at a time. */
  *inContent(json: string): Generator<void, string | undefined> {
    const found = yield* this.inSlices(json);
    if (found) return found;
    for (const streamed of yield* streamedTextsIn(json)) {
      const joined = yield* this.inSlices(streamed);
      if (joined) return joined;
    }
    return undefined;
  }

  /** The two ends of a part of a request, which are all that `across` needs of it. */
  endsOf(part: string): Ends {
    // Copied, since a slice would keep its whole text in memory.
    const copy = (text: string) => Buffer.from(text).toString();
    if (part.length <= this.reach) return { head: part, tail: part };
    return { head: copy(part.slice(0, this.reach)) + CUT, tail: CUT + copy(part.slice(-this.reach)) };
  }

  across(first: Ends, second: Ends): string | undefined {
    return this.within(first.tail + second.head);
  }

  private *inSlices(text: string, prepare = (slice: string) => slice): Generator<void, string | undefined> {
    for (let from = 0; ; from += SLICE_CHARS) {
      const to = from + SLICE_CHARS + this.reach;
      const slice = (from > 0 ? CUT : '') + text.slice(from, to) + (to < text.length ? CUT : '');
      const found = this.within(prepare(slice));
      yield;
      if (found || to >= text.length) return found;
    }
  }

  private plainlyWithin(text: string): string | undefined {
    const plain = folded(text);
    const found = this.pattern.exec(plain);
    if (!found) return undefined;
    const [from, to] = [found.index - EXCERPT_CHARS, found.index + found[0].length + EXCERPT_CHARS];
    const around = plain.slice(Math.max(0, from), to).replaceAll(CUT, '').replace(/\s+/g, ' ');
    return (from > 0 ? '…' : '') + around.toWellFormed() + (to < plain.length ? '…' : '');
  }
}

export interface Ends {
  head: string;
  tail: string;
}
