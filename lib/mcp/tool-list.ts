import type { Tool } from '@modelcontextprotocol/server';
import type { AgentTool } from '@/lib/core/wire';
import { getOffering } from '@/lib/services/agent/list-offers';
import { listTools } from '@/lib/services/agent/list-tools';
import { BUILT_IN_TOOLS } from './built-in-tools';
import { listedSchema } from './listed-schema';
import type { McpRequest } from './request';
import { promisedSchema } from './structured-notes';

export async function toolList({ gate, agent }: Pick<McpRequest, 'gate' | 'agent'>): Promise<Tool[]> {
  const { items } = await listTools(gate, agent);
  const offered = new Set((await getOffering(gate, agent)).sources.map(({ tool }) => tool));
  return listedTools(items.filter(({ tool }) => !offered.has(tool)));
}

export function listedTools(tools: AgentTool[]): Tool[] {
  return [...tools.filter(({ executed_by }) => executed_by === 'gate').map(asMcpTool), ...BUILT_IN_TOOLS];
}

/** The hints come from the registration. An upstream server's own are not passed on, since nobody checked them. */
function asMcpTool(tool: AgentTool): Tool {
  return {
    name: tool.tool,
    description: tool.description,
    inputSchema: listedSchema(tool.input_schema),
    outputSchema: promisedSchema(tool.output_schema),
    annotations: { readOnlyHint: tool.action === 'read' },
    _meta: { trisluice: { action: tool.action, risk_level: tool.risk_level } },
  };
}
