import type { Database } from '@/lib/db/database';
import { groupStart, Layout, LAYOUT_GROUP, Layouts } from '@/lib/domain/parts/layouts';

interface Stream {
  tenant_id: string;
  stream_id: string;
}

type Row = { number: number; entries: string };

const OF_STREAM = 'FROM layouts WHERE tenant_id = $1 AND stream_id = $2';

/** One that cannot be read is left out, so that the blobs which need it show as altered. */
function parsed(rows: Row[]): Map<number, Layout> {
  const layouts = new Map<number, Layout>();
  for (const { number, entries } of rows) {
    try {
      layouts.set(number, Layout.parse(JSON.parse(entries)));
    } catch {
      continue;
    }
  }
  return layouts;
}

export async function readLayouts({ pool }: Database, stream: Stream, from = 0, to = 2 ** 31 - 1) {
  const { rows } = await pool.query<Row>({
    name: 'read_layouts',
    text: `SELECT number, entries ${OF_STREAM} AND number BETWEEN $3 AND $4 ORDER BY number`,
    values: [stream.tenant_id, stream.stream_id, from, to],
  });
  return parsed(rows);
}

/** A layout, with the others of its group. */
export async function readLayoutGroup(db: Database, stream: Stream, number: number): Promise<Layouts> {
  const from = groupStart(number);
  return new Layouts(await readLayouts(db, stream, from, from + LAYOUT_GROUP - 1));
}

/** The number of the next layout, and those that it may draw on. */
export async function readLatestLayouts({ pool }: Database, stream: Stream) {
  const { rows } = await pool.query<Row>({
    name: 'latest_layouts',
    text: `SELECT number, entries ${OF_STREAM}
      AND number >= (SELECT max(number) / ${LAYOUT_GROUP} * ${LAYOUT_GROUP} ${OF_STREAM}) ORDER BY number`,
    values: [stream.tenant_id, stream.stream_id],
  });
  return { next: (rows.at(-1)?.number ?? -1) + 1, layouts: parsed(rows) };
}
