import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { INCIDENT_PARTS, IncidentPart } from '@/lib/core/wire-incidents';
import { actorOf, authorise, type Person } from '@/lib/domain/permissions';
import { Draft, personRef } from '@/lib/domain/run/draft';

/** Refuses a record of an incident that is out of shape or out of order, or that cites what the run does not hold. */
export function checkIncidentPart(draft: Draft, name: string, input: unknown): void {
  const part = parseInput(IncidentPart, name);
  const content = parseInput(INCIDENT_PARTS[part], input);
  const { incident } = draft.run;
  if ((part === 'alert') === (incident !== undefined)) {
    const message = incident
      ? 'A run has one incident, and this one has its alert.'
      : 'Record the incident’s alert first.';
    throw new GateError('wrong_state', message);
  }
  if (part === 'evidence' && incident?.evidence.length === LIMITS.incidentItems)
    throw new GateError(
      'wrong_state',
      `An incident holds at most ${LIMITS.incidentItems} records of evidence.`,
    );

  const citing =
    'hypotheses' in content
      ? content.hypotheses.flatMap((each) => [...each.for, ...each.against])
      : [content];
  const cited = new Set(citing.flatMap((each) => ('evidence' in each && each.evidence) || []));
  if (cited.size > LIMITS.evidenceSteps)
    throw new GateError('invalid_request', `evidence: at most ${LIMITS.evidenceSteps} steps may be cited`);
  const missing = [...cited].find((id) => !draft.step(id));
  if (missing) throw new GateError('invalid_request', `evidence: the run has no step "${missing}"`);
}

/** A person says what the cause really was. A later label replaces an earlier one. */
export function labelIncident(
  draft: Draft,
  { person, cause, needed_more_evidence }: { person: Person; cause: string; needed_more_evidence: boolean },
): undefined {
  authorise(person, 'operate');
  if (!draft.run.incident) throw new GateError('not_found', 'This run has no incident.');
  draft.emit(actorOf(person), 'incident_labelled', null, {
    cause,
    needed_more_evidence,
    person: personRef(person),
  });
}
