import type { Argument, Command, Option } from 'commander';
import { readdirSync, readFileSync } from 'node:fs';
import { routes as ROUTES } from '@/lib/api/routes/all';
import { createProgram } from '@/lib/cli/program';
import { ERROR_STATUS } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { CALL_CODES, CALL_STATUSES } from '@/lib/core/vocabulary';
import { packagePath } from '@/lib/settings/package-path';
import { appEnvironment } from '@/lib/settings/apps';
import { proofEnvironment } from '@/lib/settings/proof';
import { proxyEnvironment } from '@/lib/settings/proxy';
import { pushEnvironment } from '@/lib/settings/push';
import { generalEnvironment } from '@/lib/settings/settings';
import { ssoEnvironment } from '@/lib/settings/sso';
import { traceEnvironment } from '@/lib/settings/traces';
import { type Bound, nameOf, ROUTE_BOUNDS } from './bounds';
import { code, figure, partOf, type Source, WRITTEN } from './fill-tables';

const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function spell(argument: Argument): string {
  const name = argument.argChoices?.join('|') ?? argument.name().toUpperCase();
  const all = argument.variadic ? `${name}...` : name;
  return argument.required ? all : `[${all}]`;
}

function describe({ flags, description, argChoices, defaultValue, mandatory }: Option): string {
  const notes = [
    mandatory && 'required',
    argChoices?.map(code).join(', '),
    defaultValue !== undefined && `default: ${code(String(defaultValue))}`,
  ].filter(Boolean);
  const usage = code(flags.replace(/<(.*)>/, (_, value: string) => value.toUpperCase()));
  return [usage, description, notes.length > 0 && `(${notes.join('; ')})`].filter(Boolean).join(' ');
}

function commandRows(command: Command, words: string[] = []): string[][] {
  const usage = [...words, ...command.registeredArguments.map(spell)].join(' ') || command.name();
  const row = [code(usage), sentence(command.description()), command.options.map(describe).join('<br>')];
  const onlyGroups = command.commands.length > 0 && command.options.length === 0;
  return [
    ...(onlyGroups ? [] : [row]),
    ...command.commands.flatMap((child) => commandRows(child, [...words, child.name()])),
  ];
}

export const commands: Source = () => ({
  head: ['Command', 'What it does', 'Options'],
  rows: commandRows(createProgram()),
});

/** The linter lets only `lib/settings` read the environment, so its source names every variable. */
function variables(): string[] {
  const text = readdirSync(packagePath('lib/settings'))
    .filter((file) => !file.endsWith('.test.ts'))
    .map((file) => readFileSync(packagePath(`lib/settings/${file}`), 'utf8'))
    .join();
  return [...new Set([...Object.keys(DECLARED), ...(text.match(/\bTRISLUICE_\w+/g) ?? [])])];
}

const DECLARED = Object.fromEntries(
  [
    generalEnvironment,
    appEnvironment,
    proofEnvironment,
    proxyEnvironment,
    pushEnvironment,
    ssoEnvironment,
    traceEnvironment,
  ].flatMap((schema) => Object.entries(schema.shape)),
);

function defaultOf(variable: string): string {
  const value = String(DECLARED[variable]?.safeParse(undefined).data ?? '');
  return value && code(value);
}

export const settings: Source = (part, parts) => ({
  head: ['Variable', 'Meaning', 'Default'],
  rows: variables()
    .filter((name) => partOf(name, parts) === part)
    .map((name) => [code(name), WRITTEN, defaultOf(name)]),
});

export const routes: Source = (part) => ({
  head: ['Route', 'What it does'],
  rows: ROUTES.filter(({ caller }) => caller === part).map(({ method, path, summary }) => [
    code(`${method} ${path}`),
    summary,
  ]),
});

export const statuses: Source = () => ({
  head: ['Status', 'Meaning', 'Did it take effect?'],
  rows: CALL_STATUSES.map((status) => [code(status), WRITTEN, WRITTEN]),
});

export const callCodes: Source = () => ({
  head: ['Code', 'Meaning'],
  rows: Object.entries(CALL_CODES).map(([name, meaning]) => [code(name), meaning]),
});

/** Names with the same value share a row. */
function grouped(pairs: [name: string, value: string][]): [names: string, value: string][] {
  return [...new Set(pairs.map(([, value]) => value))].map((value) => {
    const names = pairs.filter(([, own]) => own === value).map(([name]) => code(name));
    return [[...new Set(names)].join(', '), value];
  });
}

export const errors: Source = () => ({
  head: ['Status', 'Codes'],
  rows: grouped(Object.entries(ERROR_STATUS).map(([name, status]) => [name, String(status)]))
    .map(([names, status]) => [status, names])
    .sort(),
});

export const limits: Source = () => ({
  head: ['Of', 'At most', 'Past it'],
  rows: Object.entries(LIMITS).map(([name, most]) => [WRITTEN, `${figure(most)} <!-- ${name} -->`, WRITTEN]),
});

const UNITS = { maxLength: ' characters', maxItems: ' items', maximum: '' };

/** The table of `limits` has it already. */
function isGeneral(route: string, { path, keyword, most }: Bound): boolean {
  if (path[0] === 'cursor' || (path[0] === 'limit' && most === LIMITS.pageItems)) return true;
  const general: number[] = [LIMITS.idChars, LIMITS.nameChars, LIMITS.textChars];
  if (route.startsWith('GET')) general.push(LIMITS.searchChars);
  return keyword === 'maxLength' && general.includes(most);
}

export const fieldLimits: Source = () => ({
  head: ['Route', 'At most'],
  rows: ROUTE_BOUNDS.flatMap(([route, bounds]) => {
    const own = bounds.filter((bound) => !isGeneral(route, bound));
    const groups = grouped(own.map((bound) => [nameOf(bound), figure(bound.most) + UNITS[bound.keyword]]));
    return own.length > 0 ? [[code(route), groups.map((group) => group.join(': ')).join('<br>')]] : [];
  }),
});
