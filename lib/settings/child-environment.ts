const POSIX = ['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TMPDIR', 'LANG', 'LC_ALL', 'TZ'];
const WINDOWS = ['SYSTEMROOT', 'COMSPEC', 'PATHEXT', 'TEMP', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'];

/** What a program needs in order to start, and none of the gate's own settings or secrets. */
export function childEnvironment(): Record<string, string> {
  const inherited: Record<string, string> = {};
  for (const name of [...POSIX, ...WINDOWS]) {
    const value = process.env[name];
    if (value !== undefined) inherited[name] = value;
  }
  return inherited;
}
