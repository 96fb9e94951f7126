import fc from 'fast-check';
import * as awkward from './awkward';
import { mutateText, mutateTree, pick, textEdit, treeEdit } from './mutate';
import { type Asking, onWire } from './send';
import type { World } from './world';

const WHO = ['agent', 'approver', 'auditor', 'admin', 'operator', 'nobody'];
/** They exist. No actor's own address or token is among them, so that none can lock itself out. */
const KNOWN = ['r1', 'r2', 's', 'q', 'c', 'shop', 'trial', 'up', 'note', 'look', 'ship', 'bank', 'bot'];

const header = fc.oneof(
  fc.tuple(
    fc.constant('content-type'),
    fc.constantFrom('', 'text/plain', 'multipart/form-data', 'application/json; charset=utf-16', ';;'),
  ),
  fc.tuple(
    fc.constantFrom(
      ...[
        'trisluice-tenant',
        'trisluice-run',
        'trisluice-step',
        'authorization',
        'accept',
        'content-encoding',
      ],
      ...['origin', 'anthropic-version', 'mcp-session-id', 'mcp-protocol-version', 'mcp-name'],
    ),
    fc.constantFrom(
      '',
      'r1',
      'a b',
      '%00',
      '\xff\xfe',
      '__proto__',
      'gzip',
      'Bearer tsl_',
      'x'.repeat(4_000),
    ),
  ),
);

export const requestEdit = fc.record({
  /** Which part of the request is changed. */
  part: fc.nat(),
  trees: fc.array(treeEdit, { minLength: 1, maxLength: 2 }),
  text: textEdit,
  header,
  cursor: awkward.cursor,
  date: awkward.date,
  timeZone: awkward.timeZone,
  escape: fc.constantFrom(
    '%',
    '%00',
    '%E0%A4%A',
    '%ED%A0%80',
    '%2F',
    '%25',
    '%ff',
    '/',
    '&&=',
    '&wait=-1',
    '&wait=1e-9',
  ),
});

/** A value for a field that the route's schema names: often one that fits it. */
function valueFor(name, schema, { trees: [edit], cursor, date, timeZone }) {
  if (name === 'cursor') return cursor;
  if (name === 'time_zone') return timeZone;
  if (JSON.stringify(schema).includes('"format":"date')) return date;
  if (schema.enum) return pick(schema.enum, edit.from);
  if (schema.type === 'boolean') return edit.from % 2 === 0;
  if (schema.type === 'integer' || schema.type === 'number') return edit.number;
  return edit.from % 4 === 0 ? pick(KNOWN, edit.at) : edit.text;
}

/** `fields` are the properties of the route's input schema. The parts that a request has most of are changed most. */
export function mutateRequest(world: World, route: string, valid: Asking, fields: object, edit) {
  const wire = (changes = {}) => onWire(world, route, { ...valid, ...changes });
  const edited = (tree) => edit.trees.reduce((each, one) => mutateTree(each, one, KNOWN), tree);
  const { at, from } = edit.text;
  const names = Object.keys(fields);
  const ways: [weight: number, () => ReturnType<typeof wire>][] = [
    [1, () => wire({ as: pick(WHO, at) })],
    [1, () => wire({ headers: { ...valid.headers, [edit.header[0]]: edit.header[1] } })],
    [1, () => ({ ...wire(), path: wire().path.replace(at % 2 ? '?' : /$/, (end) => edit.escape + end) })],
    [route.includes(':') ? 3 : 0, () => wire({ at: edited(valid.at) })],
    [valid.body ? 12 : 0, () => wire({ body: edited(valid.body) })],
    [route.startsWith('POST') ? 2 : 0, () => ({ ...wire(), body: mutateText(wire().body, edit.text) })],
    [
      names.length === 0 ? 0 : valid.body ? 3 : 15,
      () => {
        const chosen = [pick(names, at), pick(names, from)].slice(from % 2);
        const given = Object.fromEntries(chosen.map((name) => [name, valueFor(name, fields[name], edit)]));
        return wire(valid.body ? { body: { ...valid.body, ...given } } : { query: given });
      },
    ],
  ];
  return pick(
    ways.flatMap(([weight, way]) => Array(weight).fill(way)),
    edit.part,
  )();
}
