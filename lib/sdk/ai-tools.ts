import type { LanguageModelMiddleware, Tool, ToolModelMessage, ToolSet } from 'ai';
import { Gatekeeper, idMender, resultFor, type AdapterOptions } from './gatekeeper';
import { Run } from './run';

export const mendingMiddleware: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  async wrapGenerate({ doGenerate, params }) {
    const [answer, mend] = [await doGenerate(), idMender(params.prompt)];
    const content = answer.content.map((part) =>
      part.type === 'tool-call' && !part.providerExecuted
        ? { ...part, toolCallId: mend(part.toolCallId) }
        : part,
    );
    return { ...answer, content };
  },
  async wrapStream({ doStream, params }) {
    const [{ stream, ...rest }, mend] = [await doStream(), idMender(params.prompt)];
    const begun = new Map<string, string>();
    const mended = stream.pipeThrough(
      new TransformStream({
        transform(part, controller) {
          if (part.type === 'tool-input-start' && !part.providerExecuted) begun.set(part.id, mend(part.id));
          if (part.type === 'tool-call' && !part.providerExecuted) {
            controller.enqueue({ ...part, toolCallId: begun.get(part.toolCallId) ?? mend(part.toolCallId) });
            begun.delete(part.toolCallId);
          } else if (part.type.startsWith('tool-input-') && 'id' in part) {
            controller.enqueue({ ...part, id: begun.get(part.id ?? '') ?? part.id });
          } else controller.enqueue(part);
        },
      }) satisfies { readable: typeof stream },
    );
    return { ...rest, stream: mended };
  },
};

/** A tool may stream its progress. Its result is the last of it. */
async function lastOf(output: unknown): Promise<unknown> {
  if (typeof output !== 'object' || output === null || !(Symbol.asyncIterator in output)) return output;
  let last;
  for await (const each of output as AsyncIterable<unknown>) last = each;
  return last;
}

function gateTool(keeper: Gatekeeper, name: string, original: Tool, suspend: boolean): Tool {
  const { outputSchema: _schema, toModelOutput, execute, ...described } = original;
  const isExplained = (output: unknown): output is string =>
    typeof output === 'string' && output.startsWith(`The call to ${name} `);
  return {
    ...described,
    // The SDK asks again on resuming, and needs the same answer.
    needsApproval: async (params: object, { toolCallId: id }) =>
      suspend && (await keeper.propose({ id, tool: name, params })).approval_id !== undefined,
    async execute(params: object, options) {
      const use = { id: options.toolCallId, tool: name, params, signal: options.abortSignal };
      const local = async (approved: object) => {
        if (!execute) throw new Error(`The tool "${name}" has no execute function.`);
        return lastOf(await execute(approved, options));
      };
      return resultFor(await keeper.settle(use, local));
    },
    toModelOutput:
      toModelOutput &&
      ((given) => (isExplained(given.output) ? { type: 'text', value: given.output } : toModelOutput(given))),
  } as Tool;
}

export async function gateTools(
  run: Run,
  tools: ToolSet,
  { suspend = false }: AdapterOptions,
): Promise<ToolSet> {
  const keeper = await Gatekeeper.of(run);
  // A tool that its provider runs never comes here, so it cannot be gated.
  const allowed = Object.entries(tools).filter(
    ([name, { type, execute }]) => keeper.allows(name) && (type !== 'provider' || execute),
  );
  return Object.fromEntries(allowed.map(([name, tool]) => [name, gateTool(keeper, name, tool, suspend)]));
}

/** The message that resumes a suspended answer. It approves nothing: each call goes on by the gate's verdict. */
export function resumeMessage(content: readonly { type: string; approvalId?: string }[]): ToolModelMessage {
  return {
    role: 'tool',
    content: content.flatMap(({ type, approvalId }) =>
      type === 'tool-approval-request' && approvalId
        ? { type: 'tool-approval-response' as const, approvalId, approved: true }
        : [],
    ),
  };
}
