import type { Gate } from '@/lib/runtime/gate';
import { readTraceSettings } from '@/lib/settings/traces';

/** Each thread sends the spans of what it commits. */
export async function startTracing(gate: Gate): Promise<void> {
  const settings = readTraceSettings();
  if (!settings) return;
  const { openTraces } = await import('@/lib/runtime/traces/open-traces');
  gate.traces = await openTraces(gate, settings);
}
