import { onTestFinished, vi } from 'vitest';
import { openTraces } from '@/lib/runtime/traces/open-traces';
import { readTraceSettings } from '@/lib/settings/traces';
import { startTarget } from './target';

const valuesOf = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

function spansIn({ resourceSpans }) {
  return resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({
        ...span,
        service: valuesOf(resource.attributes)['service.name'],
        attributes: valuesOf(span.attributes),
        ms: Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6,
      })),
  );
}

/** A collector for one test, which takes OTLP as JSON from the official exporter. */
export async function collectTraces(env: Record<string, string> = {}) {
  const collector = await startTarget();
  const gates = [];
  const set = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    ...env,
  };
  for (const [name, value] of Object.entries(set)) vi.stubEnv(name, value);
  async function stop() {
    for (const gate of gates.splice(0)) {
      await gate.traces.close();
      gate.traces = undefined;
    }
  }
  onTestFinished(async () => (await stop(), vi.unstubAllEnvs(), collector.close()));
  return {
    async from({ gate }) {
      gate.traces = await openTraces(gate, readTraceSettings());
      gates.push(gate);
    },
    /** Has the nodes send what they hold. */
    async finish() {
      await stop();
      const posts = collector.requests.filter(({ path }) => path === '/v1/traces');
      const spans = posts.flatMap(({ body }) => spansIn(body));
      const tree = ({ traceId, spanId }) =>
        Object.fromEntries(
          spans
            .filter((span) => span.traceId === traceId && span.parentSpanId === spanId)
            .map((span) => [span.name, tree(span)]),
        );
      const named = (name) => spans.find((span) => span.name === name);
      return { spans, tree, named, text: posts.map(({ text }) => text).join() };
    },
  };
}
