import type { AgentTool } from '@/lib/core/wire';
import type { Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { listTools } from '@/lib/services/tools/list';
import { contextNamed, readInForce } from './in-force';

/** A rule of thumb for JSON and English. The true count depends on the model. */
const BYTES_A_TOKEN = 4;

export interface ContextPreview {
  /** What `GET /tools` gives an agent of the context. */
  tools: AgentTool[];
  bytes: number;
  estimated_tokens: number;
}

export async function previewContext(gate: Gate, who: Staff, name: string): Promise<ContextPreview> {
  const context = contextNamed((await readInForce(gate, who)).policy, name).spec.name;
  const { items } = await listTools(gate, {
    kind: 'agent',
    tenantId: who.tenantId,
    context,
    keyId: '',
    agent: '',
  });
  const bytes = Buffer.byteLength(JSON.stringify(items));
  return { tools: items, bytes, estimated_tokens: Math.ceil(bytes / BYTES_A_TOKEN) };
}
