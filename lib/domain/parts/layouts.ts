import { z } from 'zod';
import { LIMITS } from '@/lib/core/limits';

/** A layout draws only on those of its own group, so a reader needs no more than these. It is part of the stored format. */
export const LAYOUT_GROUP = 500;
/** How many earlier layouts a new one is held against. Side questions and sub-agents come between a client's own turns. */
const SOURCES = 16;

const count = z.int().min(0);

/** Each entry is the digest of a part, or a stretch of an earlier layout's parts as `[layout, from, count]`. */
export const Layout = z.array(z.union([z.string().regex(/^[0-9a-f]{64}$/), z.tuple([count, count, count])]));
export type Layout = z.infer<typeof Layout>;

export const groupStart = (number: number) => number - (number % LAYOUT_GROUP);

export const lengthOf = (layout: Layout) =>
  layout.reduce((sum, entry) => sum + (typeof entry === 'string' ? 1 : entry[2]), 0);

/** A run's layouts, by their numbers from 0. A layout lists the parts of one blob, and holds no content. */
export class Layouts {
  private group = 0;
  private readonly expanded = new Map<number, string[] | undefined>();

  constructor(private readonly all = new Map<number, Layout>()) {}

  has(number: number): boolean {
    return this.all.has(number);
  }

  /** The digests of its parts, in order. Nothing, if it or one that it draws on is absent or unsound. */
  partsOf(number: number): string[] | undefined {
    if (groupStart(number) !== this.group) this.expanded.clear();
    this.group = groupStart(number);
    if (!this.expanded.has(number)) this.expanded.set(number, this.expand(number));
    return this.expanded.get(number);
  }

  /** Lays out these parts as the next layout, in as few entries as the latest ones allow. */
  add(number: number, parts: string[]): Layout {
    const sources = [];
    for (let source = number - 1; source >= Math.max(groupStart(number), number - SOURCES); source--) {
      const theirs = this.partsOf(source) ?? [];
      const first = new Map<string, number>();
      for (let at = theirs.length - 1; at >= 0; at--) first.set(theirs[at] as string, at);
      sources.push({ source, theirs, first });
    }
    const layout: Layout = [];
    for (let at = 0; at < parts.length;) {
      let best: [number, number, number] = [0, 0, 0];
      for (const { source, theirs, first } of sources) {
        const from = first.get(parts[at] as string) ?? theirs.length;
        let length = 0;
        while (from + length < theirs.length && theirs[from + length] === parts[at + length]) length++;
        if (length > best[2]) best = [source, from, length];
      }
      layout.push(best[2] > 0 ? best : (parts[at] as string));
      at += Math.max(best[2], 1);
    }
    this.all.set(number, layout);
    this.expanded.delete(number);
    return layout;
  }

  private expand(number: number): string[] | undefined {
    const layout = this.all.get(number);
    if (!layout || lengthOf(layout) > LIMITS.requestParts) return undefined;
    const parts: string[] = [];
    for (const entry of layout) {
      if (typeof entry === 'string') parts.push(entry);
      else {
        const [source, from, length] = entry;
        const theirs = source < number && source >= groupStart(number) ? this.partsOf(source) : undefined;
        if (!theirs || from + length > theirs.length) return undefined;
        for (let at = from; at < from + length; at++) parts.push(theirs[at] as string);
      }
    }
    return parts;
  }
}
