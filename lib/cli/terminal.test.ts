import { expect, test } from 'vitest';
import { printable } from './terminal';

test('characters that steer a terminal or hide text are shown as escapes', () => {
  expect(printable('a\u001b[2J\r\n\u009b\u202e\u200b\u{e0041}')).toBe(
    String.raw`a\u001b[2J\u000d\u000a\u009b\u202e\u200b\udb40\udc41`,
  );
});

test('ordinary text in any script is left alone', () => {
  expect(printable('仓库 é 🚚')).toBe('仓库 é 🚚');
});

test('a line of JSON keeps its value', () => {
  const value = 'x\u007f\u202e\u{e0041}';
  expect(JSON.parse(printable(JSON.stringify(value)))).toBe(value);
});
