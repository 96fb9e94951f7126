import type { ErrorObject } from 'ajv';
import type { FieldIssue } from '@/lib/core/errors';
import {
  formatIssue,
  type Issue,
  type IssueKind,
  issueOf,
  listed,
  tooFew,
  typeIssue,
} from '@/lib/core/issues';
import { isJsonObject, type Json } from '@/lib/core/json';

/** An issue is stored, and an agent chooses the names. */
const NAME_CHARS = 500;
const clipped = (name: string) => name.slice(0, NAME_CHARS).toWellFormed();

function pathOf(pointer: string, root: Json): FieldIssue['path'] {
  let value: Json | undefined = root;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      if (Array.isArray(value)) {
        value = value[Number(key)];
        return Number(key);
      }
      value = isJsonObject(value) ? value[key] : undefined;
      return clipped(key);
    });
}

const BOUNDS: Record<string, IssueKind> = {
  minimum: 'at_least',
  exclusiveMinimum: 'more_than',
  maximum: 'at_most',
  exclusiveMaximum: 'less_than',
  maxLength: 'too_long',
  maxItems: 'too_many',
  maxProperties: 'too_many',
  items: 'too_many',
  additionalItems: 'too_many',
  unevaluatedItems: 'too_many',
};

function wording({ keyword, params }: ErrorObject): Issue {
  switch (keyword) {
    case 'required':
      return issueOf('required');
    case 'additionalProperties':
    case 'unevaluatedProperties':
    case 'false schema':
      return issueOf('not_accepted');
    case 'type':
      return typeIssue(String(params.type).split(','));
    case 'enum':
      return issueOf('one_of', { values: listed(params.allowedValues) });
    case 'const':
      return issueOf('equal', { value: listed([params.allowedValue]) });
    case 'minLength':
      return tooFew('too_short', params.limit);
    case 'minItems':
    case 'minProperties':
      return tooFew('too_few', params.limit);
    case 'multipleOf':
      return issueOf('multiple_of', { divisor: params.multipleOf });
    case 'pattern':
      return issueOf('pattern', { pattern: params.pattern });
    case 'format':
      return formatIssue(params.format);
    case 'uniqueItems':
      return issueOf('repeats');
    case 'contains':
      return issueOf('lacks_item');
    case 'dependencies':
    case 'dependentRequired':
      return issueOf('needs_keys', { keys: params.deps, key: params.property });
    case 'anyOf':
    case 'oneOf':
    case 'not':
    case 'if':
      return issueOf('no_form');
    default: {
      const bound = BOUNDS[keyword];
      return bound ? issueOf(bound, { limit: params.limit }) : issueOf('invalid');
    }
  }
}

/** Puts a validator's error at the field that it concerns, with what would be accepted there. */
export function schemaIssue(error: ErrorObject, root: Json): FieldIssue {
  const { instancePath, keyword, params } = error;
  const key =
    keyword === 'required'
      ? params.missingProperty
      : (params.additionalProperty ?? params.unevaluatedProperty);
  return {
    path: [...pathOf(instancePath, root), ...(key === undefined ? [] : [clipped(key)])],
    ...wording(error),
  };
}
