import { staffRoute } from '@/lib/api/route';
import { Page } from '@/lib/core/wire';
import { readMatrix, ReadMatrix } from '@/lib/services/config/access-matrix';
import { applyConfig, applyConfigInput } from '@/lib/services/config/apply-config';
import { confirmChange, rejectChange } from '@/lib/services/config/changes/decide-change';
import { getChange, listChanges, ListChanges } from '@/lib/services/config/changes/list-changes';
import { proposeChange, ProposeChange } from '@/lib/services/config/changes/propose-change';
import { listContexts, previewContext } from '@/lib/services/config/contexts';
import { listHistory, ListHistory } from '@/lib/services/config/entry-history';
import { exportConfig, exportPolicy } from '@/lib/services/config/export-config';
import { listCredentials } from '@/lib/services/config/list-credentials';
import {
  listRegistrations,
  ListRegistrations,
  listRetiredTools,
  Search,
} from '@/lib/services/config/list-registrations';
import { checkServer, getServer } from '@/lib/services/config/servers/get-server';
import { listServerTools } from '@/lib/services/config/servers/list-server-tools';
import { listServers } from '@/lib/services/config/servers/list-servers';
import {
  AcceptDrift,
  AddServer,
  planAcceptance,
  planAddition,
  planRemoval,
  planReplacement,
  ReplaceServer,
} from '@/lib/services/config/servers/plan-server';
import { planRegistration, RegisterTools } from '@/lib/services/config/servers/register-tools';
import { revokeCredential, setCredential, SetCredential, Which } from '@/lib/services/config/set-credential';
import { ContractTest, testContract } from '@/lib/services/config/test-contract';
import { tryCall, TryCall } from '@/lib/services/config/try-call';

export const configRoutes = [
  staffRoute({
    method: 'POST',
    path: '/changes',
    summary: 'Edit entries of the configuration, or preview and backtest the edit',
    input: ProposeChange,
    handle: ({ gate, who, body }) => proposeChange(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/changes',
    summary: 'List the changes that needed a second word',
    input: ListChanges,
    handle: ({ gate, who, query }) => listChanges(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/changes/:id',
    summary: 'Read a change, with its diff and backtest',
    handle: ({ gate, who, path }) => getChange(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/changes/:id/confirm',
    summary: 'Put a waiting change in force',
    handle: ({ gate, who, path }) => confirmChange(gate, who, path.id),
  }),
  staffRoute({
    method: 'POST',
    path: '/changes/:id/reject',
    summary: 'Reject or withdraw a waiting change',
    handle: ({ gate, who, path }) => rejectChange(gate, who, path.id),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/tools',
    summary: 'List the registered tools',
    input: ListRegistrations,
    handle: ({ gate, who, query }) => listRegistrations(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/retired-tools',
    summary: 'List the retired tools',
    input: Search,
    handle: ({ gate, who, query }) => listRetiredTools(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/tools/:name/history',
    summary: 'List the versions in which a tool changed',
    input: ListHistory,
    handle: ({ gate, who, path, query }) => listHistory(gate, who, { kind: 'tool', name: path.name }, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/config/tools/:name/try',
    summary: 'Judge a call without making it',
    input: TryCall,
    handle: ({ gate, who, path, body }) => tryCall(gate, who, path.name, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/contexts',
    summary: 'List the contexts',
    input: Page,
    handle: ({ gate, who, query }) => listContexts(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/contexts/:name/history',
    summary: 'List the versions in which a context changed',
    input: ListHistory,
    handle: ({ gate, who, path, query }) =>
      listHistory(gate, who, { kind: 'context', name: path.name }, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/contexts/:name/preview',
    summary: 'Read what a context’s agents are shown, with its size',
    handle: ({ gate, who, path }) => previewContext(gate, who, path.name),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/matrix',
    summary: 'Read who may call what',
    input: ReadMatrix,
    handle: ({ gate, who, query }) => readMatrix(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/servers',
    summary: 'List the MCP servers',
    input: Page,
    handle: ({ gate, who, query }) => listServers(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/servers',
    summary: 'Add an MCP server',
    input: AddServer,
    handle: async ({ gate, who, body }) => proposeChange(gate, who, await planAddition(gate, who, body)),
  }),
  staffRoute({
    method: 'GET',
    path: '/servers/:name',
    summary: 'Read a server, with its drift from what is pinned',
    handle: ({ gate, who, path }) => getServer(gate, who, path.name),
  }),
  staffRoute({
    method: 'POST',
    path: '/servers/:name',
    summary: 'Replace a server’s entry',
    input: ReplaceServer,
    handle: async ({ gate, who, path, body }) =>
      proposeChange(gate, who, await planReplacement(gate, who, path.name, body)),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/servers/:name',
    summary: 'Remove a server, and retire its tools',
    handle: async ({ gate, who, path }) => proposeChange(gate, who, await planRemoval(gate, who, path.name)),
  }),
  staffRoute({
    method: 'GET',
    path: '/servers/:name/tools',
    summary: 'List the tools that a server offers, with suggestions and look-alikes',
    input: Page,
    handle: ({ gate, who, path, query }) => listServerTools(gate, who, path.name, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/servers/:name/tools',
    summary: 'Register tools of a server, and pin their definitions',
    input: RegisterTools,
    handle: async ({ gate, who, path, body }) =>
      proposeChange(gate, who, await planRegistration(gate, who, path.name, body)),
  }),
  staffRoute({
    method: 'POST',
    path: '/servers/:name/check',
    summary: 'Compare a server with its pins now',
    handle: ({ gate, who, path }) => checkServer(gate, who, path.name),
  }),
  staffRoute({
    method: 'POST',
    path: '/servers/:name/accept',
    summary: 'Accept a server’s drift, and release its held tools',
    input: AcceptDrift,
    handle: async ({ gate, who, path, body }) =>
      proposeChange(gate, who, await planAcceptance(gate, who, path.name, body)),
  }),
  staffRoute({
    method: 'POST',
    path: '/contract-tests',
    summary: 'Run sample calls of a tool through the gates, and check what they did',
    input: ContractTest,
    handle: ({ gate, who, body }) => testContract(gate, who, body),
  }),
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
  staffRoute({
    method: 'POST',
    path: '/config',
    summary: 'Make the tenant’s configuration match a file',
    anyTenant: true,
    input: applyConfigInput,
    handle: ({ gate, who, body }) => applyConfig(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/config',
    summary: 'Read the tenant’s configuration as YAML',
    handle: ({ gate, who }) => exportConfig(gate, who),
  }),
  staffRoute({
    method: 'GET',
    path: '/config/policy',
    summary: 'Read the policy in force as a bundle holds it, to judge calls elsewhere',
    handle: ({ gate, who }) => exportPolicy(gate, who),
  }),
];
