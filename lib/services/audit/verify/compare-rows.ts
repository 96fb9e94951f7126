import type { Row } from '@/lib/queries/audit/tables';

export interface Table {
  name: string;
  key: string[];
  /** What the log says that it holds. Only the columns that these rows have are compared. */
  logged: Row[];
}

/** Whether `stored` is what `logged` would be, once written as JSON and read again. */
function isSame(logged: unknown, stored: unknown): boolean {
  if (logged === stored) return true;
  if (typeof logged !== 'object' || typeof stored !== 'object' || !logged || !stored) return false;
  if (Array.isArray(logged) || Array.isArray(stored)) {
    if (!Array.isArray(logged) || !Array.isArray(stored) || logged.length !== stored.length) return false;
    return logged.every((item, at) => isSame(item ?? null, stored[at]));
  }
  let members = 0;
  for (const name in logged) {
    const value = (logged as Row)[name];
    if (value === undefined) continue;
    members += 1;
    if (typeof value === 'object' && !Object.hasOwn(stored, name)) return false;
    if (!isSame(value, (stored as Row)[name])) return false;
  }
  return members === Object.keys(stored).length;
}

function holds(column: string, logged: unknown, stored: unknown): boolean {
  if (logged === undefined || logged === null) return stored === undefined || stored === null;
  if (column === 'state') {
    try {
      return isSame(logged, JSON.parse(stored as string));
    } catch {
      return false;
    }
  }
  if (isSame(logged, stored)) return true;
  const isTime = /_(at|until)$/.test(column) && (stored instanceof Date || typeof stored === 'string');
  return isTime && Date.parse(logged as string) === new Date(stored).getTime();
}

export const keyOf = (key: readonly string[], row: Row) => key.map((column) => String(row[column])).join(' ');

export const lacking = (table: string, key: string) => `the ${table} table lacks the row "${key}"`;

export function rowProblem(
  table: string,
  key: string,
  logged: Row | undefined,
  stored: Row,
): string | undefined {
  if (!logged) return `the ${table} table has the row "${key}", which is in no event`;
  for (const column in logged) {
    if (!holds(column, logged[column], stored[column]))
      return `in the ${table} table, ${column} of "${key}" is not what the log says`;
  }
  return undefined;
}

export function tableProblem({ name, key, logged }: Table, stored: Row[]): string | undefined {
  const unmatched = new Map(stored.map((row) => [keyOf(key, row), row]));
  for (const row of logged) {
    const id = keyOf(key, row);
    const found = unmatched.get(id);
    const problem = found ? rowProblem(name, id, row, found) : lacking(name, id);
    if (problem) return problem;
    unmatched.delete(id);
  }
  const [extra] = unmatched;
  return extra && rowProblem(name, extra[0], undefined, extra[1]);
}
