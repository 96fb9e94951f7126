import {
  type Attributes,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';
import { parseTraceParent } from '@opentelemetry/core';
import type { Resource } from '@opentelemetry/resources';
import { BasicTracerProvider, RandomIdGenerator, type SpanProcessor } from '@opentelemetry/sdk-trace-base';
import { APP_VERSION } from '@/lib/core/version';
import type { Clock } from '@/lib/log/clock';

export interface SpanPlan {
  name: string;
  kind: keyof typeof SpanKind;
  attributes: Attributes;
  /** These two are W3C `traceparent`s. One that is not valid counts as none. */
  parent?: unknown;
  link?: unknown;
  /** By default, now. */
  from?: string;
  /** 48 hex digits that make its ids, so that any node can make the same span. */
  seed?: string;
}

export interface Ending {
  attributes?: Attributes;
  /** A code, and never a message, which could quote content. */
  error?: string | false;
  at?: string;
}

export interface OpenSpan {
  traceparent: string;
  end(ending?: Ending): void;
}

function contextOf(traceparent: unknown): SpanContext | undefined {
  const parsed = typeof traceparent === 'string' && parseTraceParent(traceparent);
  return parsed ? { ...parsed, isRemote: true } : undefined;
}

function opened(span: Span, clock: Clock): OpenSpan {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return {
    traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`,
    end({ attributes = {}, error, at } = {}) {
      span.setAttributes(attributes);
      if (error) span.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR });
      span.end(new Date(at ?? clock.now()));
    },
  };
}

/** OpenTelemetry's tracer, by the gate's clock. A span that is never ended is never sent. */
export class Spans {
  private readonly provider: BasicTracerProvider;
  private readonly tracer: Tracer;
  /** The tracer takes ids only from its generator, which it asks while a span starts. */
  private seed?: string;

  constructor(
    resource: Resource,
    processor: SpanProcessor,
    private readonly clock: Clock,
  ) {
    const random = new RandomIdGenerator();
    const idGenerator = {
      generateTraceId: () => this.seed?.slice(0, 32) ?? random.generateTraceId(),
      generateSpanId: () => this.seed?.slice(32, 48) ?? random.generateSpanId(),
    };
    this.provider = new BasicTracerProvider({ resource, idGenerator, spanProcessors: [processor] });
    this.tracer = this.provider.getTracer('trisluice', APP_VERSION);
  }

  start({ name, kind, attributes, from, seed, ...plan }: SpanPlan): OpenSpan {
    const [parent, link] = [contextOf(plan.parent), contextOf(plan.link)];
    const options = {
      kind: SpanKind[kind],
      attributes,
      startTime: new Date(from ?? this.clock.now()),
      links: link && parent ? [{ context: link }] : [],
    };
    const above = parent ?? link;
    this.seed = seed;
    const span = this.tracer.startSpan(
      name,
      options,
      above ? trace.setSpanContext(ROOT_CONTEXT, above) : ROOT_CONTEXT,
    );
    return opened(span, this.clock);
  }

  /** Sends what is left. The exporter has already said why, if that fails. */
  close(): Promise<void> {
    return this.provider.shutdown().catch(() => undefined);
  }
}
