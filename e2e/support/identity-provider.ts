import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

/** A real OIDC provider on loopback. It signs in whoever `state.account` is, with no form. */
export async function startProvider() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const state = { account: { sub: '' } as { sub: string } & Record<string, unknown> };

  function serveClient(gateUrl: string) {
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: 'gate',
          client_secret: 'gate-secret',
          redirect_uris: [`${gateUrl}/api/auth/callback/sso`],
        },
      ],
      claims: { email: ['email', 'email_verified'], profile: ['groups'] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, accountId) => ({ accountId, claims: () => state.account }),
    });
    const answer = provider.callback();
    server.on('request', async (request, response) => {
      if (!request.url?.startsWith('/interaction/')) return answer(request, response);
      const accountId = state.account.sub;
      const grant = new provider.Grant({ accountId, clientId: 'gate' });
      grant.addOIDCScope('openid email profile');
      await provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    });
  }

  const env = {
    TRISLUICE_OIDC_ISSUER: issuer,
    TRISLUICE_OIDC_CLIENT_ID: 'gate',
    TRISLUICE_OIDC_CLIENT_SECRET: 'gate-secret',
  };
  return { env, state, serveClient, close: () => void server.close().closeAllConnections() };
}
