export interface Endpoint {
  host: string;
  port: number;
}

interface EgressEntry {
  host: string;
  subdomains: boolean;
  port?: number;
}

const ENTRY = /^(\*\.)?(\[[\da-f:.]+\]|[^\s:/?#@*\\[\]]+)(?::(\d{1,5}))?$/i;

export function endpointOf(url: string): Endpoint {
  const { hostname, port, protocol } = new URL(url);
  return { host: hostname, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}

/** Reads `host`, `host:port` or `*.domain`, spelling the host as a URL does. */
export function parseEgressEntry(entry: string): EgressEntry | undefined {
  const [, star, host, port] = ENTRY.exec(entry) ?? [];
  if (!host || !URL.canParse(`http://${host}:${port ?? 80}`)) return undefined;
  return {
    host: new URL(`http://${host}`).hostname,
    subdomains: Boolean(star),
    port: port === undefined ? undefined : Number(port),
  };
}

export function compileEgress(allow: string[]): (endpoint: Endpoint) => boolean {
  const entries = allow.flatMap((entry) => parseEgressEntry(entry) ?? []);
  return ({ host, port }) =>
    entries.some(
      (entry) =>
        (entry.port ?? port) === port &&
        (entry.subdomains ? host.endsWith(`.${entry.host}`) : host === entry.host),
    );
}

/** These names are loopback by definition, so that is known with no lookup. */
export const isLocalName = (host: string) => /(^|\.)localhost\.?$/.test(host);
