import { withSearch, type Search } from './links';

/** The tab that the address names, or else the first, with a link to each. */
export function tabsOf<Name extends string>(
  path: string,
  names: readonly [Name, ...Name[]],
  asked: string | undefined,
  labelOf: (name: Name) => string,
  kept: Search = {},
) {
  const tab = names.find((name) => name === asked) ?? names[0];
  const tabs = names.map((name) => ({
    href: withSearch(path, { ...kept, tab: name === names[0] ? undefined : name }),
    label: labelOf(name),
    current: name === tab,
  }));
  return { tab, tabs };
}
