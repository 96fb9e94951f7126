const INHERITED = ['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TMPDIR', 'LANG', 'LC_ALL', 'TZ'];

/** What a program needs in order to start, and none of the gate's own settings or secrets. */
export function childEnvironment(): Record<string, string> {
  const inherited: Record<string, string> = {};
  for (const name of INHERITED) {
    const value = process.env[name];
    if (value !== undefined) inherited[name] = value;
  }
  return inherited;
}

/** What a placeholder in an MCP client's file stands for. */
export function clientVariable(name: string): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name] : undefined;
}

/** The examples are the operator's own programs, and read a model's name and key from the environment. */
export function exampleEnvironment(more: Record<string, string>): NodeJS.ProcessEnv {
  return { ...process.env, ...more };
}

/** A replayed agent keeps its own settings, and loses every way to the real gate. */
export function replayEnvironment({
  url,
  key,
  runId,
}: {
  url: string;
  key: string;
  runId: string;
}): NodeJS.ProcessEnv {
  return {
    ...process.env,
    TRISLUICE_URL: url,
    TRISLUICE_KEY: key,
    TRISLUICE_RUN: runId,
    TRISLUICE_TOKEN: undefined,
    // The providers' own clients read these.
    OPENAI_BASE_URL: `${url}/api/v1/openai`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: `${url}/api/v1/anthropic`,
    ANTHROPIC_API_KEY: key,
  };
}

const PROVIDER_URLS = { openai: 'https://api.openai.com/v1', anthropic: 'https://api.anthropic.com' };

/** Where an evaluated agent's model is: where its provider's own client would look, or else behind a gate's proxy. */
export function liveProvider(
  provider: keyof typeof PROVIDER_URLS,
): { url: string; key?: string } | undefined {
  const prefix = provider.toUpperCase();
  const {
    [`${prefix}_BASE_URL`]: url,
    [`${prefix}_API_KEY`]: key,
    TRISLUICE_URL,
    TRISLUICE_KEY,
  } = process.env;
  if (url || key) return { url: url || PROVIDER_URLS[provider], key };
  if (!TRISLUICE_URL || !TRISLUICE_KEY) return undefined;
  return { url: `${TRISLUICE_URL.replace(/\/+$/, '')}/api/v1/${provider}`, key: TRISLUICE_KEY };
}
