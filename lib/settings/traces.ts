import { z } from 'zod';
import { type Environment, parseEnvironment } from './settings';

/** Those that the gate reads itself. OpenTelemetry's packages read the rest. Its rule is that a bad value stops nothing. */
export const traceEnvironment = z.object({
  OTEL_EXPORTER_OTLP_ENDPOINT: z.string().optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: z.string().optional(),
  OTEL_EXPORTER_OTLP_PROTOCOL: z.string().default('http/protobuf'),
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: z.string().optional(),
  OTEL_TRACES_EXPORTER: z.string().optional(),
  OTEL_SDK_DISABLED: z.string().optional(),
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: z.string().optional(),
});

export interface TraceSettings {
  endpoint: string;
  protocol: string;
  /** Spans may hold a tool's parameters and result. */
  content: boolean;
}

/** Nothing, unless traces are to be sent. */
export function readTraceSettings(environment: Environment = process.env): TraceSettings | undefined {
  const set = parseEnvironment(traceEnvironment, environment);
  const exporters = set.OTEL_TRACES_EXPORTER?.toLowerCase().match(/[^\s,]+/g);
  const named = set.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? set.OTEL_EXPORTER_OTLP_ENDPOINT;
  const isAsked = exporters ? exporters.includes('otlp') : named !== undefined;
  if (!isAsked || /^true$/i.test(set.OTEL_SDK_DISABLED ?? '')) return undefined;
  return {
    endpoint: named ?? 'http://localhost:4318',
    protocol: set.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? set.OTEL_EXPORTER_OTLP_PROTOCOL,
    content: /^(true|span_only|span_and_event)$/i.test(
      set.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? '',
    ),
  };
}
