import { staffRoute } from '@/lib/api/route';
import { streamProgress } from '@/lib/api/stream-progress';
import { NO_TENANT } from '@/lib/auth/operator';
import { isJsonObject } from '@/lib/core/json';
import { Page } from '@/lib/core/wire';
import { eraseBlobs, EraseBlobsInput } from '@/lib/services/audit/erase';
import { eraseText, EraseTextInput } from '@/lib/services/audit/erase-text/erase-text';
import { explainCall } from '@/lib/services/audit/explain-call';
import { exportBundle, ExportBundleInput } from '@/lib/services/audit/export-bundle';
import { exportCalls, ExportCalls } from '@/lib/services/audit/export-calls';
import { EventsPage, followEvents, FollowEvents } from '@/lib/services/audit/follow-events';
import { listAdministration, ListAdministration } from '@/lib/services/audit/list-administration';
import { listToolUse, ListToolUse } from '@/lib/services/audit/list-tool-use';
import { proveEvents, ProveEventsInput } from '@/lib/services/audit/prove-events';
import { getRetention } from '@/lib/services/audit/retention/get-retention';
import {
  HoldReason,
  liftLegalHold,
  listLegalHolds,
  ListLegalHolds,
  placeLegalHold,
} from '@/lib/services/audit/retention/legal-holds';
import { listSealKeys, listSeals, rotateSealKey, sealNow } from '@/lib/services/audit/seals';
import { searchCalls, SearchCalls } from '@/lib/services/audit/search-calls';
import { getRunIntegrity } from '@/lib/services/audit/verify/check-one-run';
import { prepareVerification, PrepareVerificationInput } from '@/lib/services/audit/verify/verify-store';

export const auditRoutes = [
  staffRoute({
    method: 'GET',
    path: '/runs/:run/bundle',
    summary: 'Export a run with its content, configuration, seal and proof',
    input: ExportBundleInput,
    handle: ({ gate, who, path, query }) => exportBundle(gate, who, path.run, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/integrity',
    summary: 'Say how far a run is verified and sealed',
    handle: ({ gate, who, path }) => getRunIntegrity(gate, who, path.run),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/proof',
    summary: 'Prove some of a run’s events to a seal',
    input: ProveEventsInput,
    handle: async ({ gate, who, path, body }) => (await proveEvents(gate, who, path.run, body)).proof,
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/erasures',
    summary: 'Erase some of a run’s steps or blobs, with their copies, on the record',
    input: EraseBlobsInput,
    handle: ({ gate, who, path, body }) => eraseBlobs(gate, who, path.run, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/erasures',
    summary: 'Find a text in every run and erase it, one bounded step to a request',
    input: EraseTextInput,
    handle: ({ gate, who, body }) => eraseText(gate, who, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/verify',
    summary: 'Check the chains, blobs, seals, snapshots and tables',
    anyTenant: true,
    input: PrepareVerificationInput.omit({ tenant: true }),
    handle: async ({ gate, who, query, body }) => {
      const tenant = who.tenantId === NO_TENANT ? undefined : who.tenantId;
      const verify = await prepareVerification(gate, who, isJsonObject(body) ? { ...body, tenant } : body);
      return query.progress === 'true' ? streamProgress(gate, verify) : verify();
    },
  }),
  staffRoute({
    method: 'GET',
    path: '/events',
    summary: 'Follow all of the tenant’s events, in an order that never changes',
    input: FollowEvents,
    output: EventsPage,
    handle: ({ gate, who, query }) => followEvents(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/retention',
    summary: 'Say what retention is due to remove, and what it keeps',
    handle: ({ gate, who }) => getRetention(gate, who),
  }),
  staffRoute({
    method: 'GET',
    path: '/legal-holds',
    summary: 'List the legal holds',
    input: ListLegalHolds,
    handle: ({ gate, who, query }) => listLegalHolds(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/legal-hold',
    summary: 'Keep a run from retention and from erasure',
    input: HoldReason,
    handle: ({ gate, who, path, body }) => placeLegalHold(gate, who, path.run, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/legal-hold/lift',
    summary: 'Lift a run’s legal hold',
    input: HoldReason,
    handle: ({ gate, who, path, body }) => liftLegalHold(gate, who, path.run, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/seals',
    summary: 'List the seals, newest first',
    input: Page,
    handle: ({ gate, who, query }) => listSeals(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/seals',
    summary: 'Seal the log now',
    handle: ({ gate, who }) => sealNow(gate, who),
  }),
  staffRoute({
    method: 'GET',
    path: '/seal-keys',
    summary: 'List the public keys that sign seals',
    anyTenant: true,
    handle: ({ gate, who }) => listSealKeys(gate, who),
  }),
  staffRoute({
    method: 'POST',
    path: '/seal-keys',
    summary: 'Put a new signing key in use',
    anyTenant: true,
    handle: ({ gate, who }) => rotateSealKey(gate, who),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/calls',
    summary: 'Search calls by time, agent, tool, verdict, person and reference',
    input: SearchCalls,
    handle: ({ gate, who, query }) => searchCalls(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/export',
    summary: 'Export the calls that a search finds, as CSV or JSONL',
    input: ExportCalls,
    handle: ({ gate, who, query }) => exportCalls(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/tools',
    summary: 'Count calls by tool and agent',
    input: ListToolUse,
    handle: ({ gate, who, query }) => listToolUse(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/calls/:run/:step',
    summary: 'Say why a call was allowed or refused, with its proof',
    handle: ({ gate, who, path }) => explainCall(gate, who, path.run, path.step),
  }),
  staffRoute({
    method: 'GET',
    path: '/audit/administration',
    summary: 'List the changes to configuration, people, keys, credentials and stop switches',
    input: ListAdministration,
    handle: ({ gate, who, query }) => listAdministration(gate, who, query),
  }),
];
