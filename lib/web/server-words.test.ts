import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { HOLE, ISSUE_WORDS } from '@/lib/core/issues';
import { parseInput } from '@/lib/core/parse-input';
import { loadConfig } from '@/lib/domain/config/load';
import chinese from './messages/zh/server-words.json';
import { inLanguage } from './server-words';

const SOURCES = ['lib', 'components']
  .flatMap((root) =>
    readdirSync(root, { recursive: true }).map((file) => `${root}/${file}`.replaceAll('\\', '/')),
  )
  .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|^lib\/(cli|sdk|settings|db|proof)\//.test(file))
  .map((file) => ({ file, text: readFileSync(file, 'utf8') }));

const inChinese = (message) => inLanguage('zh', { message });

function refusalOf(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

test('a schema’s issue has a kind and values, and plain words in both languages', () => {
  const schema = z.strictObject({
    count: z.int().min(1),
    name: z.string().max(3),
    role: z.enum(['read only', 'admin']),
    email: z.email(),
    tags: z.array(z.string()),
    reason: z.string(),
  });
  const input = { count: 0, name: 'long', role: 'x', email: 'x', tags: 1, extra: 1 };
  const { issues } = refusalOf(() => parseInput(schema, input)).details;
  expect(issues[0]).toMatchObject({ path: ['count'], kind: 'at_least', values: { limit: '1' } });
  expect(issues.map((issue) => [issue.message, inLanguage('zh', issue).text])).toEqual([
    ['must be at least 1', '不能小于 1'],
    ['must have at most 3 characters', '最多 3 个字符'],
    ['must be one of "read only", "admin"', '必须是以下之一："read only", "admin"'],
    ['must be an email address', '必须是电子邮件地址'],
    ['must be a list', '必须是列表'],
    ['is required', '必须填写'],
    ['unknown key "extra"', '未知的键 "extra"'],
  ]);
  expect(Object.values(ISSUE_WORDS).filter((words) => !(words in chinese))).toEqual([]);
});

test('a configuration’s problems are translated with their places and hints', () => {
  const yaml = 'tenant: t\ntools: [{ tool: pay, risk_level: hihg, executor: { kind: agent }, rulez: [] }]';
  const { text, whole } = inChinese(refusalOf(() => loadConfig(yaml, 'a.yaml')).message);
  expect(whole).toBe(true);
  expect(text).toContain('tools.pay.rulez：未知的键 "rulez"；是否想写“rules”？');
  expect(text).toContain('而不是 "hihg"；是否想写“high”？');
});

test('English that has no translation is never passed off as one, and a quoted name stays as it is', () => {
  expect(inChinese('must be something that nobody foresaw')).toEqual({ text: undefined, whole: false });
  expect(inChinese('This is not JSON: Unexpected token')).toEqual({
    text: '这不是有效的 JSON。',
    whole: false,
  });
  expect(inChinese('there is no tool "text"')).toEqual({ text: '没有工具“text”', whole: true });
});

const ZOD_METHOD = /\.(refine|regex|min|max|length|addIssue)$/;
const CHECKS = /^lib\/domain\/(config\/check-|executors\/|policy\/constraints)/;
const PROBLEM = /^(must|is|needs|has|takes|cannot|goes|does|there is|unknown) /;
const HINT = /didYouMean|hint|unstated/;

/** The sentences that a file gives to zod, and those of the configuration's checks, with a number in each hole. */
function validatorMessages({ file, text }) {
  const found = [];
  function visit(node) {
    if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) {
      const spans = node.templateSpans ?? [];
      const filled = spans.map(
        ({ expression, literal }) => (HINT.test(expression.getText()) ? '' : '7') + literal.text,
      );
      const said = (node.head ?? node).text + filled.join('');
      const { parent } = node;
      const isZods = ts.isCallExpression(parent)
        ? ZOD_METHOD.test(parent.expression.getText())
        : ts.isPropertyAssignment(parent) &&
          /^(message|error)$/.test(parent.name.getText()) &&
          PROBLEM.test(said);
      if (said.includes(' ') && (isZods || (CHECKS.test(file) && PROBLEM.test(said)))) found.push(said);
    }
    ts.forEachChild(node, visit);
  }
  if (CHECKS.test(file) || text.includes("from 'zod'"))
    visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  return found;
}

test('every validator’s message in the source has Chinese in messages/zh/server-words.json', () => {
  const messages = SOURCES.flatMap(validatorMessages);
  expect(messages.length).toBeGreaterThan(100);
  expect(messages.filter((message) => !inChinese(message).text)).toEqual([]);
});

/** The server builds these from parts, so they stand nowhere in the source. */
const ASSEMBLED = /have "action: read"$|which is not what you saw/;

test('every translated sentence is one that the server still says, and its translation has no other holes', () => {
  const source = SOURCES.map(({ text }) => text).join('\n');
  const isSaid = (english) => english.split(/\{[a-z]+\}/).every((words) => source.includes(words));
  expect(Object.keys(chinese).filter((english) => !isSaid(english) && !ASSEMBLED.test(english))).toEqual([]);
  for (const [english, translation] of Object.entries(chinese))
    for (const hole of translation.match(HOLE) ?? []) expect(english).toContain(hole);
});
