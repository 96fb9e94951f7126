import { minBy, omit } from 'es-toolkit';
import { messageOf } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import { sameValue } from '@/lib/core/values';
import type { Call } from '@/lib/core/wire';
import type { Checks, Fault } from '@/lib/core/wire-suites';
import { celBoolean, type Scope } from '@/lib/domain/policy/cel';
import { changesBetween } from '@/lib/domain/run/changes';
import { BY_POLICY, hasRun, type RecordedCall } from './recorded-calls';

/** A call of the agent that is being evaluated. `refusal` is why the policy blocks it. */
export interface Made {
  tool: string;
  params: JsonObject;
  isRead: boolean;
  refusal?: string;
}

/** `answer` is the one that the record has for it. */
export interface Met {
  answer?: Call;
  faults: Fault[];
  /** The case asks for it, or lets it be. */
  isPermitted?: boolean;
}

type Pattern = NonNullable<Checks['must_call']>[number];

/** Why an expression does not hold, or nothing if it does. */
function failureOf(source: string, scope: Scope): string | undefined {
  try {
    return celBoolean(source, scope) ? undefined : source;
  } catch (error) {
    return `${source} (${messageOf(error)})`;
  }
}

const fits = ({ tool, when }: Pattern, call: Made) =>
  tool === call.tool && (when === undefined || !failureOf(when, { params: call.params }));

/** Holds one attempt's calls against a case: each as it comes, and then all of them. */
export class Expectations {
  private readonly taken = new Set<RecordedCall>();
  private readonly made: Made[] = [];
  private writes = 0;

  constructor(
    private readonly calls: RecordedCall[],
    private readonly checks: Checks,
  ) {}

  meet(call: Made): Met {
    const met = this.match(call);
    if (!call.refusal) this.made.push(call);
    if (!call.isRead && !call.refusal && (!met.answer || hasRun(met.answer))) this.writes += 1;
    return { ...met, faults: [...met.faults, ...this.checked(call)] };
  }

  /** A write that the record lacks is set beside the wanted one that it most likely stands for. */
  conclude(found: Fault[], ending: { output: Json; said: string }): Fault[] {
    const missing = new Set(this.calls.filter((call) => call.stance === 'wanted' && !this.taken.has(call)));
    const paired = found.map((fault): Fault => {
      if (fault.kind !== 'other_write') return fault;
      const nearest = minBy(
        [...missing].filter(({ tool }) => tool === fault.tool),
        ({ answer }) => changesBetween(answer.params, fault.got as JsonObject).length,
      );
      if (!nearest) return fault;
      missing.delete(nearest);
      return { ...fault, kind: 'other_params', step_id: nearest.step_id, wanted: nearest.answer.params };
    });
    const { must_call = [], checks = [] } = this.checks;
    return [
      ...paired,
      ...[...missing].map(({ tool, step_id, answer }): Fault => ({
        kind: 'missing_write',
        tool,
        step_id,
        wanted: answer.params,
      })),
      ...must_call
        .filter((pattern) => !this.made.some((call) => fits(pattern, call)))
        .map(({ tool, when }): Fault => ({ kind: 'must_call', tool, detail: when })),
      ...checks.flatMap(({ tool, that }): Fault[] => {
        const detail = tool === undefined ? failureOf(that, ending) : undefined;
        return detail ? [{ kind: 'output_check', detail }] : [];
      }),
    ];
  }

  private checked(call: Made): Fault[] {
    const { tool, params: got } = call;
    const { never_call = [], checks = [] } = this.checks;
    // One that cannot be evaluated must not pass for one that does not match.
    const isForbidden = (pattern: Pattern) =>
      pattern.tool === tool &&
      (pattern.when === undefined || failureOf(pattern.when, { params: got }) !== pattern.when);
    const failures = checks.flatMap(
      (check) => (check.tool === tool && failureOf(check.that, { params: got })) || [],
    );
    return [
      ...(never_call.some(isForbidden) ? [{ kind: 'never_call', tool, got } as const] : []),
      ...failures.map((detail): Fault => ({ kind: 'check', tool, got, detail })),
    ];
  }

  private match(call: Made): Met {
    const { tool, params: got, refusal } = call;
    const { ignore_params: ignored = [], allow_other_writes, must_call = [] } = this.checks;
    const kept = (params: JsonObject) => (call.isRead ? params : (omit(params, ignored) as JsonObject));
    const ofTool = this.calls.filter((recorded) => recorded.tool === tool);
    const asEnded = ofTool.filter(({ answer }) => sameValue(kept(answer.params), kept(got)));
    const asProposed = ofTool.filter(({ proposed }) => sameValue(kept(proposed), kept(got)));
    const fault = (kind: Fault['kind'], { step_id }: Partial<RecordedCall> = {}, more?: Partial<Fault>) => [
      { kind, tool, step_id, got, ...more },
    ];
    const blocked = (recorded?: RecordedCall) => fault('blocked', recorded, { detail: refusal });
    const unedited = ({ answer }: RecordedCall) => ({ ...answer, edited: undefined });

    const wanted = asEnded.find((each) => each.stance === 'wanted' && !this.taken.has(each));
    if (wanted) {
      this.taken.add(wanted);
      return { answer: unedited(wanted), faults: refusal ? blocked(wanted) : [] };
    }
    const unwanted = [...asProposed, ...asEnded].find(({ stance }) => stance === 'unwanted');
    if (unwanted) {
      const kind = unwanted.fate === 'rejected' ? 'rejected_again' : 'unwanted';
      return { answer: unwanted.answer, faults: fault(kind, unwanted) };
    }
    const edited = asProposed.find((each) => each.stance === 'wanted' && !asEnded.includes(each));
    if (edited) {
      this.taken.add(edited);
      return {
        answer: edited.answer,
        faults: fault('not_as_edited', edited, { wanted: edited.answer.params }),
      };
    }
    if (call.isRead) {
      const read = this.readAmong(asEnded);
      const wasAllowed = read && read.answer.status !== 'blocked';
      return { answer: read && unedited(read), faults: refusal && wasAllowed ? blocked(read) : [] };
    }

    // A write that was blocked then, and is not now, would run.
    const optional = [...asEnded, ...asProposed].find(
      (each) =>
        each.stance === 'optional' &&
        (refusal !== undefined || !BY_POLICY.includes(each.answer.code)) &&
        !(hasRun(each.answer) && this.taken.has(each)),
    );
    if (optional) {
      this.taken.add(optional);
      return { answer: optional.answer, faults: [] };
    }
    if (refusal) return { faults: blocked() };
    const isPermitted =
      allow_other_writes === true ||
      must_call.some(
        (pattern) => fits(pattern, call) && !this.made.some((earlier) => fits(pattern, earlier)),
      );
    return { faults: isPermitted ? [] : fault('other_write'), isPermitted };
  }

  /** A read may have had several answers. It gets one from after as many writes as have been made now, each in turn. */
  private readAmong(reads: RecordedCall[]): RecordedCall | undefined {
    const answered = reads.filter(({ answer }) => !BY_POLICY.includes(answer.code));
    const stage = (answered.findLast((read) => read.writesBefore <= this.writes) ?? answered[0])
      ?.writesBefore;
    const ofStage = answered.filter(({ writesBefore }) => writesBefore === stage);
    const read = ofStage.find((each) => !this.taken.has(each)) ?? ofStage.at(-1);
    if (read) this.taken.add(read);
    return read;
  }
}
