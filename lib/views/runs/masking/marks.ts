import type { Config, Tool } from '@/lib/domain/config/schema';
import { readersOf } from '@/lib/domain/policy/own-read';
import { selects } from '@/lib/domain/policy/select';

/** The end of a mark that is still in force. */
const NEVER = Date.parse('9999-01-01T00:00:00Z');

/** A tool's own sensitive fields, and those of the tools that read its target. */
function fieldsOf(tool: Tool, { tools }: Config): string[] {
  const readers = readersOf(tool);
  return [tool, ...tools.filter((other) => readers.includes(other.tool))].flatMap(
    ({ sensitive = [] }) => sensitive,
  );
}

interface Mark {
  tool: string;
  field: string;
  /** The tool's `reference` expression in a version that had the mark. */
  reference?: string;
}

/** A tool or a context that has a mark, as `tool:NAME` or `context:NAME`, and the `versions` at which it got its latest. */
export interface Marked {
  subject: string;
  since: number;
}

/**
 * What a tenant's configurations have marked as sensitive, and until when. A mark covers every call made before
 * it was taken away: adding one masks the past, and removing one, or its tool, unmasks nothing.
 */
export class Marks {
  constructor(
    private readonly fields = new Map<string, Mark & { until: number }>(),
    private readonly contexts = new Map<string, number>(),
    private readonly since = new Map<string, number>(),
    /** How many configurations these are the marks of. */
    readonly versions = 0,
  ) {}

  get none(): boolean {
    return this.fields.size === 0;
  }

  /** The marks after the next version. `config` may be left out if it marks nothing. */
  after(config: Config | undefined, at: number): Marks {
    const fields = new Map(
      [...this.fields].map(([key, mark]) => [key, { ...mark, until: Math.min(mark.until, at) }]),
    );
    const contexts = new Map([...this.contexts].map(([name, until]) => [name, Math.min(until, at)]));
    const [since, versions] = [new Map(this.since), this.versions + 1];
    if (!config) return new Marks(fields, contexts, since, versions);
    const marked = config.tools.filter((tool) => fieldsOf(tool, config).length > 0);
    for (const tool of marked) {
      for (const field of fieldsOf(tool, config)) {
        const mark = { tool: tool.tool, field, reference: tool.reference };
        const key = JSON.stringify(mark);
        if (this.fields.get(key)?.until !== NEVER) since.set(`tool:${tool.tool}`, versions);
        fields.set(key, { ...mark, until: NEVER });
      }
    }
    for (const { name, allowed_tools, denied_tools, exemptions = [] } of config.contexts) {
      const [allowed, denied] = [selects(allowed_tools), selects(denied_tools)];
      const exempt = (tool: Tool) => exemptions.some((one) => one.tool === tool.tool);
      if (!marked.some((tool) => exempt(tool) || (allowed(tool) && !denied(tool)))) continue;
      if (this.contexts.get(name) !== NEVER) since.set(`context:${name}`, versions);
      contexts.set(name, NEVER);
    }
    return new Marks(fields, contexts, since, versions);
  }

  subjects(): Marked[] {
    return [...this.since].map(([subject, since]) => ({ subject, since }));
  }

  fieldsOf(call: { tool: string; created_at: string }): string[] {
    const at = Date.parse(call.created_at);
    const marks = [...this.fields.values()].filter(({ tool, until }) => tool === call.tool && at < until);
    return [...new Set(marks.map(({ field }) => field))];
  }

  /** An agent may repeat a value anywhere, even before it calls the tool. So it is enough that its context has one. */
  covers(run: { context: string; started_at: string }): boolean {
    return Date.parse(run.started_at) < (this.contexts.get(run.context) ?? -Infinity);
  }

  /** The tools that have a mark, for a query. A tool may come more than once. */
  tools(only: (mark: Mark) => boolean = () => true): { tool: string; until: Date }[] {
    return [...this.fields.values()]
      .filter(only)
      .map(({ tool, until }) => ({ tool, until: new Date(until) }));
  }
}
