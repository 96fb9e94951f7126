import { type FieldIssue, isGateError } from '@/lib/core/errors';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { type AuditChoices, listChoices } from '@/lib/services/audit/search-calls';
import { pickSearch } from '@/lib/web/links';
import { load, type SearchParams } from '@/lib/web/page';
import { type Filter, FILTER_NAMES, ROWS_A_PAGE } from './address';

interface Searched<Found> {
  filter: Filter;
  cursor?: string;
  choices: AuditChoices;
  /** One of these two. A filter that is refused stays in the form, to be mended. */
  found?: Found;
  problem?: FieldIssue[];
}

export async function loadSearch<Found>(
  searchParams: SearchParams,
  search: (gate: Gate, person: Person, input: unknown) => Promise<Found>,
): Promise<Searched<Found>> {
  const given = await searchParams;
  const { cursor, ...filter } = pickSearch([...FILTER_NAMES, 'cursor'], (name) => given[name]);
  return load(async (gate, person) => {
    const asked = { filter, cursor, choices: await listChoices(gate, person) };
    try {
      return { ...asked, found: await search(gate, person, { ...filter, cursor, limit: ROWS_A_PAGE }) };
    } catch (error) {
      if (isGateError(error) && error.code === 'invalid_request')
        return { ...asked, problem: error.details.issues ?? [{ path: [], message: error.message }] };
      throw error;
    }
  });
}
