/** The one address at which passkeys work, and the name that they are made for. */
export interface RelyingParty {
  origin: string;
  rp_id: string;
}

const LOOPBACK = /^(127\.\d+\.\d+\.\d+|\[::1\])$/;
const IP_ADDRESS = /^([\d.]+|\[.*\])$/;

/** WebAuthn takes no IP address, and plain HTTP only at `localhost`, by which a loopback address is reached too. */
export function relyingParty(publicUrl: string): RelyingParty | undefined {
  const url = new URL(publicUrl);
  if (LOOPBACK.test(url.hostname)) url.hostname = 'localhost';
  const { origin, hostname, protocol } = url;
  const isSecure = protocol === 'https:' || /(^|\.)localhost$/.test(hostname);
  return isSecure && !IP_ADDRESS.test(hostname) ? { origin, rp_id: hostname } : undefined;
}

/** What a page needs to have its reader sign. */
export interface Signing {
  party?: RelyingParty;
  /** Those of the reader's passkeys that are confirmed. */
  credential_ids: string[];
}
