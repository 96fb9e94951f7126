import { GateError } from '@/lib/core/errors';
import { conversationIn, OWN_CATALOGUE } from '@/lib/domain/coding/clients';
import { responseOf } from '@/lib/domain/models/answer';
import { forProvider } from '@/lib/domain/models/for-provider';
import { bodyOf, type ModelRequest, subjectOf } from '@/lib/domain/models/request';
import { sentAs } from '@/lib/domain/models/sent-as';
import { stopOn } from '@/lib/domain/run/authority';
import { callerOf } from '@/lib/outbound/caller';
import { service } from '@/lib/services/service';
import { askProvider } from './ask-provider';
import { checkRate } from './check-rate';
import { inRunForKey } from './implicit-run';
import { findAnswer, keepAnswer } from './recorded-answer';

/**
 * Stands in for a model's provider. The call joins the run that `Trisluice-Run` names, or its coding agent's
 * conversation, or else the key's implicit run. With `Trisluice-Step`, the same request again gets the recorded answer.
 */
export const proxyModel = service(
  'agent',
  async (gate, agent, request: ModelRequest, headers: Headers): Promise<Response> => {
    const { endpoint, query } = request;
    const { provider, dialect } = endpoint;
    const body = bodyOf(request);
    const authority = await gate.authorities.current(agent.tenantId);
    const upstream = authority.policy.contexts.get(agent.context)?.spec.models?.[provider];
    if (!upstream) throw new GateError('forbidden', `This key’s context has no models.${provider}.`);
    if (stopOn(authority, agent.agent, ''))
      throw new GateError('forbidden', 'A person has stopped this agent.');

    if (endpoint.method === 'GET' && headers.has(OWN_CATALOGUE)) return Response.json({ models: [] });

    const subject = subjectOf(request, body);
    const sent = forProvider(request, body);
    const named = headers.get('trisluice-step') ?? undefined;
    const run = headers.get('trisluice-run') ?? conversationIn(headers);
    const found = await inRunForKey(gate, agent, run, async (ref) => {
      await checkRate(gate, agent, ref);
      return findAnswer(gate, agent, ref, subject, named);
    });
    if ('answer' in found) return responseOf(found.answer);

    const { run_id } = found;
    const caller = callerOf(authority, { run_id, context: agent.context }, agent.keyId);
    if (!caller) throw new GateError('unauthenticated', 'This key was revoked.');
    const job = { tenantId: agent.tenantId, caller, endpoint, upstream, query, headers, ...sent };
    const sent_as = dialect && sentAs(endpoint, headers);
    return askProvider(gate, job, body, (answered) =>
      keepAnswer(gate, agent, found, subject, { ...answered, sent_as }),
    );
  },
);
