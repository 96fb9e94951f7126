import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, ROOT, say } from './run.js';

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

// npm writes its own list of what it installed last, so an interrupted install counts as none.
function isInstalled() {
  const record = join(ROOT, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

export function install() {
  if (isInstalled()) return;
  say('Installing dependencies');
  must('npm', [
    'install',
    '--no-save',
    '--ignore-scripts',
    '--include=dev',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
}
