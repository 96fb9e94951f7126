export type Segment = { text: string } | { codePoint: string; times: number };

/*
 * What a reader would not see, or would take for a plain space. Line feeds, tabs, the ideographic space and the
 * selector that gives one pictograph its colour are ordinary writing.
 */
const UNSEEN =
  /(?![\n\t \u3000]|(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]/gu;

function nameOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Splits text into what can be drawn as it is, and runs of one character that must be named. */
export function segmentsOf(text: string): Segment[] {
  const segments: Segment[] = [];
  let from = 0;
  for (const { 0: character, index } of text.matchAll(UNSEEN)) {
    if (index > from) segments.push({ text: text.slice(from, index) });
    const codePoint = nameOf(character);
    const last = segments.at(-1);
    if (last && 'codePoint' in last && last.codePoint === codePoint) last.times += 1;
    else segments.push({ codePoint, times: 1 });
    from = index + character.length;
  }
  if (from < text.length) segments.push({ text: text.slice(from) });
  return segments;
}

export function countUnseen(text: string): number {
  return text.match(UNSEEN)?.length ?? 0;
}

/** For places that take only a string, such as a title or a label. */
export function spellUnseen(text: string): string {
  return text.replace(UNSEEN, (character) => `[${nameOf(character)}]`);
}

/** The nearest place at or before `index` that does not split a surrogate pair. */
export function boundary(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

const HEAD_LINES = 10;
const TAIL_LINES = 2;
const TAIL_CHARS = 120;
const LEAST_FOLDED = { chars: 80, lines: 4 };

/** The part of a long text to fold away. Its end stays in view, since that is where a payload would hide. */
export function foldOf(
  text: string,
  headChars: number,
  headLines = HEAD_LINES,
): { from: number; to: number } | undefined {
  const head = text.slice(0, boundary(text, headChars)).split('\n').slice(0, headLines).join('\n');
  const tailFrom = boundary(text, Math.max(0, text.length - TAIL_CHARS));
  const tail = text.slice(tailFrom).split('\n').slice(-TAIL_LINES).join('\n');
  const fold = { from: head.length, to: text.length - tail.length };
  if (fold.to - fold.from >= LEAST_FOLDED.chars) return fold;
  return text.slice(fold.from, fold.to).split('\n').length > LEAST_FOLDED.lines ? fold : undefined;
}
