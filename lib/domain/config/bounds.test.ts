import { expect, test } from 'vitest';
import { CONFIG_BOUNDS, nameOf } from '@/scripts/docs/bounds';
import { fullConfig } from '@/e2e/support/fuzz/full-config';
import { loadConfig } from './load';

const place = { url: 'http://target.invalid', host: 'target.invalid' };

/** The mappings in which the bound's key may stand. */
function holdersOf(value, [part, ...rest]) {
  if (rest.length === 0) return value ? [value] : [];
  return (part === 0 ? (value ?? []) : [value?.[part]]).flatMap((member) => holdersOf(member, rest));
}

test.each(CONFIG_BOUNDS.map((bound) => [nameOf(bound), bound.when.kind ?? '', bound.most, bound]))(
  '%s %s may be %d, and no more',
  (_name, kind, most, { path }) => {
    const config = structuredClone(fullConfig('acme', place, place));
    config.tools.push({ tool: 'run', action: 'read', executor: { kind: 'command', command: ['true'] } });
    config.tools.push({ tool: 'db', executor: { kind: 'sql', url: 'postgres://agent@target.invalid/shop' } });
    config.tools.find(({ limits }) => limits).limits[0].then = 'require_approval';
    config.contexts[0].prices = { '*': { input: 1, output: 1 } };
    config.alert_rules = [{ kind: 'frequent_recoveries' }];
    config.retention ??= {};
    const holderIn = (root) => holdersOf(root, path).find((holder) => !kind || holder.kind === kind);
    const load = (value) => {
      holderIn(config)[path.at(-1)] = value;
      return loadConfig(JSON.stringify(config), 'gate.json');
    };
    expect(holdersOf(load(most), path).map((holder) => holder[path.at(-1)])).toContain(most);
    expect(() => load(most + 1)).toThrow(`${path.at(-1)}: must be at most ${most}`);
  },
);
