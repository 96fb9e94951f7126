import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '@/lib/settings/package-path';

/** A scratch folder, with a shell in which `trisluice` is on the PATH. */
export function openShell(env: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'trisluice-shell-'));
  symlinkSync(packagePath('bin/trisluice.js'), join(folder, 'trisluice'));
  const { HOME, PATH } = process.env;
  const whole = { HOME, PATH: `${folder}:${PATH}`, ...env };
  const sh = (command: string, { stdin = '', cwd = folder, ...more } = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      execFile('sh', ['-ec', command], { cwd, env: { ...whole, ...more } }, done)
        .stdin.on('error', () => undefined)
        .end(stdin);
    });
  return { folder, env: whole, sh, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
