import { LIMITS } from '@/lib/core/limits';
import type { RunEvent } from './events';
import { isWrite, type IncidentState, type StepState } from './state';

/** A run's incident, after one of its events. `step` is the event's own. */
export function foldIncident(
  incident: IncidentState | undefined,
  event: RunEvent,
  step?: StepState,
): IncidentState | undefined {
  const add = (ids: string[], id: string) => (ids.length < LIMITS.incidentItems ? [...ids, id] : ids);
  const part = step?.kind === 'record' && step.type === 'incident' && !step.inherited ? step.name : undefined;
  if (!incident)
    return step && part === 'alert'
      ? { opened_at: event.ts, alert: step.step_id, evidence: [], writes: [] }
      : undefined;

  if (event.event_type === 'incident_labelled') {
    const { person, ...label } = event.payload;
    return { ...incident, label: { ...label, by: person.email, at: event.ts } };
  }
  if (!step) return incident;
  if (part === 'evidence') return { ...incident, evidence: add(incident.evidence, step.step_id) };
  if (part) return { ...incident, [part]: step.step_id };
  if (step.kind === 'question') return { ...incident, asked: true };
  const writes = event.event_type === 'tool_call' && isWrite(event.payload) && !event.payload.replaces;
  return writes ? { ...incident, writes: add(incident.writes, step.step_id) } : incident;
}
