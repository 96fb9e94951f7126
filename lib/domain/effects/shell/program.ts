import { remembered } from '@/lib/core/remembered';
import type { Say } from '@/lib/domain/effects/sentences';
import type { Call } from './call';
import type { Access } from './paths';

/** What a program does with a word: takes it as text, reads that file, or has the effect of that sentence. */
export type Use = 'text' | Access | Say;

/**
 * One entry of the table.
 *
 * An option is written as its spellings between bars: `-n|--lines=`. A final `=` means that it takes a value, and a
 * final `?` that it may have one attached. `-#` stands for options that are digits.
 */
export interface Program {
  /** The options that change nothing about the entry's effects. */
  flags?: string;
  /** The options that have an effect. */
  options?: Record<string, Use>;
  /** By its manual, no option but those in `options` writes, runs or sends anything. Otherwise an unlisted one is unknown. */
  anyFlag?: true;
  /** Its options end at its first operand. */
  ordered?: true;
  /** Its words are all operands, whatever they look like. */
  noOptions?: true;
  /** The use of each operand in turn, and the last for all the rest. Without this or `judge`, an operand is unknown. */
  operands?: Use | Use[];
  /** With no operand, it takes `.`. */
  defaultsHere?: true;
  /** The effect that it has whatever it is given. Its other words are then not checked. */
  does?: Say;
  /** Keyed as the table is. One that is not here has the effect `otherwise`. */
  subcommands?: Table;
  otherwise?: Say;
  /** Its subcommands do not take its options. */
  ownOptions?: true;
  /** Its first operand is part of its name, as in `npm run build`. */
  named?: true;
  /** Words that alone make it print its version or its help, besides `--version` and `--help`. A `-h` holds for its subcommands too. */
  about?: string;
  /** It loads the project's code even to print its version or its help. */
  alwaysRuns?: true;
  /** With only these options and no file, it prints whole lines of its input. */
  filters?: string;
  /** For what the fields above cannot say. */
  judge?: (call: Call) => void;
}

/** A key lists names between blanks. Spellings of one name go between bars, with the usual one first. */
export type Table = Record<string, Program>;

export interface Entry {
  names: string[];
  program: Program;
}

const indexOf = remembered((table: Table): Map<string, Entry> => {
  const entries = Object.entries(table).flatMap(([key, program]) =>
    key
      .trim()
      .split(/\s+/)
      .map((spellings) => ({ names: spellings.split('|'), program })),
  );
  return new Map(entries.flatMap((entry) => entry.names.map((each) => [each, entry])));
});

export function lookUp(table: Table, name: string): Entry | undefined {
  return indexOf(table).get(name);
}
