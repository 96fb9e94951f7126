import type { AdminPayloads } from '@/lib/domain/admin-events';
import { msOfDays, PERIOD_KEYS, type Removable, type Retention } from '@/lib/domain/config/retention';
import type { SealKey } from './keys';
import type { Span } from './merkle';
import { isSignedBy, type Signer } from './signing';

const REMOVES = { content_removed: 'content', runs_removed: 'runs' } as const satisfies Record<
  string,
  Removable
>;
type NoticeType = keyof typeof REMOVES;

/** The signature covers where and when it is logged, so it is good nowhere else. */
interface Place {
  tenant_id: string;
  seq: number;
  ts: string;
}

/** An event of a tenant's own stream that says what went by retention. */
export type RemovalNotice<Type extends NoticeType = NoticeType> = {
  [T in Type]: Place & { event_type: T; payload: AdminPayloads[T] };
}[Type];

export const isNotice = (event: { event_type?: unknown }): event is RemovalNotice =>
  typeof event.event_type === 'string' && Object.hasOwn(REMOVES, event.event_type);

const statementOf = ({ tenant_id, seq, ts }: Place, event_type: NoticeType, payload: object) => ({
  format: 'trisluice.removal',
  version: 1,
  tenant_id,
  seq,
  ts,
  event_type,
  payload,
});

export function signNotice<Type extends NoticeType>(
  signer: Signer,
  place: Place,
  event_type: Type,
  unsigned: Omit<AdminPayloads[Type], 'key_id' | 'signature'>,
) {
  const said = { ...unsigned, key_id: signer.key_id };
  return { event_type, payload: { ...said, signature: signer.sign(statementOf(place, event_type, said)) } };
}

/** Nothing later than this may go under the notice. */
export const cutoffOf = ({ ts, payload }: RemovalNotice) => Date.parse(ts) - msOfDays(payload.days);

/** Until this finds nothing, the payload may have any shape. */
export function forgeryIn(notice: RemovalNotice, keys: SealKey[]): string | undefined {
  const { signature, ...said } = { ...notice.payload };
  const key = keys.find(({ key_id }) => key_id === said.key_id);
  const isSigned = key && isSignedBy(key.public_key, statementOf(notice, notice.event_type, said), signature);
  return isSigned ? undefined : 'is not signed by the key that seals the log';
}

/** `retention` is that of the version which the notice names. */
export function breachIn(notice: RemovalNotice, retention: Retention = {}): string | undefined {
  const { days, config_version, active_at } = notice.payload;
  if (retention[PERIOD_KEYS[REMOVES[notice.event_type]]] !== days)
    return `gives a period that configuration version ${config_version} does not set`;
  return Date.parse(active_at) <= cutoffOf(notice) ? undefined : 'names a run that was not yet old enough';
}

/** Places in a tree, as a notice lists them. */
export function packPositions(positions: number[]): number[] {
  const packed: number[] = [];
  let end = 0;
  for (const position of positions.toSorted((a, b) => a - b)) {
    if (position > end || packed.length === 0) packed.push(position - end, 1);
    else packed.push((packed.pop() as number) + 1);
    end = position + 1;
  }
  return packed;
}

export function unpackPositions(packed: number[]): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < packed.length; at += 2) {
    const from = (spans.at(-1)?.to ?? 0) + (packed[at] ?? 0);
    spans.push({ from, to: from + (packed[at + 1] ?? 0) });
  }
  return spans;
}
