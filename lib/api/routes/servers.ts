import { agentRoute, staffRoute } from '@/lib/api/route';
import { Page } from '@/lib/core/wire';
import { proposeChange } from '@/lib/services/changes/propose';
import { AcceptDrift, planAcceptance } from '@/lib/services/servers/accept';
import { checkServer } from '@/lib/services/servers/check';
import { getServer } from '@/lib/services/servers/get';
import { listServers } from '@/lib/services/servers/list';
import { listServerTools } from '@/lib/services/servers/list-tools';
import { planRegistration, RegisterTools } from '@/lib/services/servers/register';
import { planRemoval } from '@/lib/services/servers/remove';
import { AddServer, planAddition, planReplacement, ReplaceServer } from '@/lib/services/servers/save';
import { PageOfResult, readResult } from '@/lib/services/tools/read-result';
import { ContractTest, testContract } from '@/lib/services/tools/test-contract';

export const serverRoutes = [
  agentRoute({
    method: 'GET',
    path: '/runs/:run/calls/:step/result',
    summary: 'Page through the whole of a call’s result',
    checksKey: true,
    input: PageOfResult,
    handle: ({ gate, who, path, query }) => readResult(gate, who, path.run, path.step, query),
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
];
