import { getTranslations } from 'next-intl/server';
import { headers } from 'next/headers';
import { forbidden, notFound, redirect } from 'next/navigation';
import { ERROR_STATUS, isGateError } from '@/lib/core/errors';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { getGate } from './gate';
import { LINK_HEADER, localLink, pickSearch, signInLink } from './links';
import type { Section } from './navigation';
import { currentPerson } from './session';

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export async function requirePerson(): Promise<Person> {
  const person = await currentPerson();
  if (person) return person;
  redirect(signInLink(localLink((await headers()).get(LINK_HEADER))));
}

/** Runs services for a page. A refusal becomes the forbidden page, and an address that names nothing the not-found page. */
export async function load<Value>(read: (gate: Gate, person: Person) => Promise<Value>): Promise<Value> {
  const person = await requirePerson();
  try {
    return await read(getGate(), person);
  } catch (error) {
    const status = isGateError(error) ? ERROR_STATUS[error.code] : 500;
    if (status === 403) forbidden();
    if (status === 400 || status === 404 || (isGateError(error) && error.code === 'run_removed')) notFound();
    throw error;
  }
}

/** The named parameters of the page's address. */
export async function searchOf<Name extends string>(searchParams: SearchParams, ...names: Name[]) {
  const given = await searchParams;
  return pickSearch(names, (name) => given[name]);
}

/** The page's whole query, for a protocol that says how it is to be read. */
export async function queryOf(searchParams: SearchParams): Promise<string> {
  const given = Object.entries(await searchParams);
  return String(
    new URLSearchParams(
      given.flatMap(([name, values = []]) => [values].flat().map((value) => [name, value])),
    ),
  );
}

/** The `generateMetadata` of a page that is named for its section. */
export function titled(section: Section['name']) {
  return async () => ({ title: (await getTranslations('shell.sections'))(section) });
}
