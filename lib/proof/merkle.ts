import { createHash } from 'node:crypto';

/* The Merkle tree of RFC 9162, section 2.1, with SHA-256. Hashes are lower-case hex. */

/** The leaves from `from` up to, but without, `to`. */
export interface Span {
  from: number;
  to: number;
}

export function leafHash(data: string): string {
  return createHash('sha256').update('\0').update(data).digest('hex');
}

function nodeHash(left: string, right: string): string {
  return createHash('sha256').update(`01${left}${right}`, 'hex').digest('hex');
}

/** The largest power of two that is at most `count`. Sizes may pass 32 bits, so nothing here shifts. */
function floorPower(count: number): number {
  let power = 1;
  while (power * 2 <= count) power *= 2;
  return power;
}

/** The complete subtrees that a subtree is made of, from the left. */
export function peaksOf({ from, to }: Span): Span[] {
  if (from >= to) return [];
  const end = from + floorPower(to - from);
  return [{ from, to: end }, ...peaksOf({ from: end, to })];
}

export function joinPeaks(peaks: string[]): string {
  if (peaks.length === 0) return createHash('sha256').digest('hex');
  return peaks.reduceRight((right, left) => nodeHash(left, right));
}

/** A tree's right edge, which is all that it takes to add leaves and to know the root. */
export class Frontier {
  constructor(
    public size = 0,
    private readonly peaks: string[] = [],
  ) {}

  /**
   * Adds a leaf, or a complete subtree whose width divides the size. Returns the hashes of the complete subtrees that
   * end with it, by height. The first is its own.
   */
  add(hash: string, height = 0): string[] {
    const completed = [hash];
    let top = hash;
    for (let before = this.size / 2 ** height; before % 2 === 1; before = (before - 1) / 2) {
      top = nodeHash(this.peaks.pop() as string, top);
      completed.push(top);
    }
    this.peaks.push(top);
    this.size += 2 ** height;
    return completed;
  }

  /** Goes back to the start of a subtree that is not yet complete. */
  cutTo(size: number): void {
    this.peaks.length = peaksOf({ from: 0, to: size }).length;
    this.size = size;
  }

  get root(): string {
    return joinPeaks(this.peaks);
  }
}

/** From the root down, the halves that do not hold leaf `index`, until `stop` accepts the half that does. */
function descend(index: number, size: number, stop: (span: Span) => boolean) {
  const siblings: Span[] = [];
  let span = { from: 0, to: size };
  while (!stop(span)) {
    const middle = span.from + floorPower(span.to - span.from - 1);
    const [left, right] = [
      { from: span.from, to: middle },
      { from: middle, to: span.to },
    ];
    siblings.unshift(index < middle ? right : left);
    span = index < middle ? left : right;
  }
  return { siblings, span };
}

/** The subtrees whose hashes are the inclusion proof of leaf `index`, which must be below `size`. */
export function inclusionSpans(index: number, size: number): Span[] {
  return descend(index, size, ({ from, to }) => to - from === 1).siblings;
}

/** The subtrees whose hashes are the consistency proof between two sizes, with `0 < earlier <= size`. */
export function consistencySpans(earlier: number, size: number): Span[] {
  const { siblings, span } = descend(earlier - 1, size, ({ to }) => to === earlier);
  return span.from === 0 ? siblings : [span, ...siblings];
}

export interface TreeHead {
  size: number;
  root: string;
}

export function isIncluded(leaf: string, index: number, path: string[], tree: TreeHead): boolean {
  if (index < 0 || index >= tree.size) return false;
  const spans = inclusionSpans(index, tree.size);
  if (spans.length !== path.length) return false;
  const climb = (hash: string, sibling: string, step: number) =>
    (spans[step] as Span).from > index ? nodeHash(hash, sibling) : nodeHash(sibling, hash);
  return path.reduce(climb, leaf) === tree.root;
}

export function isConsistent(earlier: TreeHead, path: string[], later: TreeHead): boolean {
  if (earlier.size < 1 || earlier.size > later.size) return false;
  const { siblings, span } = descend(earlier.size - 1, later.size, ({ to }) => to === earlier.size);
  const [start, ...rest] = span.from === 0 ? [earlier.root, ...path] : path;
  if (start === undefined || rest.length !== siblings.length) return false;
  let [old, grown] = [start, start];
  rest.forEach((sibling, step) => {
    const onTheLeft = (siblings[step] as Span).from < earlier.size;
    if (onTheLeft) old = nodeHash(sibling, old);
    grown = onTheLeft ? nodeHash(sibling, grown) : nodeHash(grown, sibling);
  });
  return old === earlier.root && grown === later.root;
}
