export interface Row {
  name: string;
  /** Ours over what it is compared with: a peer, a bound, or the same at a smaller size. */
  ratio: number;
  target: number;
  met: boolean;
}

export const figure = (value?: number) =>
  value === undefined ? '' : value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toPrecision(3);

export function printTable(head: string[], rows: string[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}

export const atLeast = (name: string, ratio: number, target: number): Row => ({
  name,
  ratio,
  target,
  met: ratio >= target,
});

export const atMost = (name: string, ratio: number, target: number): Row => ({
  name,
  ratio,
  target,
  met: ratio <= target,
});

export function printVerdicts(rows: Row[]): void {
  printTable(
    ['', 'Ratio', 'Target', 'Met'],
    rows.map(({ name, ratio, target, met }) => [name, ratio.toFixed(2), String(target), met ? 'yes' : 'no']),
  );
}
