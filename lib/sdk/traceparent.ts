interface OpenTelemetry {
  context?: { active(): unknown };
  propagation?: {
    inject(
      context: unknown,
      carrier: object,
      setter: { set(carrier: object, key: string, value: string): void },
    ): void;
  };
}

/** Where every 1.x of OpenTelemetry's API keeps what the program registered. Importing one version would miss an older one's. */
const REGISTERED = Symbol.for('opentelemetry.js.api.1');

/** The header that joins a request to the agent's active span, if the agent is traced. */
export function traceHeader(): { traceparent?: string } {
  const { context, propagation } = (globalThis as { [REGISTERED]?: OpenTelemetry })[REGISTERED] ?? {};
  const header: { traceparent?: string } = {};
  if (context)
    propagation?.inject(context.active(), header, {
      set: (_, key, value) => void (key === 'traceparent' && (header.traceparent = value)),
    });
  return header;
}
