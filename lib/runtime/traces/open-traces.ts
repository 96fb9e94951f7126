import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { throttle } from 'es-toolkit';
import type { Logger } from 'pino';
import { APP_VERSION } from '@/lib/core/version';
import { proxyFor } from '@/lib/network/choose-proxy';
import { createNodeAgent } from '@/lib/network/connectors';
import type { Gate } from '@/lib/runtime/gate';
import { readProxySettings } from '@/lib/settings/proxy';
import type { TraceSettings } from '@/lib/settings/traces';
import { Spans } from './spans';
import { Traces } from './traces';

const WARN_EVERY_MS = 60_000;

const EXPORTERS = new Map<
  string,
  () => Promise<{ OTLPTraceExporter: new (options: object) => SpanExporter }>
>([
  ['http/protobuf', () => import('@opentelemetry/exporter-trace-otlp-proto')],
  ['http/json', () => import('@opentelemetry/exporter-trace-otlp-http')],
]);

/** Only this file's importer loads OpenTelemetry. Nothing is registered globally, or Next would add spans that hold pages' addresses. */
export async function openTraces(gate: Gate, settings: TraceSettings): Promise<Traces | undefined> {
  const load = EXPORTERS.get(settings.protocol);
  if (!load || !/^https?:\/\//i.test(settings.endpoint) || !URL.canParse(settings.endpoint)) {
    gate.logger.warn(
      'No traces are sent. They need an http:// or https:// endpoint, and the protocol http/protobuf or http/json.',
    );
    return undefined;
  }
  const exporter = new (await load()).OTLPTraceExporter(throughProxy(new URL(settings.endpoint)));
  const resource = defaultResource()
    .merge(resourceFromAttributes({ 'service.name': 'trisluice', 'service.version': APP_VERSION }))
    .merge(detectResources({ detectors: [envDetector] }));
  const spans = new Spans(resource, new BatchSpanProcessor(withWarnings(exporter, gate.logger)), gate.clock);
  return new Traces(spans, gate.db, settings.content);
}

/** Without a proxy the exporter makes its own agent, with the certificates that its variables name. */
function throughProxy({ protocol, hostname, port }: URL) {
  const proxy = readProxySettings();
  const to = {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port) || (protocol === 'https:' ? 443 : 80),
  };
  return proxyFor(proxy, protocol, to) ? { httpAgentOptions: () => createNodeAgent(proxy, protocol) } : {};
}

function withWarnings(exporter: SpanExporter, logger: Logger): SpanExporter {
  const warn = throttle((error: string) => logger.warn({ error }, 'could not send traces'), WARN_EVERY_MS, {
    edges: ['leading'],
  });
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error) warn(result.error.message || result.error.name);
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
