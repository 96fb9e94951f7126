import type { Gate } from '@/lib/runtime/gate';

/** The launcher owns the gate. Importing it as a value would put the store and the executors in Next's bundle. */
export function getGate(): Gate {
  const gate = (globalThis as Record<symbol, Gate | undefined>)[Symbol.for('trisluice.gate')];
  if (!gate) throw new Error('The console runs inside `trisluice serve`. Start it with `npm start`.');
  return gate;
}
