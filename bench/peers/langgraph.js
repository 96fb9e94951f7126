import { Annotation, Command, END, interrupt, START, StateGraph } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { randomUUID } from 'node:crypto';

/** The state holds only the latest call, which is LangGraph's cheapest shape. A growing list of messages costs more. */
export async function start({ url, payload }) {
  const checkpointer = PostgresSaver.fromConnString(url);
  await checkpointer.setup();

  const State = Annotation.Root({ left: Annotation(), params: Annotation(), result: Annotation() });
  const loop = new StateGraph(State)
    .addNode('pay', ({ left }, { context }) => {
      const params = payload(left);
      return { left: left - 1, params, result: context.tool(params) };
    })
    .addEdge(START, 'pay')
    .addConditionalEdges('pay', ({ left }) => (left > 0 ? 'pay' : END))
    .compile({ checkpointer });
  const held = new StateGraph(State)
    .addNode('pay', ({ params }, { context }) =>
      interrupt(params) === 'approve' ? { result: context.tool(params) } : {},
    )
    .addEdge(START, 'pay')
    .compile({ checkpointer });

  const newThread = (tool) => ({
    configurable: { thread_id: randomUUID() },
    context: { tool },
    durability: 'sync',
    recursionLimit: 20_000,
  });
  return {
    steps: (count, tool) => loop.invoke({ left: count }, newThread(tool)),
    async request(tool) {
      const thread = newThread(tool);
      await held.invoke({ params: payload(0) }, thread);
      return () => held.invoke(new Command({ resume: 'approve' }), thread);
    },
    close: () => checkpointer.end(),
  };
}
