import type { LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { promisify } from 'node:util';
import { reachFor, type Send, TIMEOUT_MS, type Undelivered } from '@/lib/channels/channel';
import { checkedLookup } from '@/lib/outbound/egress';

/** How nodemailer tells of refused recipients, in its answer, and in its error if none was accepted. */
interface MailAnswer {
  accepted?: unknown[];
  rejectedErrors?: { recipient?: string; response?: string; responseCode?: number }[];
}

export const email: Send = async (to, { title, lines }) => {
  const { protocol, hostname, port, username, password } = new URL(to.url);
  const name = hostname.replace(/^\[|\]$/g, '');
  const lookUp = promisify(checkedLookup(reachFor(to)));
  const host = isIP(name) ? name : ((await lookUp(name, { all: true })) as LookupAddress[])[0]?.address;
  const secure = protocol === 'smtps:';
  const auth = username
    ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) }
    : undefined;
  const { createTransport } = await import('nodemailer');
  const transport = createTransport({
    host,
    port: Number(port) || (secure ? 465 : 587),
    secure,
    auth,
    // A password never travels in the clear.
    requireTLS: auth !== undefined,
    tls: { servername: isIP(name) ? undefined : name },
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  const text = lines.map(({ text, url }) => `${text}\n${url}`).join('\n\n');
  const headers = { 'Auto-Submitted': 'auto-generated' };
  const answer: MailAnswer = await transport
    .sendMail({ from: to.from, to: to.to, subject: title, text, headers })
    .catch((error: MailAnswer) => (error.rejectedErrors ? error : Promise.reject(error)));
  return refusedIn(answer);
};

/** In SMTP a 4xx reply means "not now", and a 5xx reply "never". */
function refusedIn({ accepted = [], rejectedErrors = [] }: MailAnswer): Undelivered | undefined {
  if (rejectedErrors.length === 0) return undefined;
  const named = (forGood: boolean) =>
    rejectedErrors.flatMap(({ recipient, responseCode = 0 }) =>
      recipient && responseCode >= 500 === forGood ? recipient : [],
    );
  return {
    error: rejectedErrors.map(({ recipient, response }) => `${recipient}: ${response}`).join('; '),
    recipients: { accepted: accepted.length, deferred: named(false), refused: named(true) },
  };
}
