import fc from 'fast-check';

const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

export const key = fc.constantFrom(
  ...['__proto__', 'constructor', 'prototype', 'toString', 'valueOf', 'toJSON', 'hasOwnProperty', 'length'],
  ...['', 'a.b', '<<', '$ref', '0', '\0', '\ud800', '仓库', 'x_digest', 'k'.repeat(3_000)],
);

export const date = fc.constantFrom(
  ...[
    '0000-01-01',
    '0001-01-01',
    '0099-12-31',
    '1969-12-31',
    '2024-02-29',
    '2025-02-30',
    '2999-12-31',
    '9999-12-31',
  ].flatMap((day) => [
    day,
    `${day}T00:00:00Z`,
    `${day}T23:59:59.999999999Z`,
    `${day}T00:00:00+23:59`,
    `${day}T23:59:59-23:59`,
  ]),
  ...['2026-03-08T02:30', '2016-12-31T23:59:60Z', '+275760-09-13T00:00:00.000Z', 'infinity', 'yesterday'],
  `2026-01-01T00:00:00.${'1'.repeat(200)}Z`,
);

export const timeZone = fc.constantFrom(
  ...['Asia/Shanghai', 'asia/kathmandu', 'Australia/Lord_Howe', 'Pacific/Apia', 'Etc/GMT+12', 'Factory'],
  ...['+05:30', '-23:59', '+00', '\u221205:00', 'EST5EDT', 'Z', 'Mars/Olympus'],
);

export const number = fc.oneof(
  fc.constantFrom(0, -0, 1, -1, 2, 0.5, 1.5, 1e-7, 5e-324, 1e9, 1e12, 1e21, -1e21, Number.MAX_VALUE),
  fc.constantFrom(2 ** 15, 2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 2 ** 32, 2 ** 53 - 1, 2 ** 53, 8.64e15 + 1),
  fc.integer({ min: -5, max: 1_000 }),
);

export const text = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    'a\udc00',
    '\ufffd',
    '\ufeff',
    '\u202e',
    '\r\n',
    '\u2028',
    'İß',
  ),
  fc.constantFrom(
    '%',
    '%00',
    '%ff',
    '_',
    '\\',
    "'",
    '"',
    '.',
    '..',
    '/',
    '*',
    '?',
    '(',
    '[',
    '{',
    '=1+1',
    '<b>',
  ),
  fc.constantFrom(
    '{{',
    '{{}}',
    '{{params}}',
    '{a}',
    '$&',
    'null',
    'true',
    'NaN',
    '1e999',
    '0x10',
    '-1',
    '😀',
  ),
  fc.constantFrom(
    'http://',
    'http://[',
    'http://a:b@c.invalid:99999',
    'https://%ff:%ff@a.invalid',
    'smtp:',
    'smtp://a.invalid',
  ),
  fc
    .tuple(fc.constantFrom('x', '仓', '😀', '('), fc.constantFrom(64, 128, 200, 500, 2_000, 20_000))
    .map(([unit, count]) => unit.repeat(count)),
  key,
  date,
  fc.string({ unit: 'binary', maxLength: 12 }),
);

export const value = fc.oneof(
  text,
  number,
  fc.constantFrom(
    null,
    true,
    false,
    [],
    {},
    [null],
    [[]],
    [{}],
    { toString: 1, valueOf: 1 },
    nested(58),
    nested(70),
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

/** In the shapes that lists sort by, so that it is the parts that get judged. */
export const cursor = fc
  .oneof(
    number,
    text,
    fc.tuple(date, fc.constant('r')),
    fc.tuple(date, fc.constant('r'), fc.constant('s')),
    fc.array(text, { minLength: 2, maxLength: 3 }),
  )
  .map((parts) => Buffer.from(JSON.stringify(parts)).toString('base64url'));

/** What no serialiser would write. */
export const token = fc.oneof(
  fc.constantFrom(
    '1e999',
    '-0',
    '9007199254740993',
    '0.1234567890123456789',
    '010',
    '.inf',
    '1_0',
    '\\u0000',
    '\\ud800',
  ),
  fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    ': ',
    '"',
    "'",
    '\\',
    '\n',
    '\r',
    '\t',
    '  ',
    '#',
    '- ',
    '? ',
    '|',
    '>',
  ),
  fc.constantFrom(
    '&a ',
    '*a',
    '<<: *a\n',
    '!!binary ',
    '!!set ',
    '! ',
    '\n---\n',
    '%YAML 1.1\n---\n',
    '~',
    '\u00a0',
  ),
  text,
);
