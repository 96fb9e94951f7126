import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

/** Twenty tools, as a real server has, each of which answers with what it was given. */
const server = new McpServer({ name: 'ledger', version: '1.0.0' });
const inputSchema = z.looseObject({
  id: z.string(),
  to: z.string(),
  amount: z.number(),
  currency: z.string(),
});
for (const name of ['book', ...Array.from({ length: 19 }, (_, n) => `other_${n}`)])
  server.registerTool(name, { description: 'Books a payment in the ledger.', inputSchema }, (params) => ({
    content: [{ type: 'text', text: JSON.stringify(params) }],
  }));
await server.connect(new StdioServerTransport());
