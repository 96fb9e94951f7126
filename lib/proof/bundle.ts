import { z } from 'zod';
import { digestOf } from '@/lib/core/hash';
import { Layout } from '@/lib/domain/parts/layouts';
import { Anchor } from './anchor';
import { Hex32, KeyId, Signature } from './signing';

const Erasure = z.strictObject({
  digest: Hex32,
  erased_at: z.iso.datetime(),
  actor: z.string(),
  reason: z.string(),
});
export type Erasure = z.infer<typeof Erasure>;

/** The gate's word that this was the whole run when it was exported. A seal alone would also hold for a shorter one. */
const Attestation = z.strictObject({
  format: z.literal('trisluice.export'),
  version: z.literal(1),
  tenant_id: z.string(),
  run_id: z.string(),
  seq: z.int().positive(),
  hash: Hex32,
  seal_digest: Hex32,
  blobs_digest: Hex32,
  layouts_digest: Hex32.optional(),
  configs_digest: Hex32,
  erasures_digest: Hex32,
  exported_at: z.iso.datetime(),
  key_id: KeyId,
  signature: Signature,
});

const salted = { digest: Hex32, salt: z.string().regex(/^[0-9a-f]{32}$/) };

/** One run, with all that it takes to check and replay it. docs/reference/bundles.md describes it. */
export const Bundle = z.strictObject({
  format: z.literal('trisluice.bundle'),
  version: z.literal([1, 2]),
  ...Anchor.shape,
  attestation: Attestation,
  /** Each is the text that its hash covers. */
  events: z.array(z.string()),
  blobs: z.array(
    z.union([
      z.strictObject({ ...salted, content: z.string() }),
      z.strictObject({ ...salted, layout: z.int().min(0) }),
    ]),
  ),
  /** In version 2, and only there. */
  layouts: z.array(Layout).optional(),
  erasures: z.array(Erasure),
  configs: z.array(
    z.strictObject({ version: z.int().positive(), config: z.string(), definitions: z.string() }),
  ),
});
export type Bundle = z.infer<typeof Bundle>;

/** The parts that no event's hash covers. */
export function attestedDigests(bundle: Pick<Bundle, 'seal' | 'blobs' | 'layouts' | 'configs' | 'erasures'>) {
  return {
    seal_digest: digestOf(bundle.seal),
    blobs_digest: digestOf(bundle.blobs.map(({ digest }) => digest)),
    ...(bundle.layouts && { layouts_digest: digestOf(bundle.layouts) }),
    configs_digest: digestOf(bundle.configs),
    erasures_digest: digestOf(bundle.erasures),
  };
}
