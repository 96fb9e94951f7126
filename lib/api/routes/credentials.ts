import { Which } from '@/lib/services/credentials/which';
import { staffRoute } from '@/lib/api/route';
import { listCredentials } from '@/lib/services/credentials/list';
import { revokeCredential } from '@/lib/services/credentials/revoke';
import { setCredential, SetCredential } from '@/lib/services/credentials/set';

export const credentialRoutes = [
  staffRoute({
    method: 'GET',
    path: '/credentials',
    summary: 'List the credentials, without their values',
    handle: ({ gate, who }) => listCredentials(gate, who),
  }),
  staffRoute({
    method: 'POST',
    path: '/credentials',
    summary: 'Set or replace a credential',
    input: SetCredential,
    handle: ({ gate, who, body }) => setCredential(gate, who, body),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/credentials/:name',
    summary: 'Revoke a credential',
    input: Which,
    handle: ({ gate, who, path, query }) => revokeCredential(gate, who, { ...query, ...path }),
  }),
];
