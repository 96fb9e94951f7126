import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { join } from 'node:path';

export const NOTES_FILE = 'release-notes.md';

interface GatedCall {
  status: string;
  approval_id?: string;
  approval_url?: string;
}

/** A scripted stand-in for a desktop assistant. It is the official MCP client, and knows the gate by its URL and a key. */
export async function connectAssistant(url: string, key: string, folder: string) {
  const client = new Client({ name: 'assistant', version: '1.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), { requestInit }));

  async function call(name: string, input: Record<string, unknown>) {
    const { content, _meta } = await client.callTool({ name, arguments: input });
    const text = content[0]?.type === 'text' ? content[0].text : '';
    return { ...(_meta?.trisluice as GatedCall), text };
  }

  return {
    /** The read passes, the move is blocked, and the write is held. */
    async reviseNotes() {
      const path = join(folder, NOTES_FILE);
      const { text } = await call('read_text_file', { path });
      await call('move_file', { source: path, destination: `${path}.old` });
      const content = text
        .replace('Ships on Friday', 'Ships on Monday')
        .replace('- Faster search\n', '- Faster search\n- The v1 API is removed\n');
      return call('write_file', { path, content });
    },
    async outcomeOf({ approval_id }: GatedCall) {
      for (;;) {
        const answer = await call('wait_for_approval', { approval_id });
        if (answer.status !== 'pending' && answer.status !== 'executing') return answer;
      }
    },
  };
}
