import { _, Ajv, type CodeKeywordDefinition, type ErrorObject, type Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { LRUCache } from 'lru-cache';
import type { FieldIssue } from '@/lib/core/errors';
import { canonicalJson } from '@/lib/core/hash';
import type { Json, JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { spend, weightOf, withBudget } from './budget';
import { compilePattern } from './regex';
import { schemaIssue } from './schema-issue';

/** It may throw on parameters that it cannot judge. */
export type Validator = (params: JsonObject) => FieldIssue[];

export const ISSUES_SHOWN = 10;

// `url` is no format of the standard, and its expression backtracks badly.
const { url: _url, ...formats } = fullFormats;
const regExp = Object.assign((source: string) => compilePattern(source), { code: 'compilePattern' });
const OPTIONS: Options = { strict: false, logger: false, allErrors: true, ownProperties: true };

const DRAFTS = {
  '2020-12': { Compiler: Ajv2020, checker: new Ajv2020(OPTIONS) },
  '07': { Compiler: Ajv, checker: new Ajv(OPTIONS) },
};

function draftOf({ $schema, ...body }: JsonObject) {
  if ($schema === undefined) return DRAFTS[DRAFTS['2020-12'].checker.validateSchema(body) ? '2020-12' : '07'];
  if (/draft-0[67]\/schema/.test(String($schema))) return DRAFTS['07'];
  if (/2020-12\/schema/.test(String($schema))) return DRAFTS['2020-12'];
  throw new Error('"$schema" must name draft-04, draft-06, draft-07, 2019-09 or 2020-12');
}

/** Where the schema breaks its draft's own schema. */
export function schemaErrors(schema: JsonObject): ErrorObject[] {
  const { checker } = draftOf(schema);
  const { $schema: _draft, ...body } = schema;
  return checker.validateSchema(body) ? [] : (checker.errors ?? []);
}

/** Every version of a configuration is compiled whole, and most of its schemas are those of the last. */
const validators = new LRUCache<string, Validator>({
  maxSize: 4 * LIMITS.configBytes,
  sizeCalculation: (_validator, text) => text.length + 1000,
  memoMethod: (_text, _stale, { context }) => compileAnew(context as JsonObject),
});

/** Takes draft-07 or 2020-12, and throws if the schema is unusable. */
export function compileSchema(schema: JsonObject): Validator {
  return validators.memo(JSON.stringify(schema), { context: schema });
}

/** `warn` hears of what the validator would ignore. */
export function compileAnew(schema: JsonObject, warn?: (message: string) => void): Validator {
  const [error] = schemaErrors(schema);
  if (error) throw new Error(`${error.instancePath} ${schemaIssue(error, schema).message}`.trim());
  // The verdict of such a validator is a promise, which would pass for `true`.
  if (schema.$async) throw new Error('"$async" is not JSON Schema');

  // A compiler of its own keeps one schema's `$id` from meeting another's.
  const compiler = new (draftOf(schema).Compiler)({
    ...OPTIONS,
    ...(warn && { strictSchema: 'log', validateFormats: false, logger: { log: warn, warn, error: warn } }),
    // Deciding what to inline takes twice as long for each list within a list.
    inlineRefs: false,
    meta: false,
    validateSchema: false,
    formats,
    code: { regExp },
  });
  replaceKeywords(compiler);
  const validate = compiler.compile(schema);
  return (params) => {
    if (withBudget(() => validate(params))) return [];
    return (validate.errors ?? []).slice(0, ISSUES_SHOWN).map((found) => schemaIssue(found, params));
  };
}

/** A number as its shortest decimal: 19.99 is 1999 times ten to the power of -2. */
function decimalOf(value: number) {
  const [digits = '', exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = digits.split('.');
  return { digits: BigInt(`${whole}${fraction}`), power: Number(exponent) - fraction.length };
}

function isMultiple(unit: number, value: number): boolean {
  const [of, number] = [decimalOf(unit), decimalOf(value)];
  const scaled = ({ digits, power }: typeof of) =>
    digits * 10n ** BigInt(power - Math.min(of.power, number.power));
  return scaled(number) % scaled(of) === 0n;
}

/** Following a reference reads the value again, and copies the errors so far. */
const payForReference = (value: unknown, errors: number) => spend(16 + weightOf(value) / 4 + errors / 16);

function replaceKeywords(compiler: Ajv | Ajv2020): void {
  // The built-in keyword compares every pair of items.
  compiler.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    errors: false,
    error: { message: 'must not hold the same item twice' },
    validate(unique: boolean, items: Json[]) {
      if (unique) spend(4 * weightOf(items));
      return !unique || new Set(items.map(canonicalJson)).size === items.length;
    },
  });
  // The built-in keyword divides in binary, where 19.99 is no multiple of 0.01.
  compiler.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    errors: false,
    error: { message: ({ schema }) => `must be a multiple of ${schema}` },
    validate: (unit: number, value: number) => (spend(20), isMultiple(unit, value)),
  });
  // A schema that refers to itself from two branches doubles its work at each level of the value.
  for (const keyword of ['$ref', '$dynamicRef', '$recursiveRef']) {
    const definition = compiler.getKeyword(keyword) as CodeKeywordDefinition | false;
    if (!definition) continue;
    const { code } = definition;
    definition.code = (context) => {
      const { gen, data } = context;
      gen.code(_`${gen.scopeValue('func', { ref: payForReference })}(${data}, errors)`);
      code(context);
    };
  }
}
