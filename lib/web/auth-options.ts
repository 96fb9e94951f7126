import type { AuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { looksLike } from '@/lib/auth/secrets';
import { signInWithPasskey } from '@/lib/services/people/passkeys/sign-in';
import { SESSION_SECONDS, signIn, signOut } from '@/lib/services/people/sign-in';
import { getGate } from './gate';
import { localLink } from './links';
import { cookieKey, SESSION_COOKIE } from './session';
import { ssoProvider } from './sso-provider';

/** The public address may be HTTPS while this request came straight to the port, where a secure cookie would be dropped. */
function cameOverHttps(headers: Headers, publicUrl: string): boolean {
  return headers.get('x-forwarded-proto') === 'https' || publicUrl === `https://${headers.get('host')}`;
}

export async function authOptions(request: Request): Promise<AuthOptions> {
  const gate = getGate();
  const secure = cameOverHttps(request.headers, gate.publicUrl);
  return {
    secret: await cookieKey(),
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    useSecureCookies: secure,
    cookies: {
      sessionToken: { name: SESSION_COOKIE, options: { httpOnly: true, sameSite: 'lax', path: '/', secure } },
    },
    providers: [
      Credentials({
        credentials: { email: {}, password: {}, tenant: {} },
        async authorize(credentials) {
          // next-auth would hand a thrown error's message to the browser.
          const prove = credentials && 'signature' in credentials ? signInWithPasskey : signIn;
          const secret = await prove(gate, credentials).catch((err: unknown) => {
            gate.logger.error({ err }, 'A sign-in failed.');
            throw new Error('unavailable');
          });
          return secret ? { id: secret } : null;
        },
      }),
      ...(gate.sso ? [ssoProvider(gate, gate.sso)] : []),
    ],
    callbacks: {
      signIn: ({ user }) => looksLike('session', user.id) || `/sign-in?error=${user.id}`,
      jwt: ({ token }) => ({ sub: token.sub }),
      session: ({ session }) => ({ expires: session.expires }),
      redirect: ({ url, baseUrl }) =>
        baseUrl + localLink(url.startsWith(`${baseUrl}/`) ? url.slice(baseUrl.length) : url),
    },
    events: { signOut: ({ token }) => (token?.sub ? signOut(gate, token.sub) : undefined) },
    logger: {
      error: (code) => gate.logger.warn({ code }, 'next-auth refused a request.'),
      warn: (code) => gate.logger.warn({ code }, 'next-auth warned.'),
    },
  };
}
