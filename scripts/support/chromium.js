import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// The headless shell is the same engine, and lighter.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** The browser that `TEST_CHROMIUM` names, or one on the PATH. With neither, Playwright uses its own. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.TEST_CHROMIUM || candidates.find((path) => existsSync(path));
}
