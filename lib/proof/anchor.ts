import { z } from 'zod';
import { digestOf, sha256 } from '@/lib/core/hash';
import { isJsonObject } from '@/lib/core/json';
import type { RunEvent } from '@/lib/domain/run/events';
import { runStream } from '@/lib/domain/run/state';
import { type Envelope, GENESIS, SCHEMA_VERSION } from './chain';
import { altered, type DocumentKind, newerFormat, ProofError } from './document';
import { keyLineProblem, SealKey, trustProblem } from './keys';
import { isConsistent } from './merkle';
import { Inclusion, isSealed, Seal, signatureProblem } from './seal';
import { Hex32 } from './signing';

/** What ties a chain of a run's events to a signed root. Bundles and proofs of events share it. */
export const Anchor = z.strictObject({
  tenant_id: z.string(),
  run_id: z.string(),
  seal: Seal,
  /** Of the chain's last event. */
  inclusion: Inclusion,
  /** From earlier sizes of the tree to the seal's, for whoever kept one of those seals. */
  consistency: z.array(z.strictObject({ size: z.int().positive(), path: z.array(Hex32).max(64) })),
  keys: z.array(SealKey).min(1),
});
export type Anchor = z.infer<typeof Anchor>;

/** What the verifier has from elsewhere than the file. Keys are raw, in hex. */
export interface Trust {
  publicKeys?: string[];
  seals?: Seal[];
  /** Tools of which the reader knows that every call needs signed approvals. */
  signedTools?: string[];
}

export interface Assurance {
  /** False means that only consistency was checked: anyone can make a key, and sign with it. */
  trusted_key: boolean;
  /** The earliest kept seal that holds the events, or else the latest from which the file's seal grew. */
  kept_seal?: { number: number; sealed_at: string; covers: boolean };
}

export type ChainedEvent = RunEvent & Envelope & { hash: string };

/** Parses consecutive events of the run, the first of which is number `fromSeq`. */
export function readChain(
  kind: DocumentKind,
  run: Anchor,
  bodies: string[],
  fromSeq: number,
): ChainedEvent[] {
  let previous = fromSeq === 1 ? GENESIS : undefined;
  return bodies.map((body, position) => {
    const seq = fromSeq + position;
    const event = parseEvent(body);
    if (!event) throw altered(kind, `event ${seq} cannot be read`);
    if (event.schema_version > SCHEMA_VERSION) {
      throw newerFormat(`Event ${seq} is in schema version ${event.schema_version}`, SCHEMA_VERSION);
    }
    if (event.seq !== seq) throw altered(kind, `event ${seq} is missing or out of order`);
    if (event.tenant_id !== run.tenant_id || event.stream_id !== runStream(run.run_id)) {
      throw altered(kind, `event ${seq} belongs to another run`);
    }
    if (previous !== undefined && event.prev_hash !== previous) {
      throw altered(kind, `event ${Math.max(seq - 1, 1)} does not match the hash that the chain has for it`);
    }
    previous = sha256(body);
    return { ...event, hash: previous };
  });
}

function parseEvent(body: string): (RunEvent & Envelope) | undefined {
  try {
    const event: unknown = JSON.parse(body);
    return isJsonObject(event) && isJsonObject(event.payload) && typeof event.schema_version === 'number'
      ? (event as unknown as ChainedEvent)
      : undefined;
  } catch {
    return undefined;
  }
}

export function checkAnchor(kind: DocumentKind, anchor: Anchor, last: ChainedEvent, trust: Trust): Assurance {
  const { seal, keys, inclusion } = anchor;
  const problem = keyLineProblem(keys) ?? signatureProblem(seal, keys);
  if (problem) throw altered(kind, problem);
  if (!isSealed(last, inclusion, seal)) {
    throw altered(kind, `event ${last.seq} is not the one that seal ${seal.number} holds`);
  }
  const { publicKeys = [], seals = [] } = trust;
  const distrust = publicKeys.length > 0 && trustProblem(keys, publicKeys);
  if (distrust)
    throw new ProofError('untrusted_key', `The ${kind} is not from this installation: ${distrust}.`);
  return {
    trusted_key: publicKeys.length > 0,
    kept_seal: seals.length > 0 ? checkKeptSeals(kind, anchor, seals) : undefined,
  };
}

function checkKeptSeals(kind: DocumentKind, anchor: Anchor, kept: Seal[]): Assurance['kept_seal'] {
  const { seal, consistency, inclusion, keys } = anchor;
  const own = kept.filter(({ tenant_id }) => tenant_id === seal.tenant_id).sort((a, b) => a.size - b.size);
  const linked = own.filter((one) => {
    const path = consistency.find(({ size }) => size === one.size)?.path;
    if (!path && one.number !== seal.number) return false;
    const agrees =
      one.number === seal.number ? digestOf(one) === digestOf(seal) : isConsistent(one, path ?? [], seal);
    if (agrees && !signatureProblem(one, keys)) return true;
    const message = `The ${kind} contradicts kept seal ${one.number}: the log was rewritten since, or that seal was altered.`;
    throw new ProofError('seal_mismatch', message);
  });
  const best = linked.find(({ size }) => size > inclusion.index) ?? linked.at(-1);
  if (best) return { number: best.number, sealed_at: best.sealed_at, covers: best.size > inclusion.index };
  throw new ProofError(
    'seal_unrelated',
    own.length === 0
      ? `The kept seal is of another tenant than the ${kind}, which is of "${seal.tenant_id}".`
      : `The ${kind} holds no link between its seal (${seal.number}) and the kept one (${own.at(-1)?.number}). ` +
          `Export the run with "trisluice bundle ${anchor.run_id} --seal FILE".`,
  );
}
