import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from './settings';

const EXAMPLE = readFileSync(new URL('job.yaml', import.meta.url), 'utf8');

function read(text) {
  const folder = mkdtempSync(join(tmpdir(), 'trisluice-job-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'job.yaml'), text);
  return readSettings(join(folder, 'job.yaml'));
}

test.each(['\r', '\r\n'])('lines may end in %j', (ending) => {
  expect(read(EXAMPLE.replaceAll('\n', ending))).toEqual(read(EXAMPLE));
});

test.each([
  ['', 'job.yaml is empty'],
  ['# To do\n', 'holds only comments'],
  ['resource: a\nresource: b\n', /job\.yaml: .* at line 2/],
])('%j is refused with its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
