import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A folder of `lib` imports only from the rows above its own. */
const ROWS = [
  ['core'],
  ['domain'],
  ['views'],
  ['proof'],
  ['replay'],
  ['sdk'],
  ['settings', 'threads'],
  ['db', 'network'],
  ['log', 'auth', 'outbound'],
  ['executors', 'channels'],
  ['runtime'],
  ['queries'],
  ['services'],
  ['api', 'mcp', 'web'],
  ['cli'],
];
const PURE = ['core', 'domain', 'views', 'proof', 'replay'];

function importRules(folder, row) {
  const closed = ROWS.slice(row)
    .flat()
    .filter((other) => other !== folder);
  const patterns = [
    { regex: '^@/(app|components|examples)/', message: '`lib` does not import what is built on it.' },
    { regex: '^\\.\\./', message: 'Leave a directory through `@/lib/…`, so that the layers can be checked.' },
  ];
  if (closed.length > 0) {
    const message = `\`${folder}\` imports only from the rows above its own.`;
    patterns.push({ regex: `^@/lib/(${closed.join('|')})(/|$)`, message });
  }
  if (folder !== 'web') patterns.push({ regex: '^next($|[/-])', message: 'Only `web` imports Next.' });
  if (PURE.includes(folder)) {
    const regex = '^(pg|undici|node:(fs|net|http|https|dns|child_process|timers))($|/)';
    patterns.push({ regex, message: `\`${folder}\` knows no database, clock or network.` });
  }
  return {
    files: [`lib/${folder}/**`],
    ignores: ['**/*.test.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

/** An executor's kind, as `executor.kind` or as a step's `executor`. */
const executorKind = (at) =>
  `:matches(${['', '.expression']
    .flatMap((inner) =>
      ['name', 'property.name', 'object.name', 'object.property.name'].map((end) => [inner, end]),
    )
    .map(([inner, end]) => {
      const ofKind = end.startsWith('object') ? `[${at}${inner}.property.name='kind']` : '';
      return `[${at}${inner}.${end}='executor']${ofKind}`;
    })})`;
/** The kinds whose names mean nothing else here, however the value was come by. */
const KIND_NAME = '/^(http|mcp|slack|feishu|dingtalk|wecom|email|webhook)$/';
const KIND_COMPARISONS = [
  `BinaryExpression[operator=/^[!=]==$/]${executorKind('left')}[right.type='Literal']`,
  `BinaryExpression[operator=/^[!=]==$/]${executorKind('right')}[left.type='Literal']`,
  `SwitchStatement${executorKind('discriminant')}`,
  `BinaryExpression[operator=/^[!=]==$/] > Literal[value=${KIND_NAME}]`,
  `SwitchCase > Literal.test[value=${KIND_NAME}]`,
];
const ASK_THE_TABLE = {
  selector: `:matches(${KIND_COMPARISONS})`,
  message:
    'Ask the table what a kind can do: `lib/domain/executors/kinds.ts` or `lib/domain/watch/channel-kinds.ts`.',
};

const SQL_TEXT = String.raw`/\b(SELECT\s|INSERT INTO\s|DELETE FROM\s|UPDATE \w+ SET\s|WHERE\s)/`;
const SQL_USES = [
  `Literal[value=${SQL_TEXT}]`,
  `TemplateElement[value.raw=${SQL_TEXT}]`,
  'Identifier[name=/^.(query|execute)Raw/]',
  "MemberExpression:matches([object.name='pool'], [object.property.name='pool'])",
  "ImportDeclaration[source.value='@/lib/queries/sql']",
];
const NO_SQL = [
  {
    selector: `:matches(${SQL_USES})`,
    message: 'Use Prisma, or put the SQL in `lib/queries` with its "Raw:" reason.',
  },
  {
    selector: "Property[key.name='contains']",
    message: 'Look inside stored text through `lib/queries/json-text.ts`.',
  },
];

export default defineConfig(
  globalIgnores([
    '.bench',
    '.clients',
    '.dev',
    '.next',
    'dist',
    'practice',
    'lib/db/generated',
    'test-results',
    'playwright-report',
    'next-env.d.ts',
  ]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      'no-undef': 'off',
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['bin/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['app/**', 'components/**'], ...reactHooks.configs.flat.recommended },
  {
    files: ['app/**', 'components/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          name: '@tanstack/react-query',
          importNames: ['useMutation'],
          message: 'Use `useSend`, which sends a double press once.',
        },
      ],
    },
  },
  ROWS.flatMap((folders, row) => folders.map((folder) => importRules(folder, row))),
  {
    files: ['lib/**', 'app/**', 'components/**'],
    ignores: ['lib/settings/**', 'lib/sdk/**', '**/*.test.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only `lib/settings` reads the environment.' },
      ],
    },
  },
  {
    files: ['lib/**', 'app/**', 'components/**'],
    ignores: ['lib/{domain/executors,executors,channels}/*/**', '**/*.test.ts'],
    rules: { 'no-restricted-syntax': ['error', ASK_THE_TABLE] },
  },
  {
    files: ['lib/{services,api,web,mcp}/**', 'app/**'],
    ignores: ['**/*.test.ts'],
    rules: { 'no-restricted-syntax': ['error', ASK_THE_TABLE, ...NO_SQL] },
  },
  {
    files: ['examples/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '(^@/|/lib/)', message: 'Examples use the SDK and the public interfaces.' }] },
      ],
    },
  },
);
