import { memoize } from 'es-toolkit';
import { sha256 } from '@/lib/core/hash';
import type { JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { RunTexts } from '@/lib/domain/parts/join';
import { Layouts, lengthOf } from '@/lib/domain/parts/layouts';
import { type Assurance, type ChainedEvent, checkAnchor, readChain, type Trust } from './anchor';
import { attestedDigests, Bundle, type Erasure } from './bundle';
import { altered, parseDocument, readDocument } from './document';
import { blobsNamedIn } from './named-blobs';
import type { Seal } from './seal';
import { checkVotes, toolsAskingForPasskeys, type Votes } from './signed-votes';
import { isSignedBy } from './signing';

const PARTS = [
  ['seal_digest', 'seal'],
  ['configs_digest', 'configuration'],
  ['erasures_digest', 'list of erasures'],
  ['blobs_digest', 'list of blobs'],
  ['layouts_digest', 'list of layouts'],
] as const;

/** The gate's parts are longer than this on average, so layouts that list more of them are not its own. */
const LEAST_PART_BYTES = 16;

/** Its first five members are a `Recording`. */
export interface VerifiedBundle extends Assurance {
  tenant_id: string;
  run_id: string;
  events: ChainedEvent[];
  blobs: Map<string, string>;
  configs: Map<number, { config: string; definitions: string }>;
  erasures: Erasure[];
  seal: Seal;
  exported_at: string;
  key_id: string;
  votes: Votes;
}

/** Reads a bundle file's text and checks all of it. Whatever is wrong is thrown as a `ProofError`. */
export function verifyBundle(text: string, trust: Trust = {}): VerifiedBundle {
  return checkBundle(parseDocument('bundle', text), trust);
}

export function checkBundle(document: JsonObject, trust: Trust = {}): VerifiedBundle {
  const bundle = readDocument('bundle', Bundle, document);
  const { tenant_id, run_id, erasures, seal, attestation } = bundle;
  const events = readChain('bundle', bundle, bundle.events, 1);
  const head = checkAttestation(bundle, events);
  const blobs = checkBlobs(bundle, events);
  checkParts(bundle);
  const assurance = checkAnchor('bundle', bundle, head, trust);
  const configs = new Map(bundle.configs.map(({ version, ...texts }) => [version, texts]));
  const { exported_at, key_id } = attestation;
  const asking = memoize((version: number) => toolsAskingForPasskeys(configs.get(version)?.config));
  const votes = checkVotes('bundle', events, {
    ...bundle,
    signedTools: trust.signedTools,
    isAskedFor: ({ tool, facts }) => asking(facts.config_version).includes(tool),
  });
  return {
    tenant_id,
    run_id,
    events,
    blobs,
    configs,
    erasures,
    seal,
    exported_at,
    key_id,
    votes,
    ...assurance,
  };
}

function checkAttestation(bundle: Bundle, events: ChainedEvent[]): ChainedEvent {
  const { signature, ...said } = bundle.attestation;
  const key = bundle.keys.at(-1);
  if (key?.key_id !== said.key_id || !isSignedBy(key.public_key, said, signature)) {
    throw altered('bundle', 'its attestation does not match its signature');
  }
  if (said.tenant_id !== bundle.tenant_id || said.run_id !== bundle.run_id) {
    throw altered('bundle', 'its attestation is of another run');
  }
  const head = events.at(-1);
  if (head?.seq !== said.seq) {
    throw altered(
      'bundle',
      `it holds ${events.length} events, and the run had ${said.seq} when it was exported`,
    );
  }
  if (head.hash !== said.hash) throw altered('bundle', `event ${head.seq} is not the head that was signed`);
  return head;
}

function checkParts(bundle: Bundle): void {
  if ((bundle.version === 2) !== (bundle.layouts !== undefined))
    throw altered('bundle', 'its version is not the one that it was written in');
  const digests = attestedDigests(bundle);
  for (const [part, name] of PARTS) {
    if (digests[part] !== bundle.attestation[part])
      throw altered('bundle', `its ${name} is not the one that was signed`);
  }
}

/** A few bytes of layout can stand for a great deal of text, so the work is bounded before and while it is done. */
function checkJoined({ blobs, layouts = [] }: Bundle, texts: RunTexts): void {
  const tooLarge = () => altered('bundle', 'its parts come to more than a gate exports');
  const listed = layouts.reduce((sum, layout) => sum + lengthOf(layout), 0);
  if (listed > LIMITS.bundleJoinedBytes / LEAST_PART_BYTES) throw tooLarge();
  const joined = blobs.filter((blob) => 'layout' in blob).sort((a, b) => a.layout - b.layout);
  const distinct = (key: 'digest' | 'layout') =>
    new Set(joined.map((blob) => blob[key])).size === joined.length;
  if (!distinct('digest') || !distinct('layout'))
    throw altered('bundle', 'two of its blobs have one digest or layout');
  let chars = 0;
  for (const { digest } of joined) {
    if ((chars += texts.get(digest)?.length ?? 0) > LIMITS.bundleJoinedBytes) throw tooLarge();
  }
}

function checkBlobs(bundle: Bundle, events: ChainedEvent[]): Map<string, string> {
  const firstMention = new Map<string, number>();
  for (const { seq, payload } of events.toReversed()) {
    for (const digest of blobsNamedIn(payload)) firstMention.set(digest, seq);
  }
  const unsound = (digest: string) => {
    const seq = firstMention.get(digest);
    return altered('bundle', `blob ${digest}${seq ? `, of event ${seq},` : ''} does not match its digest`);
  };
  for (const blob of bundle.blobs) {
    if ('content' in blob && sha256(blob.salt + blob.content) !== blob.digest) throw unsound(blob.digest);
  }
  const blobs = new RunTexts(bundle.blobs, new Layouts(new Map(bundle.layouts?.entries())), unsound);
  checkJoined(bundle, blobs);
  const erased = new Set(bundle.erasures.map(({ digest }) => digest));
  for (const [digest, seq] of firstMention) {
    if (blobs.has(digest) || erased.has(digest)) continue;
    throw altered('bundle', `blob ${digest}, of event ${seq}, is missing, and no erasure accounts for it`);
  }
  return blobs;
}
