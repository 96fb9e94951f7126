import { z } from 'zod';
import type { JsonObject } from '@/lib/core/json';
import { Anchor, type Assurance, type ChainedEvent, checkAnchor, readChain, type Trust } from './anchor';
import { altered, readDocument } from './document';
import { checkVotes, type Votes } from './signed-votes';

/** That some events of a run are under a seal. It holds no blob: events name content only by salted digests. */
export const EventProof = z.strictObject({
  format: z.literal('trisluice.proof'),
  version: z.literal(1),
  ...Anchor.shape,
  /** The numbers of the events that it is about, in order. */
  proves: z.array(z.int().positive()).min(1),
  /** The chain from the first of them up to a sealed head. */
  events: z.array(z.string()).min(1),
});
export type EventProof = z.infer<typeof EventProof>;

export function checkEventProof(
  document: JsonObject,
  trust: Trust = {},
): Assurance & { proof: EventProof; events: ChainedEvent[]; votes: Votes } {
  const proof = readDocument('proof', EventProof, document);
  const events = readChain('proof', proof, proof.events, proof.proves[0] as number);
  const last = events.at(-1) as ChainedEvent;
  const held = new Set(events.map(({ seq }) => seq));
  const absent = proof.proves.find((seq) => !held.has(seq));
  if (absent) throw altered('proof', `event ${absent} is missing`);
  const assurance = checkAnchor('proof', proof, last, trust);
  const votes = checkVotes('proof', events, { ...proof, signedTools: trust.signedTools });
  return { ...assurance, proof, events, votes };
}
