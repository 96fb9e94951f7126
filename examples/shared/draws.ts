import { createHash } from 'node:crypto';

/** A whole number in a range, which follows from the seed. */
export type Draw = (least: number, most: number) => number;

export function drawsOf(seed: string): Draw {
  let drawn = 0;
  return (least, most) =>
    least + (createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % (most - least + 1));
}
